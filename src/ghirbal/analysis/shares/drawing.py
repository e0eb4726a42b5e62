"""Draw the posts to label for a sample, in flat memory."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from ghirbal.corpus.columns import detached
from ghirbal.corpus.copies import NO_WORDS, text_fingerprints


def draw_at_random(frames: Iterable[pl.DataFrame], text_column: str, size: int) -> pl.DataFrame:
    """Every row with a word has the same chance, and a post's copies come once, since one label serves all.

    The order is random and always the same, so a larger draw starts with a smaller one.
    """
    random, kept = np.random.default_rng(0), pl.DataFrame()
    turns, prints = np.zeros(0), np.zeros(0, np.uint64)
    for frame in frames:
        turns, prints = (
            np.r_[turns, random.random(len(frame))],
            np.r_[prints, text_fingerprints(frame[text_column])],
        )
        order = np.argsort(turns)
        order = order[prints[order] != NO_WORDS]
        chosen = order[np.sort(np.unique(prints[order], return_index=True)[1])[:size]]
        kept, turns, prints = detached(pl.concat([kept, frame])[chosen]), turns[chosen], prints[chosen]
    return kept
