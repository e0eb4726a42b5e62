"""Group posts in one pass by time. Nothing in it looks ahead, so added days replay the past exactly."""

from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.stories.kernels import LEADING_POSTS, Groups, Index, Scratch, Settings, Sums, link_posts
from ghirbal.corpus.copies import fingerprints
from ghirbal.corpus.corpus import Corpus
from ghirbal.features.vectors import unit

# What keeps the time and memory for each post bounded.
OPEN_POSTS, KEPT_STEMS, LATEST_POSTS, CANDIDATES = 200_000, 48, 32, 10
POSTS_AT_ONCE = 8_192
MILLISECONDS_A_DAY = 86_400_000


def founders(corpus: Corpus, settings: Settings) -> NDArray[np.int64]:
    """For each post, the row that founded its group. Copies go with their original."""
    rows, days = _in_order(corpus)
    count, stem_count, slots = len(rows), len(corpus.stems) + 1, min(len(rows), OPEN_POSTS)
    own = np.arange(count, dtype=np.int32)
    groups = Groups(own, own.copy(), np.ones(count, np.float32), days, np.ones(count, np.float32))
    total = np.zeros_like(corpus.plain_vectors([]).sum(axis=0))
    sums = Sums(
        np.empty((slots, KEPT_STEMS), np.int32),
        np.empty((slots, KEPT_STEMS), np.float32),
        np.empty((slots, len(total)), np.float32),
    )
    index = Index(
        np.zeros(stem_count, np.int32),
        np.zeros(stem_count),
        np.zeros(stem_count),
        np.full((stem_count, LATEST_POSTS), -1, np.int32),
    )
    scratch = Scratch(
        np.zeros(stem_count, np.float32),
        np.zeros(count, np.float32),
        np.empty(KEPT_STEMS * LATEST_POSTS, np.int32),
        np.empty(CANDIDATES + 1, np.int32),
    )
    state = groups, sums, index, scratch
    with ThreadPoolExecutor(1) as linker:
        linked: Future[None] = linker.submit(lambda: None)
        # One part is linked while the next one's vectors are made.
        for first in range(0, count, POSTS_AT_ONCE):
            part = rows[first : first + POSTS_AT_ONCE]
            vectors, total = _less_running_mean(corpus.plain_vectors(part), total, first)
            stems = corpus.stems.presence[part]
            linked.result()
            linked = linker.submit(link_posts, first, stems.indptr, stems.indices, vectors, *state, settings)
        linked.result()

    latest = groups.parents
    while (latest != (further := latest[latest])).any():
        latest = further
    found = np.arange(len(corpus))
    found[rows] = rows[groups.founders[latest]]
    return found[corpus.originals]


def _in_order(corpus: Corpus) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The distinct posts by the day that each was first seen. Undated ones come last, as in the file."""
    days = np.full(len(corpus), np.nan)
    if corpus.dates is not None:
        seen = corpus.dates.dt.epoch("ms").cast(pl.Float64).to_numpy() / MILLISECONDS_A_DAY
        np.fmin.at(days, corpus.originals, seen)
    rows = corpus.distinct
    ties = np.where(np.isnan(days[rows]), 0, fingerprints(corpus.words)[rows])
    rows = rows[np.lexsort((ties, days[rows]))]
    return rows, days[rows]


def _less_running_mean(vectors: NDArray, total: NDArray, seen: int) -> tuple[NDArray, NDArray]:
    """Centre each vector on the mean of those before it. `total` is the sum of the `seen` earlier ones."""
    totals = np.cumsum(np.vstack([total, vectors]), axis=0)
    counts = np.arange(len(vectors), dtype=np.float32) + seen + LEADING_POSTS
    means = totals[:-1] / counts[:, None]
    return unit(vectors - means) * vectors.any(axis=1, keepdims=True), totals[-1]
