"""A one-against-the-rest linear SVM with squared hinge loss, by dual coordinate descent (Hsieh et al., 2008).

All topics are fitted in one pass over the rows, which are part sparse and part dense.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.compiling import summing_kernel
from ghirbal.features.word_space import Rows


class Linear(NamedTuple):
    """Weights, with one column for each topic."""

    ngrams: NDArray[np.float32]
    vectors: NDArray[np.float32]
    bias: NDArray[np.float32]

    def score(self, rows: Rows) -> NDArray[np.float32]:
        return rows.ngrams @ self.ngrams + rows.vectors @ self.vectors + self.bias

    def plus(self, other: "Linear") -> "Linear":
        return Linear(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))

    def times(self, factor: float) -> "Linear":
        return Linear(*(weights * np.float32(factor) for weights in self))

    def centred(self) -> "Linear":
        """Adding one amount to every topic changes nothing. Without it, a share reads as for or against."""
        return self.mapped(lambda weights: weights - weights.mean(axis=-1, keepdims=True))

    def mapped(self, function: Callable[..., NDArray], *others: "Linear") -> "Linear":
        """The model whose scores are a linear `function` of this one's, and of any `others'`."""
        return Linear(*(function(*parts).astype(np.float32) for parts in zip(self, *others, strict=True)))


def widened(scores: NDArray, n_columns: int) -> NDArray:
    """With zeros for new columns."""
    return np.pad(scores, [(0, 0)] * (scores.ndim - 1) + [(0, n_columns - scores.shape[-1])])


class SvmSettings(NamedTuple):
    ridge: float
    """1 / 2C: higher keeps the weights smaller."""
    lexicon_weight: float = 1.0
    bias_weight: float = 0.25
    rest_balance: float = 0.5
    """The power of a topic's smallness by which its rows weigh more in the other topics' fits."""
    epochs: int = 6
    own_balance: float = 1.0
    """The same, in its own fit."""


def fit_svm(
    rows: Rows,
    chosen: NDArray[np.int64],
    targets: NDArray,
    n_topics: int,
    settings: SvmSettings,
    sample_weight: NDArray | None = None,
    prior: NDArray | None = None,
) -> Linear:
    """Fit the `chosen` rows, weighed by `sample_weight`. The weights add to `prior`, their scores so far.

    `targets` are each row's topic, or a mask of rows × topics. `NO_TOPIC_ID` is the last column.
    """
    sample_weight = np.ones(len(chosen)) if sample_weight is None else sample_weight
    several = targets.ndim == 2
    targets = targets if several else targets % n_topics
    totals = sample_weight @ targets if several else np.bincount(targets, sample_weight, n_topics)
    balance = (
        np.maximum(totals.sum(), 1e-9) / max(int(np.count_nonzero(totals)), 1) / np.maximum(totals, 1e-9)
    )
    ridges = settings.ridge / sample_weight
    rest_ridges = ridges if several else ridges / balance[targets] ** settings.rest_balance
    random = np.random.default_rng(0)
    ngrams, vectors, bias = _descend(
        rows.ngrams.indptr.astype(np.int64),
        rows.ngrams.indices.astype(np.int32, copy=False),
        rows.ngrams.data,
        rows.ngrams.shape[1],
        rows.vectors,
        chosen,
        np.ascontiguousarray(targets) if several else targets[:, None] == np.arange(n_topics),
        np.stack([rest_ridges, ridges]),
        np.stack([np.ones(n_topics), 1 / balance ** (settings.own_balance / (1 + several))]),
        np.zeros((len(chosen), n_topics), np.float32)
        if prior is None
        else prior.astype(np.float32, order="C"),
        np.concatenate([random.permutation(len(chosen)) for _ in range(settings.epochs)]),
        float(settings.lexicon_weight),
        float(settings.bias_weight),
    )
    return Linear(ngrams, np.ascontiguousarray(vectors.T), bias)


@summing_kernel
def _descend(
    starts: NDArray,
    columns: NDArray,
    values: NDArray,
    n_columns: int,
    dense: NDArray,
    chosen: NDArray,
    members: NDArray,
    row_ridges: NDArray,
    topic_ridges: NDArray,
    prior: NDArray,
    order: NDArray,
    dense_weight: float,
    bias_weight: float,
) -> tuple[NDArray, NDArray, NDArray]:
    n_topics, n_dense = prior.shape[1], dense.shape[1]
    sparse_weights = np.zeros((n_columns, n_topics), np.float32)
    dense_weights, bias = np.zeros((n_topics, n_dense), np.float32), np.zeros(n_topics, np.float32)
    duals, scores = np.zeros((len(chosen), n_topics), np.float32), np.empty(n_topics, np.float32)
    for example in order:
        row = np.uint64(chosen[example])
        entries = range(np.uint64(starts[row]), np.uint64(starts[row + np.uint64(1)]))
        dense_square = sparse_square = np.float32(0)
        for column in range(n_dense):
            dense_square += dense[row, column] * dense[row, column]
        for topic in range(n_topics):
            total = prior[example, topic] + bias[topic]
            for column in range(n_dense):
                total += dense_weights[topic, column] * dense[row, column]
            scores[topic] = total
        for entry in entries:
            value, feature = values[entry], np.uint32(columns[entry])
            sparse_square += value * value
            for topic in range(n_topics):
                scores[topic] += value * sparse_weights[feature, topic]

        square = sparse_square + dense_weight * dense_square + bias_weight
        for topic in range(n_topics):
            own = np.int64(members[example, topic])
            sign, dual = 2 * own - 1, duals[example, topic]
            ridge = row_ridges[own, example] * topic_ridges[own, topic]
            change = max((1 - sign * scores[topic] - ridge * dual) / (square + ridge), -dual)
            if change == 0:
                continue
            duals[example, topic] += change
            step, dense_step = np.float32(sign * change), np.float32(sign * change * dense_weight)
            bias[topic] += bias_weight * step
            for column in range(n_dense):
                dense_weights[topic, column] += dense_step * dense[row, column]
            for entry in entries:
                sparse_weights[np.uint32(columns[entry]), topic] += step * values[entry]
    return sparse_weights, dense_weights, bias
