"""Put queries to a table of posts."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.find.found import Found, spread
from ghirbal.analysis.find.keywords import Thesaurus
from ghirbal.analysis.find.post_index import PostIndex
from ghirbal.analysis.find.query import AllOf, AnyOf, ExamplePosts, Query, Words, parse, wanted_parts
from ghirbal.analysis.find.subject import Subject, best_candidates
from ghirbal.analysis.find.word_search import WordSearch, spans
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import starts_from
from ghirbal.corpus.columns import detached, under_titles
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.sampling import draw_sample
from ghirbal.errors import InputError
from ghirbal.messages import say
from ghirbal.threads import map_in_threads

Frames = Callable[[], Iterable[pl.DataFrame]]
Result = TypeVar("Result")

SAMPLE_SIZE = 12_000
# A score this far above the cut-off has odds of e to 1.
SCORE_SCALE = 0.15


class Search:
    """Goes over a table that can be read again and again, a batch at a time, and keeps only the matches."""

    def __init__(
        self, frames: Frames, column: str, stop_words: Sequence[str] = (), title_column: str | None = None
    ) -> None:
        self._frames, self._column, self._title_column = frames, column, title_column
        self._sample = _FileSample(lambda: map(self._texts, frames()), stop_words)

    def find(self, query: str | Query, *, words: bool = False, top: int | None = None) -> Found:
        """Best first, and equals in the table's order. With `words`, plain words do not go by meaning."""
        check_top(top)
        query = parse(query) if isinstance(query, str) else query
        subjects = {} if words else self._subjects(query)
        picks = self._map(lambda batch: batch.pick(query, subjects, top))
        starts = starts_from([pick.searched for pick in picks])
        if not starts[-1]:
            raise InputError(say("find.no_posts"))
        rows = np.concatenate([start + pick.rows for start, pick in zip(starts, picks, strict=False)])
        margins = np.concatenate([pick.margins for pick in picks])
        best = np.argsort(-margins, kind="stable")[:top]
        skips_footers = any(subject.wording.skips_footers for subject in subjects.values())
        return Found(
            pl.concat(pick.table for pick in picks)[best],
            self._column,
            rows[best],
            _confidence(margins[best]),
            matches=sum(pick.matches for pick in picks),
            searched=int(starts[-1]),
            by_meaning=bool(subjects),
            is_said=all(subject.is_said for subject in subjects.values()),
            set_aside=self._sample.corpus.boilerplate.footers().notes() if skips_footers else [],
            usual_posts=spread(next(iter(self._frames())).select(self._column)),
        )

    @staticmethod
    def spans(text: str, query: str) -> list[tuple[int, int]]:
        """Where a text has the query's words, to mark them."""
        return spans(text, parse(query)) if query.strip() else []

    def _texts(self, frame: pl.DataFrame) -> pl.Series:
        return under_titles(frame[self._column], frame[self._title_column] if self._title_column else None)

    def _map(self, work: Callable[["_Batch"], Result]) -> list[Result]:
        def read(frame: pl.DataFrame) -> Result:
            texts = self._texts(frame)
            return work(_Batch(frame, WordSearch(texts, read_words(texts)), self._sample))

        return map_in_threads(read, self._frames())

    def _subjects(self, query: Query) -> dict[Query, Subject]:
        """For each part that goes by meaning. Stop words beside a phrase have none, and count as words."""
        subjects: dict[Query, Subject] = {}
        sample = self._sample
        for part in dict.fromkeys(wanted_parts(query)):
            if isinstance(part, Words | ExamplePosts):
                asked = sample.texts_of(part)
                if len(asked.stems):
                    subjects[part] = Subject(sample.thesaurus.wording(asked), sample.index)
                elif part is query:
                    raise InputError(say("find.no_subject"))

        # A sample shows a broad subject. A specific one may be in a few posts, anywhere in the file.
        specific = [subject for subject in subjects.values() if not subject.is_broad]
        pools = self._map(lambda batch: [one.candidates(batch.index) for one in specific]) if specific else []
        for subject, pool in zip(specific, zip(*pools, strict=True), strict=True):
            subject.fit(sample.index_of(Corpus(best_candidates(pl.concat(pool))["text"])))
        for subject in subjects.values():
            if subject.is_broad:
                subject.fit(sample.index)
        return subjects


class CorpusSearch(Search):
    """Keeps what it learns of the posts, so that later queries are quick."""

    def __init__(self, corpus: Corpus) -> None:
        table = corpus.texts.to_frame("text")
        super().__init__(lambda: [table], "text", corpus.stop_words)
        self.corpus, self._batch = (
            corpus,
            _Batch(table, WordSearch(corpus.texts, corpus.words), self._sample, is_kept=True),
        )

    def _map(self, work: Callable[["_Batch"], Result]) -> list[Result]:
        return [work(self._batch)]


def check_top(top: int | None, counting: bool = False) -> None:
    if top is not None and counting:
        raise InputError(say("find.top_and_counts", count=top))
    if top is not None and top < 1:
        raise InputError(say("find.top_count", count=top))


class _FileSample:
    """What every batch is judged against. A search by words alone never draws it."""

    def __init__(self, batches: Callable[[], Iterable[pl.Series]], stop_words: Sequence[str]) -> None:
        self._batches, self.stop_words = batches, stop_words

    @cached_property
    def corpus(self) -> Corpus:
        return draw_sample(self._batches(), SAMPLE_SIZE, self.stop_words).corpus

    @cached_property
    def thesaurus(self) -> Thesaurus:
        if not len(self.corpus):
            raise InputError(say("find.no_posts"))
        return Thesaurus(self.corpus)

    @cached_property
    def index(self) -> PostIndex:
        return self.index_of(self.corpus)

    def texts_of(self, part: Words | ExamplePosts) -> Corpus:
        """A query's texts. Examples lose the file's footers, which would find a channel and not a subject."""
        texts = (
            [" ".join(part.words)]
            if isinstance(part, Words)
            else self.corpus.boilerplate.cut([text or "" for text in part.texts])
        )
        return Corpus(texts, stop_words=self.stop_words)

    def index_of(self, posts: Corpus) -> PostIndex:
        return PostIndex(WordSearch(posts.texts, posts.words), self.corpus)


class _Pick(NamedTuple):
    """The rows of a batch that may be returned."""

    table: pl.DataFrame
    rows: NDArray[np.int64]
    margins: NDArray[np.float32]
    matches: int
    searched: int


class _Batch:
    def __init__(
        self, table: pl.DataFrame, written: WordSearch, sample: _FileSample, is_kept: bool = False
    ) -> None:
        self._table, self._written, self._sample, self._is_kept = table, written, sample, is_kept

    @cached_property
    def index(self) -> PostIndex:
        index = PostIndex(self._written, self._sample.corpus)
        if self._is_kept:
            index.lengths(np.arange(len(index)))
        return index

    def pick(self, query: Query, subjects: dict[Query, Subject], top: int | None) -> _Pick:
        margins = self._margins(query, subjects, only_matches=top is None)
        rows = np.flatnonzero(margins >= 0 if top is None else margins > -np.inf)
        rows = rows if top is None else rows[np.argsort(-margins[rows], kind="stable")[:top]]
        return _Pick(
            detached(self._table[rows]), rows, margins[rows], int((margins >= 0).sum()), len(margins)
        )

    def _margins(
        self, query: Query, subjects: dict[Query, Subject], only_matches: bool
    ) -> NDArray[np.float32]:
        """How far each post is above the cut-off. What is obeyed exactly is infinitely far from it."""
        if query in subjects:
            margins = subjects[query].margins(self.index, only_matches)
            return np.where(self._written.posts.lengths() > 0, margins, -np.inf)
        if isinstance(query, AllOf | AnyOf):
            each = [self._margins(part, subjects, only_matches) for part in query.parts]
            return np.min(each, axis=0) if isinstance(query, AllOf) else np.max(each, axis=0)
        return np.where(self._written.matches(query), np.float32(np.inf), np.float32(-np.inf))


def _confidence(margins: NDArray[np.float32]) -> NDArray[np.float64]:
    """Rounded down, so that only a match has 0.5."""
    return np.floor((1 + np.tanh(margins.astype(np.float64) / (2 * SCORE_SCALE))) / 2 * 1e6) / 1e6
