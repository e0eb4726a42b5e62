"""How much of a file each topic takes, and how that changes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.shares.counter import ShareCounter
from ghirbal.analysis.shares.groups import ANY_PERIOD, Groups, Periods
from ghirbal.analysis.shares.result import Shares
from ghirbal.arabic.buffers import Texts, as_list, is_null, require_column
from ghirbal.corpus.columns import as_column
from ghirbal.errors import InputError
from ghirbal.files.cells import without_half_emoji
from ghirbal.model.decider import NEVER_SURE
from ghirbal.model.model import Model
from ghirbal.model.storage import load

Column = Iterable[Any]
# Without labels, the model's own mix counts as this many posts, or a few would settle their own topic.
POSTS_OF_THE_OLD_MIX = 30


def shares(
    texts: Texts,
    model: Model | None = None,
    by: str | Column | None = None,
    dates: Column | None = None,
    always: bool = False,
) -> Shares:
    """Estimate each topic's share of the texts, with 90% intervals. The default model is the built-in one.

    `by` is a column of values to group by. With `dates` it is "hour", "day", "week", "month" or "year", or is
    left out to have one chosen. `always` says that every text has one of the topics.
    """
    return _estimate(model or load(), _column(texts, "texts").cast(pl.String), None, by, dates, always)


def shares_of_posteriors(
    model: Model,
    posteriors: NDArray,
    by: str | Column | None = None,
    dates: Column | None = None,
    texts: pl.Series | None = None,
    always: bool = False,
) -> Shares:
    """`shares` for texts that `model.posteriors` has scored. `texts` only supply words and typical posts."""
    return _estimate(model, texts, posteriors, by, dates, always)


def under_own_mix(model: Model, batches: Iterable[Texts], always: bool = False) -> Model:
    """The model as it should decide for these texts, given the mix of topics that they seem to have.

    Without held-out labels the mix is the model's own guess, which cannot back it: no answer is then sure.
    """
    counter = ShareCounter(model, always=always)
    for texts in batches:
        # Copies of a text are no further evidence of its topic.
        distinct = as_column(texts).unique(maintain_order=True)
        counter.add(None, posteriors=model.posteriors(distinct, always))
    read = counter.rows and counter.rows - counter.unread()
    if not read:
        return model
    mix = counter.estimate().share * counter.rows / read
    # Texts with no known word are never decided, so they are no part of the mix.
    mix[-1] -= counter.rows / read - 1
    if model.has_held_out_labels:
        return model.under_mix(mix.clip(0, 1))
    adapted = model.under_mix(np.average([mix.clip(0, 1), model.priors], 0, [read, POSTS_OF_THE_OLD_MIX]))
    never_sure = replace(adapted.decider, threshold=NEVER_SURE, always_threshold=NEVER_SURE)
    return replace(adapted, decider=never_sure, promise=None)


def _estimate(
    model: Model,
    texts: pl.Series | None,
    posteriors: NDArray | None,
    by: str | Column | None,
    dates: Column | None,
    always: bool,
) -> Shares:
    if not isinstance(model, Model):
        raise InputError(f"Expected a model, and got a {type(model).__name__}. Open one with ghirbal.load.")
    groups, column = _grouping(by, dates)
    n_texts = len(texts if posteriors is None else posteriors)  # type: ignore[arg-type]
    if column is not None and len(column) != n_texts:
        raise InputError(
            f"There are {n_texts:,} texts and {len(column):,} {column.name}. Give one for each text."
        )
    counter = ShareCounter(model, groups, always)
    counter.add(texts, column, posteriors)
    return Shares(counter)


def _grouping(by: str | Column | None, dates: Column | None) -> tuple[Groups, pl.Series | None]:
    if by is None and dates is None:
        return Groups(), None
    if by is None or isinstance(by, str):
        periods = Periods(by or ANY_PERIOD)
        if dates is None:
            raise InputError(f'Grouping by "{by}" needs each text\'s date. Pass them as `dates`.')
        return periods, _column(dates, "dates")
    if dates is not None:
        raise InputError("Got both a column to group by and `dates`. Give one of the two.")
    return Groups(), _column(by, "groups")


def _column(values: Any, name: str) -> pl.Series:
    require_column(values, name)
    if isinstance(values, pl.Series) and not (name == "groups" and values.dtype.is_float()):
        return values.alias(name)
    if isinstance(values, np.ndarray) and values.dtype.kind == "M":
        return pl.Series(name, values.astype("M8[ms]"))
    cells = [None if is_null(cell) else cell for cell in as_list(values)]
    if name == "groups" and all(cell is None or _is_whole(cell) for cell in cells):
        return pl.Series(name, [None if cell is None else int(cell) for cell in cells], pl.Int64)
    # As text, a time keeps its own clock, and a column may mix kinds.
    strings = [None if cell is None else without_half_emoji(str(cell)) for cell in cells]
    return pl.Series(name, strings, pl.String)


def _is_whole(cell: Any) -> bool:
    """One missing value makes pandas hold whole numbers as 1.0, 2.0."""
    is_number = isinstance(cell, int | float | np.number) and not isinstance(cell, bool)
    return is_number and abs(cell) < 2**63 and cell == int(cell)
