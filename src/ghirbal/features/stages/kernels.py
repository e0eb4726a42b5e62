"""Dense loops over one text at a time. BLAS would be quicker, but rounds a row differently in each batch."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.compiling import inlined, kernel


@kernel
def scale_to_unit_length(rows: NDArray[np.float32]) -> None:
    for row in range(rows.shape[0]):
        squares = 0.0
        for column in range(rows.shape[1]):
            squares += np.float64(rows[row, column]) ** 2
        scale = np.float32(1 / np.sqrt(squares) if squares > 1e-24 else 0)
        for column in range(rows.shape[1]):
            rows[row, column] *= scale


@kernel
def multiply_rows(rows: NDArray[np.float32], weights: NDArray[np.float32]) -> NDArray[np.float64]:
    """`rows @ weights.T`."""
    products = np.empty((len(rows), len(weights)))
    for row in range(len(rows)):
        for output in range(len(weights)):
            products[row, output] = _dot(rows[row], weights[output])
    return products


@kernel
def fold_in(
    starts: NDArray, terms: NDArray, counts: NDArray, term_weights: NDArray, prior: float, steps: int
) -> NDArray[np.float32]:
    """Share each text's words among fixed topics: by EM for PLSA, and by variational Bayes for LDA."""
    rank = term_weights.shape[1]
    words_in = np.zeros((len(starts) - 1, rank), np.float32)
    mixture, support = np.empty(rank, np.float32), np.empty(rank, np.float64)
    for text in range(len(starts) - 1):
        mixture[:] = 1
        for _ in range(steps):
            support[:] = 0
            for entry in range(starts[text], starts[text + 1]):
                weights = term_weights[terms[entry]]
                likelihood = _dot(mixture, weights)
                scale = counts[entry] / likelihood if likelihood > 0 else 0.0
                for topic in range(rank):
                    support[topic] += scale * weights[topic]
            for topic in range(rank):
                words = mixture[topic] * support[topic]
                # Far smaller numbers slow the processor down and change nothing.
                words_in[text, topic] = words = words if words > 1e-12 else 0.0
                mixture[topic] = _exp_digamma(prior + words) if prior > 0 else words
    return words_in


@inlined
def _dot(left: NDArray, right: NDArray) -> float:
    """Four running sums, so that no addition waits for the one before."""
    first = second = third = fourth = 0.0
    whole = len(left) // 4
    for four in range(whole):
        first += np.float64(left[4 * four]) * right[4 * four]
        second += np.float64(left[4 * four + 1]) * right[4 * four + 1]
        third += np.float64(left[4 * four + 2]) * right[4 * four + 2]
        fourth += np.float64(left[4 * four + 3]) * right[4 * four + 3]
    for place in range(4 * whole, len(left)):
        first += np.float64(left[place]) * right[place]
    return first + second + third + fourth


@inlined
def _exp_digamma(x: float) -> float:
    """Three steps of ψ's recurrence, then its series. The relative error is below 0.0002."""
    return (x + 2.5 + 1 / (24 * (x + 2.5))) * np.exp(-1 / x - 1 / (x + 1) - 1 / (x + 2))
