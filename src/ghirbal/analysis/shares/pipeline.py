"""How much of a file each topic takes, and how that changes: count the posts, and then estimate."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.columns import Column, column_beside
from ghirbal.analysis.shares.counter import ShareCounter
from ghirbal.analysis.shares.labelled_sample import LabelledSample, score_sample
from ghirbal.analysis.shares.result import Shares
from ghirbal.analysis.shares.sample_forms import as_sample
from ghirbal.arabic.buffers import Texts
from ghirbal.corpus.columns import as_column
from ghirbal.corpus.periods import ANY_PERIOD, PERIODS
from ghirbal.errors import InputError
from ghirbal.messages import say
from ghirbal.model.decider import NEVER_SURE
from ghirbal.model.model import Model
from ghirbal.model.storage import given_or_built_in

By = str | Column | tuple[str, Column] | None
# Without labels, the model's own mix counts as this many posts, or a few would settle their own topic.
POSTS_OF_THE_OLD_MIX = 30


def shares(
    texts: Texts,
    model: Model | None = None,
    by: By = None,
    dates: Column | None = None,
    always: bool = False,
    *,
    sample: Any = None,
    weights: Column | None = None,
) -> Shares:
    """Estimate each topic's share of the texts, with 90% intervals. The default model is the built-in one.

    `by` is a column of values to group by. With `dates` it is "hour", "day", "week", "month" or "year", is
    left out to have one chosen, or is a pair of a period and a column. `always` says that every text has one
    of the topics. `weights`, such as likes, make some texts count for more.

    `sample` has some of the texts, drawn at random, with their labels: a pair of columns, a mapping, a data
    frame, a file, or a column beside `texts`. It corrects each group, and with no `model` it trains one.
    """
    return shares_of_posteriors(model, None, by, dates, texts, always, sample, weights)


def shares_of_posteriors(
    model: Model | None,
    posteriors: NDArray | None,
    by: By,
    dates: Column | None,
    texts: Texts,
    always: bool = False,
    sample: Any = None,
    weights: Column | None = None,
) -> Shares:
    """`shares` for texts that `model.posteriors` may have scored already."""
    texts, (period, values) = as_column(texts), read_split(by, dates)
    named = {"dates": dates, "groups": values, "weights": weights}
    dates, values, weights = (
        None if one is None else column_beside(len(texts), one, name) for name, one in named.items()
    )
    counter = start_counting(model, period, always, None if sample is None else as_sample(sample, texts))
    counter.add(texts, dates, values, weights, posteriors if counter.model is model else None)
    return Shares(counter.finish())


def start_counting(
    model: Model | None, period: str | None, always: bool, sample: LabelledSample | None
) -> ShareCounter:
    """With the given model, one that is trained on the sample, or the built-in one."""
    if sample is None:
        return ShareCounter(given_or_built_in(model), period, always)
    scored = score_sample(sample, None if model is None else given_or_built_in(model), always)
    return ShareCounter(scored.model, period, scored.always, scored)


def under_own_mix(model: Model, batches: Iterable[Texts], always: bool = False) -> Model:
    """The model as it should decide for these texts, given the mix of topics that they seem to have.

    Without held-out labels the mix is the model's own guess, which cannot back it: no answer is then sure.
    """
    counter = ShareCounter(model, always=always)
    for texts in batches:
        # Copies are no further evidence of a topic, and a text with no known word is never decided.
        distinct = as_column(texts).unique(maintain_order=True)
        posteriors = model.posteriors(distinct, always)
        read = posteriors.max(axis=1) > 0
        counter.add(distinct.filter(read), posteriors=posteriors[read])
    if not counter.rows:
        return model
    mix = Shares(counter.finish()).overall.share
    if model.has_held_out_labels:
        return model.under_mix(mix)
    adapted = model.under_mix(np.average([mix, model.priors], 0, [counter.rows, POSTS_OF_THE_OLD_MIX]))
    never_sure = replace(adapted.decider, threshold=NEVER_SURE, always_threshold=NEVER_SURE)
    return replace(adapted, decider=never_sure, promise=None)


def read_split(by: Any, dates: Column | None) -> tuple[str | None, Column | None]:
    """The period and the column that were asked for."""
    period, column = (by, None) if isinstance(by, str) else (None, by)
    if isinstance(by, tuple | list) and len(by) == 2:
        names = [part for part in by if isinstance(part, str)]
        columns = [part for part in by if not isinstance(part, str) and hasattr(part, "__len__")]
        period, column = (names[0], columns[0]) if names and columns else (None, by)
    if dates is None and period in (*PERIODS, ANY_PERIOD):
        raise InputError(say("shares.needs_dates", period=period))
    return period or (None if dates is None else ANY_PERIOD), column
