"""The default model's inner loops. A row of sums is a score for each column, and then a weight."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.hashing import first_slot, slot_of
from ghirbal.arabic.prefetching import place_ahead, prefetch
from ghirbal.compiling import kernel, subroutine
from ghirbal.features.ngrams import write_ngrams

# A new word counts as known if the model has more than this share of its n-grams, or of its readings.
KNOWN_SHARE = 0.6
# The places of words that the table lacks. Those from `LATIN` down count the rows of `latin_rows`.
NEW, LATIN = -1, -2
SLOTS_PER_WORD = 8
TOTAL, WORD = range(2)
# Callers cast to this, since Numba would compile a subroutine anew for each constant and each width.
Index = int | np.int64


@kernel
def sum_words(
    letters: NDArray,
    starts: NDArray,
    hashes: NDArray,
    text_starts: NDArray,
    places: NDArray,
    latin_rows: NDArray,
    bias: NDArray,
    scalings: NDArray,
    scores: NDArray,
    known: NDArray,
    sums: NDArray,
    seen: NDArray,
    scratch: NDArray,
    levels: NDArray,
    scales: NDArray,
    *ngrams: NDArray,
) -> None:
    """Write each text's `scores`: the bias plus the sum over its distinct words divided by its length.

    Without a `bias`, each text's sums and then its squared length. Also whether it has a `known` word.
    If `scalings` has room, it receives one over each text's length.
    """
    width, n_slots = levels.shape[1], 0
    for text in range(len(known)):
        first, end = text_starts[text], text_starts[text + 1]
        # A hash table of occurrences, as large as the longest text needs. Earlier texts' count as free slots.
        while n_slots < SLOTS_PER_WORD * (end - first):
            seen[n_slots], n_slots = -1, n_slots + 1
        for column in range(width + 1):
            sums[TOTAL, column] = 0
        any_known = False
        for word in range(first, end):
            ahead = place_ahead(places, word)
            prefetch(levels, ahead)
            prefetch(scales, ahead)
            if _is_repeat(hashes, word, first, seen, n_slots):
                continue
            place = np.int64(places[np.uint64(word)])
            if place >= 0:
                _add_row(sums, np.int64(TOTAL), levels, scales, place, np.float32(1))
                any_known |= scales[np.uint64(place), 1] > 0
            elif place <= LATIN:
                for column in range(width + 1):
                    sums[TOTAL, column] += latin_rows[LATIN - place, column]
                any_known |= latin_rows[LATIN - place, width + 1] > 0
            else:
                for column in range(width + 1):
                    sums[WORD, column] = 0
                count = write_ngrams(letters, starts[word], starts[word + 1], scratch, 0)
                any_known |= _add_ngrams(sums, np.int64(WORD), scratch, count, np.float32(1), ngrams)
                for column in range(width + 1):
                    sums[TOTAL, column] += sums[WORD, column]
        scale = 1 / np.sqrt(sums[TOTAL, width]) if sums[TOTAL, width] > 0 else 0.0
        for column in range(scores.shape[1]):
            total = sums[TOTAL, column]
            scores[text, column] = bias[column] + scale * total if len(bias) else total
        known[text] = any_known
        if len(scalings):
            scalings[text] = scale


@kernel
def sum_new_words(
    letters: NDArray,
    starts: NDArray,
    readings: NDArray,
    probabilities: NDArray,
    rows: NDArray,
    scratch: NDArray,
    levels: NDArray,
    scales: NDArray,
    *ngrams: NDArray,
) -> None:
    """Add each word's readings and n-grams to its row, which ends with whether it counts as known."""
    for word in range(len(rows)):
        read = np.float32(0)
        for reading in range(readings.shape[1]):
            _add_row(
                rows, word, levels, scales, np.int64(readings[word, reading]), probabilities[word, reading]
            )
            read += probabilities[word, reading]
        count = write_ngrams(letters, starts[word], starts[word + 1], scratch, 0)
        rows[word, -1] = _add_ngrams(rows, word, scratch, count, np.float32(1) - read, ngrams) | (
            read > KNOWN_SHARE
        )


@subroutine
def _is_repeat(hashes: NDArray, word: int, first: int, seen: NDArray, n_slots: int) -> bool:
    wanted = hashes[np.uint64(word)]
    slot = first_slot(wanted, n_slots)
    while seen[slot] >= first:
        if hashes[np.uint64(seen[slot])] == wanted:
            return True
        slot = slot + np.uint64(1) if slot + np.uint64(1) < np.uint64(n_slots) else np.uint64(0)
    seen[slot] = word
    return False


@subroutine
def _add_row(
    sums: NDArray, to: Index, levels: NDArray, scales: NDArray, place: Index, factor: np.float32
) -> None:
    """Add `factor` times a row to the scores, and so its square times the row's weight to the weight."""
    target, row = np.uint64(to), np.uint64(place)
    step = factor * scales[row, 0]
    for column in range(levels.shape[1]):
        sums[target, column] += step * np.float32(levels[row, column])
    sums[target, np.uint64(levels.shape[1])] += factor * factor * scales[row, 1]


@subroutine
def _add_ngrams(
    sums: NDArray, to: Index, wanted: NDArray, count: int, unread: np.float32, ngrams: tuple
) -> bool:
    """Add the n-grams' rows, and tell whether enough are known. The last row stands for any other n-gram.

    That row has only a weight, which stands for what the model cannot read of the word.
    """
    slots, hashes, levels, scales = ngrams
    for ngram in range(count):
        place = slots[first_slot(wanted[ngram], len(slots))]
        prefetch(hashes, place)
        prefetch(levels, place)
        prefetch(scales, place)
    found = 0
    for ngram in range(count):
        place = slots[slot_of(wanted[ngram], slots, hashes)]
        found += place >= 0
        row, factor = (np.int64(place), np.float32(1)) if place >= 0 else (np.int64(len(hashes)), unread)
        _add_row(sums, to, levels, scales, row, factor)
    return found > KNOWN_SHARE * count
