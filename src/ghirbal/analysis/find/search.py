"""Put queries to a table of posts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.find.found import Found
from ghirbal.analysis.find.keywords import Keywords
from ghirbal.analysis.find.post_index import PostIndex
from ghirbal.analysis.find.query import AllOf, AnyOf, ExamplePosts, Query, Words, parse, wanted_parts
from ghirbal.analysis.find.subject import Subject
from ghirbal.analysis.find.word_search import WordSearch, spans
from ghirbal.corpus.columns import detached
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.sampling import draw_sample
from ghirbal.errors import InputError
from ghirbal.messages import say

Frames = Callable[[], Iterable[pl.DataFrame]]

SAMPLE_SIZE = 12_000
# A score this far above the cut-off has odds of e to 1.
SCORE_SCALE = 0.15


class Search:
    """Goes over a table that can be read again and again, a part at a time, and keeps only the matches."""

    def __init__(self, frames: Frames, column: str, stop_words: Sequence[str] = ()) -> None:
        self._frames, self._column, self._whole = frames, column, _Whole(frames, column, stop_words)

    def find(self, query: str | Query, *, words: bool = False, top: int | None = None) -> Found:
        """Best first, and equals in the table's order. With `words`, plain words do not go by meaning."""
        check_top(top)
        query = parse(query) if isinstance(query, str) else query
        subjects = {} if words else self._subjects(query)
        tables, rows, margins, searched = [], [], [], 0
        matches, floor = 0, np.finfo(np.float32).min if top else 0
        for part in self._parts():
            own = part.margins(query, subjects)
            if top and len(own) > top:
                floor = max(floor, np.partition(own, -top)[-top])
            kept = np.flatnonzero(own >= floor)
            tables.append(detached(part.table[kept]))
            rows.append(searched + kept)
            margins.append(own[kept])
            searched, matches = searched + len(own), matches + int((own >= 0).sum())
        if not searched:
            raise InputError(say("find.no_posts"))

        margin = np.concatenate(margins)
        best, whole = np.argsort(-margin, kind="stable")[:top], self._whole
        return Found(
            pl.concat(tables)[best],
            self._column,
            np.concatenate(rows)[best],
            _confidence(margin[best]),
            matches,
            searched,
            by_meaning=bool(subjects),
            is_said=all(subject.is_said for subject in subjects.values()),
            sample=lambda: whole.sample.corpus.texts,
        )

    @staticmethod
    def spans(text: str, query: str) -> list[tuple[int, int]]:
        """Where a text has the query's words, to mark them."""
        return spans(text, parse(query)) if query.strip() else []

    def _parts(self) -> Iterator["_Part"]:
        return (_Part(frame, Corpus(frame[self._column]), self._whole) for frame in self._frames())

    def _subjects(self, query: Query) -> dict[Query, Subject]:
        """For each part that goes by meaning. Stop words beside a phrase have none, and count as words."""
        subjects, whole = {}, self._whole
        for part in dict.fromkeys(wanted_parts(query)):
            if not isinstance(part, Words | ExamplePosts):
                continue
            texts = [" ".join(part.words)] if isinstance(part, Words) else list(part.texts)
            asked = Corpus(texts, stop_words=whole.stop_words)
            if len(asked.stems):
                subjects[part] = subject = Subject(Keywords(asked), whole.sample)
                subject.fit((one.index for one in self._parts()), lambda some: whole.index(Corpus(some)))
            elif part is query:
                raise InputError(say("find.no_subject"))
        return subjects


class CorpusSearch(Search):
    """Keeps what it learns of the posts, so that later queries are quick."""

    def __init__(self, corpus: Corpus) -> None:
        table = corpus.texts.to_frame("text")
        super().__init__(lambda: [table], "text", corpus.stop_words)
        self.corpus, self._part = corpus, _Part(table, corpus, self._whole)

    def _parts(self) -> Iterator["_Part"]:
        yield self._part


def check_top(top: int | None, counting: bool = False) -> None:
    if top is not None and counting:
        raise InputError(say("find.top_and_counts", count=top))
    if top is not None and top < 1:
        raise InputError(say("find.top_count", count=top))


class _Whole:
    """What every part is judged against: a sample of the table, and its boilerplate."""

    def __init__(self, frames: Frames, column: str, stop_words: Sequence[str]) -> None:
        self._frames, self._column, self.stop_words = frames, column, stop_words

    @cached_property
    def sample(self) -> PostIndex:
        sample = draw_sample((frame[self._column] for frame in self._frames()), SAMPLE_SIZE, self.stop_words)
        if not len(sample.corpus):
            raise InputError(say("find.no_posts"))
        return PostIndex(sample.corpus)

    def index(self, posts: Corpus) -> PostIndex:
        corpus = Corpus(posts.texts, stop_words=self.stop_words)
        corpus.words, corpus.boilerplate = posts.words, self.sample.corpus.boilerplate
        return PostIndex(corpus)


class _Part:
    def __init__(self, table: pl.DataFrame, corpus: Corpus, whole: _Whole) -> None:
        self.table, self._corpus, self._whole = table, corpus, whole

    def margins(self, query: Query, subjects: dict[Query, Subject]) -> NDArray[np.float32]:
        """How far each post is above the cut-off. What is obeyed exactly is infinitely far from it."""
        if query in subjects:
            return np.where(self._corpus.words.lengths() > 0, subjects[query].margins(self.index), -np.inf)
        if isinstance(query, AllOf | AnyOf):
            each = [self.margins(part, subjects) for part in query.parts]
            return np.min(each, axis=0) if isinstance(query, AllOf) else np.max(each, axis=0)
        return np.where(self._words.matches(query), np.float32(np.inf), np.float32(-np.inf))

    @cached_property
    def index(self) -> PostIndex:
        return self._whole.index(self._corpus)

    @cached_property
    def _words(self) -> WordSearch:
        return WordSearch(self._corpus.texts, self._corpus.words)


def _confidence(margins: NDArray[np.float32]) -> NDArray[np.float64]:
    """Rounded down, so that only a match has 0.5."""
    return np.floor((1 + np.tanh(margins.astype(np.float64) / (2 * SCORE_SCALE))) / 2 * 1e6) / 1e6
