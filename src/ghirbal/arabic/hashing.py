"""Packed words: hash them, find them, copy them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ghirbal.arabic.prefetching import place_ahead, prefetch
from ghirbal.compiling import kernel, subroutine

# Saved models depend on these two: they place n-grams in their table.
SEED = np.uint64(0xCBF29CE484222325)
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@subroutine
def mix(state: np.uint64, letter: Any) -> Any:
    """The hash of a word one letter longer. Outside kernels, this and `first_slot` also take arrays."""
    return (state ^ np.uint64(letter)) * MULTIPLIER


@subroutine
def hash_span(letters: NDArray, start: int, end: int) -> np.uint64:
    state = SEED
    for place in range(start, end):
        state = mix(state, letters[np.uint64(place)])
    return state


@subroutine
def first_slot(state: Any, size: int) -> Any:
    """Where a hash belongs in a table. The high bits are the well-mixed ones."""
    return ((state >> np.uint64(32)) * np.uint64(size)) >> np.uint64(32)


@subroutine
def slot_of(state: np.uint64, slots: NDArray, hashes: NDArray) -> np.uint64:
    """The slot that holds the word with this hash, or else the free slot (-1) where it would go."""
    slot = first_slot(state, len(slots))
    while slots[slot] >= 0 and hashes[np.uint64(slots[slot])] != state:
        slot = slot + np.uint64(1) if slot + np.uint64(1) < np.uint64(len(slots)) else np.uint64(0)
    return slot


def hash_words(letters: NDArray, starts: NDArray) -> NDArray[np.uint64]:
    _hash_words(letters, starts, hashes := np.empty(len(starts) - 1, np.uint64))
    return hashes


@kernel
def _hash_words(letters: NDArray, starts: NDArray, hashes: NDArray) -> None:
    for word in range(len(hashes)):
        hashes[word] = hash_span(letters, starts[word], starts[word + 1])


def free_slots(count: int) -> NDArray[np.int32]:
    return np.full(count + 1, -1, np.int32)


def enter_words(slots: NDArray, hashes: NDArray, first: int = 0) -> NDArray[np.int32]:
    """Enter `hashes[first:]` in a table with room for them, and give each one's first occurrence."""
    _enter_words(slots, hashes, first, earliest := np.empty(len(hashes) - first, np.int32))
    return earliest


@kernel
def _enter_words(slots: NDArray, hashes: NDArray, first: int, earliest: NDArray) -> None:
    for word in range(first, len(hashes)):
        slot = slot_of(hashes[word], slots, hashes)
        if slots[slot] < 0:
            slots[slot] = word
        earliest[word - first] = slots[slot]


def index_words(
    hashes: NDArray, slots_per_word: int
) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int32]]:
    """A hash table of first occurrences; those occurrences; and each word's rank among them."""
    earliest = enter_words(slots := free_slots(slots_per_word * len(hashes)), hashes)
    firsts = np.flatnonzero(earliest == np.arange(len(hashes), dtype=np.int32))
    ranks = np.empty_like(earliest)
    ranks[firsts] = np.arange(len(firsts), dtype=np.int32)
    return slots, firsts, ranks.take(earliest)


def find_words(wanted: NDArray, slots: NDArray, hashes: NDArray) -> NDArray[np.int32]:
    _find_words(wanted, slots, hashes, places := np.empty(len(wanted), np.int32))
    return places


@kernel
def _find_words(wanted: NDArray, slots: NDArray, hashes: NDArray, places: NDArray) -> None:
    # With no branch in this loop, the processor fetches many slots at once.
    for word in range(len(wanted)):
        places[word] = slots[first_slot(wanted[word], len(slots))]
    for word in range(len(wanted)):
        prefetch(hashes, place_ahead(places, word))
        if places[word] >= 0 and hashes[np.uint32(places[word])] != wanted[word]:
            places[word] = slots[slot_of(wanted[word], slots, hashes)]


def take_spans(values: NDArray, starts: NDArray, chosen: NDArray) -> tuple[NDArray, NDArray[np.int64]]:
    """The chosen spans `values[starts[i]:starts[i + 1]]` end to end, and their new starts."""
    sources = starts[chosen]
    new_starts = starts_from(starts[1:][chosen] - sources)
    taken = np.empty(new_starts[-1], values.dtype)
    # Letters and places have four bytes each, so one compiled loop copies both.
    same = np.uint32 if values.itemsize == 4 else values.dtype
    _copy_spans(values.view(same), sources, taken.view(same), new_starts)
    return taken, new_starts


@kernel
def _copy_spans(values: NDArray, sources: NDArray, taken: NDArray, starts: NDArray) -> None:
    for span in range(len(sources)):
        shift = sources[span] - starts[span]
        for place in range(starts[span], starts[span + 1]):
            taken[np.uint64(place)] = values[np.uint64(place + shift)]


def starts_from(lengths: ArrayLike) -> NDArray[np.int64]:
    """Where spans of these lengths start when laid end to end, and where the last one ends."""
    starts = np.zeros(np.size(lengths) + 1, np.int64)
    np.cumsum(lengths, dtype=np.int64, out=starts[1:])
    return starts
