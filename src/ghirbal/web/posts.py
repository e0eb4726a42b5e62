"""The open file: everything about its posts that no model or review changes."""

import io
import secrets
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.find.search import CorpusSearch
from ghirbal.corpus.columns import under_titles
from ghirbal.corpus.corpus import Corpus
from ghirbal.errors import InputError, LimitError
from ghirbal.files import Source, open_table
from ghirbal.files.dates import read_dates
from ghirbal.labels import Labels
from ghirbal.limits import MAX_PAGE_POSTS
from ghirbal.messages import say
from ghirbal.review.order import random_rows
from ghirbal.web.axis import time_axis
from ghirbal.web.uploads import Uploads

if TYPE_CHECKING:
    from ghirbal.analysis.stories.story import Stories, Story

# Enough to learn which words go together, and few enough to retrain in seconds.
MOST_UNLABELLED_POSTS = 20_000


def identities(texts: pl.Series) -> pl.Series:
    """What ties a correction to a post: its text, apart from the spacing that file formats change.

    >>> identities(pl.Series([" هدف\\r\\nرائع", "هدف رائع"])).n_unique()
    1
    """
    return texts.str.replace_all(r"\s{2,}|[^\S ]", " ").str.strip_chars()


class Posts:
    """`reading` has the options of `open_table`. With `files`, it lets the user choose other columns."""

    def __init__(self, files: Uploads | list[str], reading: Mapping[str, Any]) -> None:
        self.id, self.files, self.reading = secrets.token_hex(8), files, reading
        given = files if isinstance(files, list) else {name: io.BytesIO(data) for name, data in files.items()}
        self.source = open_table(given, **reading)
        self.name, self.frame = self.source.name, _read(self.source)
        self._own_notes: list[Any] = []
        self.texts = self.frame[self.source.text_column].fill_null("")
        self.corpus = Corpus(self.texts)
        titles = self.frame[name] if (name := self.source.title_column) else None
        searched = self.corpus if titles is None else Corpus(under_titles(self.texts, titles))
        self.search, self.originals = CorpusSearch(searched), self.corpus.originals
        self.identities = identities(self.texts)
        self._hashes = self.identities.hash()
        self.dates = self._read_dates()
        self.newest_first, self.is_undated = np.arange(len(self)), np.ones(len(self), np.bool_)
        if self.dates is not None:
            self.is_undated = self.dates.is_null().to_numpy()
            self.newest_first = self.dates.arg_sort(descending=True, nulls_last=True).to_numpy().astype(int)
        self.file_labels = self._read_labels()
        rows = [] if self.file_labels is None else self.file_labels.rows
        self.labelled_rows = len(rows) - rows.count(None)
        self.notes = [*self.source.notes, *self._own_notes]
        # The page asks again after every change. Bound methods here would keep a closed file in memory.
        self.matching = lru_cache(4)(partial(_matching, self.search, self.newest_first))
        self.axis = lru_cache(4)(partial(time_axis, self.dates))

    def __len__(self) -> int:
        return len(self.frame)

    def places_among(self, texts: Iterable[str]) -> NDArray[np.int32]:
        """The place of each post's identity among distinct texts, or -1."""
        known = pl.Series(list(texts), dtype=pl.String).hash()
        places = pl.int_range(len(known), dtype=pl.Int32, eager=True)
        return self._hashes.replace_strict(known, places, default=-1, return_dtype=pl.Int32).to_numpy()

    def row_of(self, identity: str) -> int | None:
        return self.identities.index_of(identity)

    def copies_of(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        """Which posts have one of these identities, or are copies of one that has."""
        marked = np.zeros(len(self), np.bool_)
        marked[self.originals[self.places_among(texts) >= 0]] = True
        return marked[self.originals]

    def sample(self, size: int, rows: NDArray | None = None) -> list[str]:
        """Distinct texts, the same ones however the file is ordered."""
        rows = np.arange(len(self)) if rows is None else rows
        order = np.unique(self._hashes.to_numpy()[rows], return_index=True)[1]
        return self.identities.gather(rows[order[:size]]).to_list()

    @cached_property
    def stories(self) -> "Stories":
        from ghirbal.analysis.stories.briefing import stories

        dates, sources, titles = (
            name and self.frame[name]
            for name in (self.source.date_column, self.source.source_column, self.source.title_column)
        )
        return stories(self.texts, dates, sources, titles=titles)

    def story(self, story_id: str) -> "Story":
        if (found := next((story for story in self.stories if story.id == story_id), None)) is None:
            raise InputError(say("web.other_file"))
        return found

    @cached_property
    def unlabelled(self) -> list[str]:
        return self.sample(MOST_UNLABELLED_POSTS)

    @cached_property
    def random_rows(self) -> NDArray[np.int64]:
        return random_rows(self.corpus)

    def _read_dates(self) -> pl.Series | None:
        if self.source.date_column is None:
            return None
        dates, notes = read_dates(self.frame[self.source.date_column])
        self._own_notes += notes
        return dates if dates.count() else None

    def _read_labels(self) -> Labels | None:
        try:
            return self.source.labels(self.frame)
        except LimitError as error:
            if self.reading.get("label"):
                raise
            # Labels that nobody asked for must not keep the posts from opening.
            self._own_notes.append(error)
            return None


def _matching(search: CorpusSearch, newest_first: NDArray, query: str, by_meaning: bool) -> NDArray[np.int64]:
    """Newest first; or best first, by meaning."""
    if not query.strip():
        return newest_first
    rows = search.find(query, words=not by_meaning).rows
    return rows if by_meaning else newest_first[np.isin(newest_first, rows)]


def _read(source: Source) -> pl.DataFrame:
    batches, rows = [], 0
    for batch in source.batches():
        batches.append(batch)
        rows += len(batch)
        if rows > MAX_PAGE_POSTS:
            raise LimitError(say("web.too_many_posts", file=source.name, limit=MAX_PAGE_POSTS))
    if rows == 0:
        raise InputError(say("web.no_posts", file=source.name))
    return pl.concat(batches, rechunk=True)
