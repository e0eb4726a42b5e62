"""Which posts are most worth a reviewer's time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ghirbal.arabic.buffers import Texts
from ghirbal.corpus.corpus import Corpus
from ghirbal.errors import InputError
from ghirbal.messages import say
from ghirbal.model.model import Model
from ghirbal.model.storage import load

RANDOM_EVERY = 5


@dataclass(frozen=True, eq=False)
class ReviewOrder:
    rows: NDArray[np.int64]
    """Places in the texts, the first to label first. Copies come once, and texts with no word not at all."""
    random: NDArray[np.bool_]
    """Which of `rows` were drawn at random. A model's accuracy on those estimates it for all the texts."""

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<ReviewOrder: {len(self):,} rows, {self.random.sum():,} of them at random>"


def review_order(
    texts: Texts, model: Model | None = None, always: bool = False, labelled: ArrayLike | None = None
) -> ReviewOrder:
    """The order in which labelling these texts teaches `model` most. Every fifth is drawn at random.

    `labelled` marks the texts that need no label. They and their copies are left out.
    """
    model, corpus = model or load(), Corpus(texts)
    done = np.zeros(len(corpus), np.bool_)
    if labelled is not None:
        if np.shape(labelled) != done.shape:
            raise InputError(say("review.labelled_length", count=len(done)))
        done[corpus.originals[np.asarray(labelled, np.bool_)]] = True
    return Queue.of(model.posteriors(corpus.texts, always), model.several, corpus).without(done)


def random_rows(corpus: Corpus) -> NDArray[np.int64]:
    """The texts that have words, shuffled the same way every time."""
    rows = np.random.default_rng(0).permutation(len(corpus))
    return rows[corpus.words.lengths()[rows] > 0]


class Queue(NamedTuple):
    """Every original post, in two orders."""

    useful: NDArray[np.int64]
    random: NDArray[np.int64]

    @classmethod
    def of(cls, posteriors: NDArray, several: bool, corpus: Corpus) -> "Queue":
        drawn = corpus.originals[random_rows(corpus)]
        drawn = drawn[np.sort(np.unique(drawn, return_index=True)[1])]
        ranked = drawn[np.argsort(-doubt(posteriors, several)[drawn], kind="stable")]
        # A near repeat teaches little that the first of its group has not.
        is_later = np.ones(len(ranked), np.bool_)
        is_later[np.unique(corpus.repeats[ranked], return_index=True)[1]] = False
        return cls(ranked[np.argsort(is_later, kind="stable")], drawn)

    def without(self, done: NDArray[np.bool_], turn: int = 0, size: int | None = None) -> ReviewOrder:
        """The first `size` posts not yet `done`, for a reviewer who has settled `turn` so far."""
        useful, random = (rows[~done[rows]][:size] for rows in self)
        is_random = (np.arange(len(useful)) + turn + 1) % RANDOM_EVERY == 0
        rows = np.empty_like(useful)
        rows[is_random] = drawn = random[: is_random.sum()]
        rows[~is_random] = useful[~np.isin(useful, drawn)][: len(rows) - len(drawn)]
        return ReviewOrder(rows, is_random)


def doubt(posteriors: NDArray, several: bool) -> NDArray[np.float64]:
    """The chance that the model's answer is wrong; with several topics, on the one that it doubts most."""
    likeliest = np.maximum(posteriors, 1 - posteriors).min(axis=1) if several else posteriors.max(axis=1)
    # A post with no known word is mostly in another language.
    return np.where(posteriors.any(axis=1), 1 - likeliest, 0)
