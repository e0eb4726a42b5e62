"""Kernels that summarise likelihoods in cells, and sample the mixes of topics that could lie behind them."""

import math

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.hashing import SEED, first_slot, mix
from ghirbal.compiling import kernel, subroutine, summing_kernel

# Bins of the likeliest topic's log odds.
BINS, LOWEST_LOG_ODDS, BIN_WIDTH = 14, -1.5, 0.7
# A cell's random labels are drawn for at most this many posts, and scaled up to the rest.
MOST_DRAWN = 6


@kernel
def count_cells(
    likelihoods: NDArray, groups: NDArray, n_runners_up: int, sums: NDArray, sketches: NDArray
) -> NDArray[np.int64]:
    """Each row's cell: its likeliest topic, the runner-up and its confidence; -1 for a row of zeros.

    Adds the row to its cell's `sums`, and its doubt to its group's sketch of repeats (Alon et al., 1996),
    whose last place holds the total doubt.
    """
    cells, n_buckets = np.full(len(likelihoods), -1, np.int64), sketches.shape[1] - 1
    for row in range(len(likelihoods)):
        best = second = 0
        highest = next_highest = purity = 0.0
        state = SEED
        for topic in range(likelihoods.shape[1]):
            value = likelihoods[row, topic]
            purity, state = purity + value * value, mix(state, int(value * 2**40))
            if value > highest:
                best, second, highest, next_highest = topic, best, value, highest
            elif value > next_highest:
                second, next_highest = topic, value
        if highest == 0:
            continue
        log_odds = math.log(highest / max(1 - highest, 1e-9))
        step = min(max(int((log_odds - LOWEST_LOG_ODDS) / BIN_WIDTH), 0), BINS - 1)
        cells[row] = (best * n_runners_up + second % n_runners_up) * BINS + step
        for topic in range(likelihoods.shape[1]):
            sums[cells[row], topic] += likelihoods[row, topic]
        doubt, slot = max(1 - purity, 1e-9), np.int64(first_slot(state, 2 * n_buckets))
        sketches[groups[row], slot // 2] += math.sqrt(doubt) * (slot % 2 * 2 - 1)
        sketches[groups[row], n_buckets] += doubt
    return cells


@summing_kernel
def sample_shares(
    likelihoods: NDArray,
    posts: NDArray,
    start: NDArray,
    priors: NDArray,
    log_weights: NDArray,
    tilts: NDArray,
) -> NDArray[np.float64]:
    """Gibbs draws of each topic's share of these posts. A cell may hold a fraction of a post.

    The mix that the posts came from has a mixture of Dirichlet `priors`, one a row. Draws alternate between
    the posts' topics given the mix, and the mix given their topics. Each draw has the last topic's likelihood
    multiplied by one of `tilts`.
    """
    np.random.seed(0)  # Numba's own generator, one for each thread.
    n_topics, total = likelihoods.shape[1], posts.sum()
    shares, current, chances = np.empty((len(tilts), n_topics)), start.copy(), np.empty(n_topics)
    evidence, constants = np.empty(len(priors)), log_weights.copy()
    steps = np.sqrt(np.maximum(posts / MOST_DRAWN, 1))
    for kind in range(len(priors)):
        constants[kind] += math.lgamma(priors[kind].sum()) - math.lgamma(priors[kind].sum() + total)
        for topic in range(n_topics):
            constants[kind] -= math.lgamma(priors[kind, topic])

    for draw in range(len(tilts)):
        current[-1] *= tilts[draw]
        counts = shares[draw]
        counts[:] = 0
        # Fractions of posts are carried from cell to cell, as in systematic sampling.
        carried = np.random.random()
        for cell in range(len(posts)):
            scale = 0.0
            for topic in range(n_topics):
                chances[topic] = likelihoods[cell, topic] * current[topic]
                scale += chances[topic]
            whole = int(carried + posts[cell])
            carried += posts[cell] - whole
            drawn, step = min(whole, MOST_DRAWN), steps[cell]
            expected = (posts[cell] - drawn * step) / scale
            for topic in range(n_topics):
                counts[topic] += expected * chances[topic]
            for _ in range(drawn):
                counts[_choose(chances, scale)] += step
        for topic in range(n_topics):
            counts[topic] = max(counts[topic], 0)

        for kind in range(len(priors)):
            evidence[kind] = constants[kind]
            for topic in range(n_topics):
                evidence[kind] += math.lgamma(priors[kind, topic] + counts[topic])
        highest = evidence.max()
        for kind in range(len(priors)):
            evidence[kind] = math.exp(evidence[kind] - highest)
        kind, counted = _choose(evidence, evidence.sum()), counts.sum()
        for topic in range(n_topics):
            current[topic] = np.random.standard_gamma(priors[kind, topic] + counts[topic]) + 1e-12
            counts[topic] /= counted
    return shares


@subroutine
def _choose(chances: NDArray, total: float) -> int:
    left, place = np.random.random() * total - chances[0], 0
    while left > 0 and place < len(chances) - 1:
        place += 1
        left -= chances[place]
    return place
