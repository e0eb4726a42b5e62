"""The open file: everything about its posts that no model or review changes."""

import secrets
from collections.abc import Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.search import Search
from ghirbal.arabic.texts import read_words
from ghirbal.errors import LimitError
from ghirbal.files import Source, as_text
from ghirbal.files.labelled import tidy_labels
from ghirbal.limits import MAX_PAGE_POSTS
from ghirbal.training.repeats import repeat_groups
from ghirbal.web.dates import Periods, find_dates
from ghirbal.web.refusals import RefusalError


def identities(texts: pl.Series) -> pl.Series:
    """What ties a correction to a post: its text, apart from the spacing that file formats change.

    >>> identities(pl.Series([" هدف\\r\\nرائع", "هدف رائع"])).n_unique()
    1
    """
    return texts.str.replace_all(r"\s{2,}|[^\S ]", " ").str.strip_chars()


class Posts:
    def __init__(self, source: Source, name: str | None = None) -> None:
        self.id = secrets.token_hex(8)
        self.name = name or source.name
        self.frame = _read(source, self.name)
        self.texts = self.frame[source.text_column].fill_null("")
        self.search = Search(self.texts, batch := read_words(self.texts))
        self.batch = batch
        self.repeat_groups = repeat_groups(batch)
        self.identities = identities(self.texts)
        self._hashes = self.identities.hash()
        self.dates = find_dates(self.frame.drop(source.text_column))
        self.periods = None if self.dates is None else Periods(self.dates)
        self.newest_first = np.arange(len(self))
        if self.dates is not None:
            self.newest_first = self.dates.arg_sort(descending=True, nulls_last=True).to_numpy().astype(int)
        self.file_labels = pl.repeat(None, len(self), dtype=pl.String, eager=True)
        if source.label_column is not None:
            labels = tidy_labels(as_text(self.frame[source.label_column]))
            self.file_labels = pl.Series(labels, dtype=pl.String)

    def __len__(self) -> int:
        return len(self.frame)

    def look_up(self, values: Mapping[str, int]) -> NDArray[np.int32]:
        """Each post's value in a mapping from identities, or -1."""
        known = pl.Series(list(values), dtype=pl.String).hash()
        found = pl.Series(list(values.values()), dtype=pl.Int32)
        return self._hashes.replace_strict(known, found, default=-1, return_dtype=pl.Int32).to_numpy()

    def sample(self, size: int) -> pl.Series:
        """Distinct texts, the same ones however the file is ordered."""
        order = np.unique(self._hashes.to_numpy(), return_index=True)[1]
        return self.identities.gather(order[:size])


def _read(source: Source, name: str) -> pl.DataFrame:
    batches, rows = [], 0
    for batch in source.batches():
        batches.append(batch)
        rows += len(batch)
        if rows > MAX_PAGE_POSTS:
            raise LimitError(
                f"{name} has more than {MAX_PAGE_POSTS:,} posts, the most that the page holds. "
                "Review a part of it, and sort the whole with `ghirbal predict`."
            )
    if rows == 0:
        raise RefusalError("noPosts", name)
    return pl.concat(batches, rechunk=True)
