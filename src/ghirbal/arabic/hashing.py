"""Kernels over packed words: hash them, find them, copy them."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.compiling import kernel, subroutine

# Saved models depend on these two: they place n-grams in their table.
SEED = np.uint64(0xCBF29CE484222325)
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@subroutine
def mix(state: np.uint64, letter: int) -> np.uint64:
    """The hash of a word one letter longer."""
    return (state ^ np.uint64(letter)) * MULTIPLIER


@subroutine
def hash_span(letters: NDArray, start: int, end: int) -> np.uint64:
    state = SEED
    for place in range(start, end):
        state = mix(state, letters[np.uint64(place)])
    return state


@subroutine
def first_slot(state: np.uint64, size: int) -> np.uint64:
    """Where a hash belongs in a table. The high bits are the well-mixed ones."""
    return ((state >> np.uint64(32)) * np.uint64(size)) >> np.uint64(32)


@subroutine
def slot_of(state: np.uint64, slots: NDArray, hashes: NDArray) -> np.uint64:
    """The slot that holds the word with this hash, or else the free slot (-1) where it would go."""
    slot = first_slot(state, len(slots))
    while slots[slot] >= 0 and hashes[np.uint64(slots[slot])] != state:
        slot = slot + np.uint64(1) if slot + np.uint64(1) < np.uint64(len(slots)) else np.uint64(0)
    return slot


@kernel
def hash_words(letters: NDArray, starts: NDArray) -> NDArray[np.uint64]:
    hashes = np.empty(len(starts) - 1, np.uint64)
    for word in range(len(hashes)):
        hashes[word] = hash_span(letters, starts[word], starts[word + 1])
    return hashes


@kernel
def index_words(
    hashes: NDArray, slots_per_word: int
) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int32]]:
    """A hash table of first occurrences; those occurrences; and each word's rank among them."""
    slots = np.empty(slots_per_word * len(hashes) + 1, np.int32)
    # Quicker to compile than `np.full`.
    for free in range(len(slots)):
        slots[free] = -1
    firsts = np.empty(len(hashes), np.int64)
    ranks = np.empty(len(hashes), np.int32)
    count = 0
    for word in range(len(hashes)):
        slot = slot_of(hashes[word], slots, hashes)
        if slots[slot] < 0:
            slots[slot], firsts[count], ranks[word] = word, word, count
            count += 1
        else:
            ranks[word] = ranks[np.uint64(slots[slot])]
    return slots, firsts[:count], ranks


@kernel
def find_words(wanted: NDArray, slots: NDArray, hashes: NDArray) -> NDArray[np.int32]:
    found = np.empty(len(wanted), np.int32)
    for word in range(len(wanted)):
        found[word] = slots[slot_of(wanted[word], slots, hashes)]
    return found


@kernel
def take_spans(values: NDArray, starts: NDArray, chosen: NDArray) -> tuple[NDArray, NDArray[np.int64]]:
    """The chosen spans `values[starts[i]:starts[i + 1]]` end to end, and their new starts."""
    new_starts = np.zeros(len(chosen) + 1, np.int64)
    for rank, span in enumerate(chosen):
        new_starts[rank + 1] = new_starts[rank] + starts[span + 1] - starts[span]
    taken = np.empty(new_starts[-1], values.dtype)
    for rank, span in enumerate(chosen):
        shift = starts[span] - new_starts[rank]
        for place in range(new_starts[rank], new_starts[rank + 1]):
            taken[np.uint64(place)] = values[np.uint64(place + shift)]
    return taken, new_starts
