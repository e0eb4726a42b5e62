"""The search for a word's readings: depth first through the rules, along prefixes of known words."""

import math

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.hashing import SEED, first_slot, mix, slot_of
from ghirbal.compiling import kernel, subroutine

# Saved models depend on all of these.
START, END, LOWER_A, LOWER_Z = b"^$az"
SHORTEST, LONGEST = 3, 24
READINGS, HIGHEST_COST, MOST_STEPS = 6, 11.0, 1_000
PREFIX_BITS = 2**23
# The cost of being no known word at all, on the scale of a reading's cost plus the log of its place.
UNKNOWN_COST, UNKNOWN_COST_PER_LETTER = 8.0, 1.2


@kernel
def mark_prefixes(letters: NDArray, starts: NDArray) -> NDArray[np.uint8]:
    """A bit for the hash of every prefix of every word. A collision only makes a search longer."""
    bits = np.zeros(PREFIX_BITS // 8, np.uint8)
    for word in range(len(starts) - 1):
        state = SEED
        for place in range(starts[word], starts[word + 1]):
            state = mix(state, letters[place])
            bit = np.int64(first_slot(state, PREFIX_BITS))
            bits[bit >> 3] |= 1 << (bit & 7)
    return bits


@kernel
def search_readings(
    letters: NDArray,
    starts: NDArray,
    word_hashes: NDArray,
    slots: NDArray,
    hashes: NDArray,
    prefixes: NDArray,
    priors: NDArray,
    foreign: NDArray,
    first_rules: NDArray,
    typed: NDArray,
    read: NDArray,
    costs: NDArray,
) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    places = np.zeros((len(word_hashes), READINGS), np.int32)
    probabilities = np.zeros((len(word_hashes), READINGS), np.float32)
    spelling = np.zeros(LONGEST + 3, np.int64)
    # The stack: how much has been read, the hash of what it was read as, and the cost so far.
    room = len(spelling) * len(costs)
    ends, states, totals = np.empty(room, np.int64), np.empty(room, np.uint64), np.empty(room, np.float64)
    for word in range(len(word_hashes)):
        if not may_be_arabizi(letters, starts[word], starts[word + 1]) or _is_among(
            word_hashes[word], foreign
        ):
            continue
        length = starts[word + 1] - starts[word]
        for at in range(length):
            spelling[at + 1] = letters[starts[word] + at]
        spelling[0], spelling[length + 1], spelling[length + 2] = START, END, 0
        ends[0], states[0], totals[0], depth, steps = 0, SEED, 0.0, 1, 0
        while depth and steps < MOST_STEPS:
            depth, steps = depth - 1, steps + 1
            at, state, cost = ends[depth], states[depth], totals[depth]
            if at == length + 2:
                place = slots[slot_of(state, slots, hashes)]
                if place >= 0:
                    likelihood = math.exp(-cost) * priors[place]
                    _keep_likeliest(places, probabilities, word, place, likelihood)
                continue
            for rule in range(first_rules[spelling[at]], first_rules[spelling[at] + 1]):
                size = 1
                while typed[rule, size] and typed[rule, size] == spelling[at + size]:
                    size += 1
                if typed[rule, size] or cost + costs[rule] > HIGHEST_COST:
                    continue
                longer, added = state, 0
                while read[rule, added]:
                    longer, added = mix(longer, read[rule, added]), added + 1
                bit = np.int64(first_slot(longer, PREFIX_BITS))
                if added == 0 or prefixes[bit >> 3] >> (bit & 7) & 1:
                    ends[depth], states[depth], totals[depth] = at + size, longer, cost + costs[rule]
                    depth += 1
        total = unknown_likelihood(length)
        for reading in range(READINGS):
            total += probabilities[word, reading]
        for reading in range(READINGS):
            probabilities[word, reading] /= total
    return places, probabilities


@subroutine
def may_be_arabizi(letters: NDArray, start: int, end: int) -> bool:
    """Whether a word is of ASCII letters, with or without digits."""
    highest = 0
    for place in range(start, end):
        highest = letters[place] if letters[place] > highest else highest
    return SHORTEST <= end - start <= LONGEST and LOWER_A <= highest <= LOWER_Z


@subroutine
def _is_among(value: np.uint64, ordered: NDArray) -> bool:
    """Bisection. `np.searchsorted` takes several times as long to compile."""
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ordered[middle] < value else (low, middle)
    return low < len(ordered) and ordered[low] == value


@subroutine
def unknown_likelihood(length: int) -> float:
    return math.exp(-UNKNOWN_COST - UNKNOWN_COST_PER_LETTER * length)


@subroutine
def _keep_likeliest(places: NDArray, likelihoods: NDArray, word: int, place: int, likelihood: float) -> None:
    least = 0
    for reading in range(READINGS):
        if places[word, reading] == place:
            likelihoods[word, reading] += likelihood
            return
        least = reading if likelihoods[word, reading] < likelihoods[word, least] else least
    if likelihood > likelihoods[word, least]:
        places[word, least], likelihoods[word, least] = place, likelihood
