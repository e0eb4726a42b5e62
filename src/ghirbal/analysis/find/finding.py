"""`find`: only the posts on one subject."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.find.cut_off import choose_cut_off, judge
from ghirbal.analysis.find.found import Found
from ghirbal.analysis.find.query import Query
from ghirbal.analysis.find.subject import Scores, Subject
from ghirbal.analysis.refusals import refusal
from ghirbal.arabic.buffers import Texts
from ghirbal.corpus.columns import as_column, detached
from ghirbal.corpus.sampling import draw_sample

SAMPLE_SIZE = 12_000


def find(query: str | Iterable[str], texts: Texts, top: int | None = None) -> Found:
    """The texts on a subject, best first. `query` is a few words, a sentence or a list of example posts.

    It chooses how many to return, unless `top` says.

    >>> find("كرة القدم", ["ارتفع سعر النفط", "فاز المنتخب في المباراة", "لقاح جديد"]).texts
    ['فاز المنتخب في المباراة']
    """
    search, frame = Search(query, top), as_column(texts).to_frame("text")
    return search.run(lambda: [frame], "text")


class Search:
    """Reads a table twice: for a sample, to fit the query and the cut-off, and then for the matches."""

    def __init__(self, query: str | Iterable[str], top: int | None = None) -> None:
        if top is not None and top < 1:
            raise refusal("top_count", count=top)
        self._query, self._top = Query.of(query), top

    def run(self, frames: Callable[[], Iterable[pl.DataFrame]], column: str) -> Found:
        sample = draw_sample((frame[column] for frame in frames()), SAMPLE_SIZE)
        if not len(sample.texts):
            raise refusal("no_posts")
        subject = Subject(self._query, sample.words)
        cut = choose_cut_off(subject.score_words(sample.words), subject)

        table, rows, scores = self._candidates(frames(), column, subject, cut)
        order = np.argsort(-scores.score, kind="stable")
        matches, confidence = judge(scores.take(order), cut, subject.least_near_share)
        best = np.argsort(-confidence, kind="stable")[: self._top or int(matches.sum())]
        chosen = order[best]
        return Found(table[chosen], column, rows[chosen], confidence[best], int(matches.sum()), sample)

    def _candidates(
        self, frames: Iterable[pl.DataFrame], column: str, subject: Subject, cut: float
    ) -> tuple[pl.DataFrame, NDArray[np.int64], Scores]:
        """The rows that may be returned, their places and their scores."""
        tables, rows, parts, done = [], [], [], 0
        lowest = cut if self._top is None else -np.inf
        for frame in frames:
            scores = subject.score(frame[column])
            if self._top and len(frame) > self._top:
                lowest = min(max(lowest, np.partition(scores.score, -self._top)[-self._top]), cut)
            kept = np.flatnonzero(
                ((scores.score >= lowest) & np.isfinite(scores.score)) | scores.quotes_query
            )
            tables.append(detached(frame[kept]))
            rows.append(done + kept)
            parts.append(scores.take(kept))
            done += len(frame)
        return pl.concat(tables), np.concatenate(rows), Scores(*map(np.concatenate, zip(*parts, strict=True)))
