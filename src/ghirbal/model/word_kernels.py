"""The default model's inner loops."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.arabizi_kernels import may_be_arabizi
from ghirbal.arabic.clitics import find_core
from ghirbal.arabic.hashing import first_slot, slot_of
from ghirbal.arabic.prefetching import prefetch
from ghirbal.compiling import kernel, subroutine
from ghirbal.features.ngrams import NGRAMS_PER_LETTER, write_ngrams

# A new word counts as known if the model has more than this share of its n-grams, or of its readings.
KNOWN_SHARE = 0.6
# The places of words that the table lacks. Those from `LATIN` down are rows of their readings as Arabizi.
NEW, LATIN = -1, -2
SLOTS_PER_WORD = 8
WORDS_AHEAD = 24
NO_BIAS = NO_SCALINGS = np.zeros(0)
NO_READINGS = np.zeros((0, 0), np.int32), np.zeros((0, 0), np.float32)


@kernel
def place_words(
    letters: NDArray, starts: NDArray, wanted: NDArray, slots: NDArray, hashes: NDArray, *clitics: NDArray
) -> tuple[NDArray[np.int32], int]:
    """Each word's place, or its core's, or `NEW`, or one from `LATIN` down; and how many of those."""
    places, n_latin = np.empty(len(wanted), np.int32), 0
    # With no branch in this loop, the processor fetches many slots at once.
    for word in range(len(wanted)):
        places[word] = slots[first_slot(wanted[word], len(slots))]
    for word in range(len(wanted)):
        prefetch(hashes, places[min(word + WORDS_AHEAD, len(places) - 1)])
        if places[word] >= 0 and hashes[np.uint32(places[word])] == wanted[word]:
            continue
        place = slots[slot_of(wanted[word], slots, hashes)]
        if place < 0:
            place = find_core(letters, starts[word], starts[word + 1], slots, hashes, clitics)
        if place < 0 and may_be_arabizi(letters, starts[word], starts[word + 1]):
            place, n_latin = LATIN - n_latin, n_latin + 1
        places[word] = place
    return places, n_latin


@kernel
def sum_words(
    letters: NDArray,
    starts: NDArray,
    hashes: NDArray,
    text_starts: NDArray,
    places: NDArray,
    readings: NDArray,
    probabilities: NDArray,
    bias: NDArray,
    scalings: NDArray,
    levels: NDArray,
    scales: NDArray,
    *ngrams: NDArray,
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Each text's scores, which are the bias plus the sum over its distinct words divided by its length.

    Without a `bias`, each text's sums and then its squared length. Also whether it has a known word.
    If `scalings` has room, it receives one over each text's length.
    """
    n_texts, width = len(text_starts) - 1, levels.shape[1]
    scores, known = np.empty((n_texts, width + (len(bias) == 0))), np.empty(n_texts, np.bool_)
    most_words = 0
    for text in range(n_texts):
        most_words = max(most_words, text_starts[text + 1] - text_starts[text])
    total, row = np.empty(width + 1, np.float32), np.empty(width + 1, np.float32)
    scratch = np.empty(NGRAMS_PER_LETTER * len(letters), np.uint64)
    # A hash table of occurrences. Those of earlier texts count as free slots.
    seen = np.empty(SLOTS_PER_WORD * most_words + 1, np.int32)
    for slot in range(len(seen)):
        seen[slot] = -1

    for text in range(n_texts):
        for column in range(width + 1):
            total[column] = 0
        any_known = False
        for word in range(text_starts[text], text_starts[text + 1]):
            ahead = places[min(word + WORDS_AHEAD, len(places) - 1)]
            prefetch(levels, ahead)
            prefetch(scales, ahead)
            if _is_repeat(hashes, word, text_starts[text], seen):
                continue
            place = places[np.uint64(word)]
            if place >= 0:
                _add_row(total, levels, scales, np.int64(place), np.float32(1))
                any_known |= scales[np.uint64(place), 1] > 0
                continue
            for column in range(width + 1):
                row[column] = 0
            read = np.float32(0)
            for reading in range(readings.shape[1] if place <= LATIN else 0):
                _add_row(
                    row,
                    levels,
                    scales,
                    np.int64(readings[LATIN - place, reading]),
                    probabilities[LATIN - place, reading],
                )
                read += probabilities[LATIN - place, reading]
            count = write_ngrams(letters, starts[word], starts[word + 1], scratch, 0)
            found = _add_ngrams(row, scratch, count, np.float32(1) - read, ngrams)
            any_known |= bool(found > KNOWN_SHARE * count or read > KNOWN_SHARE)
            for column in range(width + 1):
                total[column] += row[column]
        scale = 1 / np.sqrt(total[width]) if total[width] > 0 else 0.0
        for column in range(scores.shape[1]):
            scores[text, column] = bias[column] + scale * total[column] if len(bias) else total[column]
        known[text] = any_known
        if len(scalings):
            scalings[text] = scale
    return scores, known


@subroutine
def _is_repeat(hashes: NDArray, word: int, first: int, seen: NDArray) -> bool:
    wanted = hashes[np.uint64(word)]
    slot = first_slot(wanted, len(seen))
    while seen[slot] >= first:
        if hashes[np.uint64(seen[slot])] == wanted:
            return True
        slot = slot + np.uint64(1) if slot + np.uint64(1) < np.uint64(len(seen)) else np.uint64(0)
    seen[slot] = word
    return False


@subroutine
def _add_row(total: NDArray, levels: NDArray, scales: NDArray, place: np.int64, factor: np.float32) -> None:
    """Add `factor` times a row to the scores, and so its square times the row's weight to the last place."""
    row = np.uint64(place)
    step = factor * scales[row, 0]
    for column in range(levels.shape[1]):
        total[column] += step * np.float32(levels[row, column])
    total[np.uint64(levels.shape[1])] += factor * factor * scales[row, 1]


@subroutine
def _add_ngrams(total: NDArray, wanted: NDArray, count: int, unread: np.float32, ngrams: tuple) -> int:
    """Add the n-grams' rows, and count the known ones. The last row stands for any other n-gram.

    That row has only a weight, which stands for what the model cannot read of the word.
    """
    slots, hashes, levels, scales = ngrams
    for ngram in range(count):
        prefetch(slots, first_slot(wanted[ngram], len(slots)))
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
        _add_row(total, levels, scales, row, factor)
    return found
