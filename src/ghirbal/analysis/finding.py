"""`find`: only the posts on one subject."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.cut_off import cut_off, still_on_subject
from ghirbal.analysis.found import Found
from ghirbal.analysis.query import Query
from ghirbal.analysis.refusals import refusal
from ghirbal.analysis.sampling import as_column, detached, draw_sample
from ghirbal.analysis.subject import Subject
from ghirbal.arabic.buffers import Texts

SAMPLE_SIZE = 12_000
# A score this far above the cut-off has odds of e to 1.
CONFIDENCE_SCALE = 0.4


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
        cut = cut_off(subject.score_words(sample.words).score)

        table, scores = self._candidates(frames(), column, subject, cut)
        score, quotes = scores["score"].to_numpy(), scores["quotes_query"].to_numpy()
        above = int(np.count_nonzero(score >= cut))
        likeness, has_near_word = (scores[name].to_numpy()[:above] for name in ("likeness", "has_near_word"))
        kept = still_on_subject(likeness, has_near_word, subject.least_near_share)
        if kept < above:
            cut = score[kept - 1] if kept else score[0] + CONFIDENCE_SCALE
        confidence = np.maximum(_logistic((score - cut) / CONFIDENCE_SCALE), 0.5 * quotes)
        matches = (score >= cut) | quotes

        chosen = np.argsort(-confidence, kind="stable")[: self._top or int(matches.sum())]
        rows = scores["row"].to_numpy()[chosen]
        return Found(
            table[chosen], column, rows, confidence[chosen].round(6), int(matches[chosen].sum()), sample
        )

    def _candidates(
        self, frames: Iterable[pl.DataFrame], column: str, subject: Subject, cut: float
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The rows that may be returned and their scores, best first."""
        tables: list[pl.DataFrame] = []
        parts: list[pl.DataFrame] = []
        done = 0
        for frame in frames:
            scores = pl.DataFrame(subject.score(frame[column])._asdict())
            scores = scores.with_columns(row=np.arange(done, done + len(frame)))
            done += len(frame)
            chosen = self._worth_keeping(scores, cut)
            tables.append(detached(frame[chosen]))
            parts.append(scores[chosen])
            if self._top:
                table, scores = pl.concat(tables), pl.concat(parts)
                chosen = self._worth_keeping(scores, cut)
                tables, parts = [detached(table[chosen])], [scores[chosen]]
        scores = pl.concat(parts)
        order = np.argsort(-scores["score"].to_numpy(), kind="stable")
        return pl.concat(tables)[order], scores[order]

    def _worth_keeping(self, scores: pl.DataFrame, cut: float) -> NDArray[np.int64]:
        score, quotes = scores["score"].to_numpy(), scores["quotes_query"].to_numpy()
        if self._top is None:
            return np.flatnonzero((score >= cut) | quotes)
        ranked = np.argsort(-score, kind="stable")[: np.isfinite(score).sum()]
        return np.union1d(ranked[: self._top], ranked[quotes[ranked]][: self._top])


def _logistic(values: NDArray[np.floating]) -> NDArray[np.float64]:
    return (1 + np.tanh(values.astype(np.float64) / 2)) / 2
