"""Which texts are one post: retweets, whole or cut, and copies with other links or mentions.

This is stricter than `repeat_groups`, since a label passes from a text to its copies.
"""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.arabic.buffers import Texts, text_runs
from ghirbal.arabic.hashing import SEED, hash_words, index_words
from ghirbal.arabic.texts import scan_run
from ghirbal.arabic.words import WordBatch

# A retweet that was cut at 140 characters keeps at least this many whole words.
WORDS_LEFT_BY_A_CUT = 8
MOST_CANDIDATES = 20
_CUT = r"(?:…|\.\.\.)\s*(?:https?://\S*)?\s*$"
NO_WORDS = SEED


def fingerprints(posts: WordBatch) -> NDArray[np.uint64]:
    """A hash of each post's words, which its copies share in any batch and on any machine."""
    return _hash_texts(posts.words.hashes[posts.word_ids], posts.text_starts)


def text_fingerprints(texts: Texts) -> NDArray[np.uint64]:
    """`fingerprints` straight from texts, as for a batch of a stream.

    >>> prints = text_fingerprints(["فاز الأهلي", "RT @a: فاز الاهلي https://t.co/a", "خسر الأهلي", "@a"])
    >>> (prints == prints[0]).tolist(), bool(prints[3] == NO_WORDS)
    ([True, True, False, False], True)
    """
    runs = map(scan_run, text_runs(texts))
    return np.concatenate([_hash_texts(words.hashes, starts) for words, starts in runs])


def _hash_texts(word_hashes: NDArray[np.uint64], starts: NDArray[np.int64]) -> NDArray[np.uint64]:
    return hash_words(word_hashes.view(np.uint32), 2 * starts)


def originals(texts: Texts, batch: WordBatch) -> NDArray[np.int64]:
    """For each text, the row of the first with the same words, or of the text that it was cut from.

    >>> from ghirbal.arabic.texts import read_words
    >>> start = "قال وزير الصحة اليوم إن الوزارة سوف تبدأ قريبا"
    >>> texts = [f"RT @a: {start} حم…", f"{start} حملة", f"{start} حملة https://t.co/a", f"{start} دورة"]
    >>> originals(texts, read_words(texts)).tolist()
    [1, 1, 1, 3]
    """
    symbols, starts, lengths = batch.word_ids.astype(np.uint32) + 1, batch.text_starts, batch.lengths()
    _, firsts, places = index_words(hash_words(symbols, starts), 2)
    found = np.where(lengths > 0, firsts[places], np.arange(len(batch)))
    is_cut = _end_in_a_cut(texts) & (lengths > WORDS_LEFT_BY_A_CUT)
    if not is_cut.any():
        return found

    # Hashing the stretches between the beginnings too saves copying those out.
    ends = np.minimum(starts[1:], starts[:-1] + WORDS_LEFT_BY_A_CUT)
    beginnings = hash_words(symbols, np.column_stack([starts[:-1], ends]).ravel())[::2]
    order = firsts[np.lexsort((-lengths[firsts], is_cut[firsts], beginnings[firsts]))]
    cut = np.unique(found[is_cut])
    lows, highs = (np.searchsorted(beginnings[order], beginnings[cut], side) for side in ("left", "right"))
    sources = np.arange(len(batch))
    for row, low, high in zip(
        cut[highs - lows > 1], lows[highs - lows > 1], highs[highs - lows > 1], strict=True
    ):
        # The last word may have been cut in two.
        kept = symbols[starts[row] : starts[row + 1] - 1]
        for other in order[low : min(high, low + MOST_CANDIDATES)]:
            if lengths[other] > len(kept) and np.array_equal(kept, symbols[starts[other] :][: len(kept)]):
                sources[row] = other
                break
    return sources[found]


def _end_in_a_cut(texts: Texts) -> NDArray[np.bool_]:
    if isinstance(texts, pl.Series) and texts.dtype == pl.String:
        return texts.str.contains(_CUT).fill_null(False).to_numpy()
    return np.array([re.search(_CUT, str(text)[-200:]) is not None for text in texts], np.bool_)
