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
MATCHES, FIRST_MATCHES, ENDS = range(3)
# The cost of being no known word at all, on the scale of a reading's cost plus the log of its place.
UNKNOWN_COST, UNKNOWN_COST_PER_LETTER = 8.0, 1.2


@kernel
def mark_prefixes(letters: NDArray, starts: NDArray, bits: NDArray) -> None:
    """Set a bit for the hash of every prefix of every word. A collision only makes a search longer."""
    for word in range(len(starts) - 1):
        state = SEED
        for place in range(starts[word], starts[word + 1] + 1):
            bit = np.int64(first_slot(state, PREFIX_BITS))
            bits[bit >> 3] |= 1 << (bit & 7)
            state = mix(state, letters[place]) if place < starts[word + 1] else state


@kernel
def search_readings(
    letters: NDArray,
    starts: NDArray,
    hashes: NDArray,
    chosen: NDArray,
    memo: tuple,
    candidates: tuple,
    rules: tuple,
) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """The readings of the `chosen` words. `memo` keeps each word's in the slot of its hash."""
    memo_hashes, memo_places, memo_probabilities = memo
    places = np.empty((len(chosen), READINGS), np.int32)
    probabilities = np.empty((len(chosen), READINGS), np.float32)
    # The rules that fit a word, and the search's stack: each can have every rule for every letter.
    room = (LONGEST + 3) * len(rules[-1])
    work = np.empty((3, room), np.int64), np.empty(room, np.uint64), np.empty(room, np.float64)
    for rank in range(len(chosen)):
        word = chosen[rank]
        slot = first_slot(hashes[word], len(memo_hashes))
        if memo_hashes[slot] != hashes[word]:
            memo_hashes[slot] = hashes[word]
            for reading in range(READINGS):
                memo_places[slot, reading] = memo_probabilities[slot, reading] = 0
            if may_be_arabizi(letters, starts[word], starts[word + 1]) and not _is_among(
                hashes[word], rules[0]
            ):
                _search(letters, starts[word], starts[word + 1], candidates, rules, work, memo, slot)
        for reading in range(READINGS):
            places[rank, reading] = memo_places[slot, reading]
            probabilities[rank, reading] = memo_probabilities[slot, reading]
    return places, probabilities


@subroutine
def _search(
    letters: NDArray,
    start: int,
    end: int,
    candidates: tuple,
    rules: tuple,
    work: tuple,
    memo: tuple,
    slot: np.uint64,
) -> None:
    (slots, hashes, prefixes, priors), (_, _, typed, read, costs) = candidates, rules
    (numbers, states, totals), (_, places, likelihoods) = work, memo
    _match_rules(letters, start, end, rules, numbers)
    # The stack: how much has been read, the hash of what it was read as, and the cost so far.
    numbers[ENDS, 0], states[0], totals[0], depth, steps = 0, SEED, 0.0, 1, 0
    while depth and steps < MOST_STEPS:
        depth, steps = depth - 1, steps + 1
        at, state, cost = numbers[ENDS, depth], states[depth], totals[depth]
        if at == end - start + 2:
            place = slots[slot_of(state, slots, hashes)]
            if place >= 0:
                _keep_likeliest(places, likelihoods, slot, place, math.exp(-cost) * priors[place])
            continue
        for match in range(numbers[FIRST_MATCHES, at], numbers[FIRST_MATCHES, at + 1]):
            rule, longer = np.uint64(numbers[MATCHES, np.uint64(match)]), state
            for added in range(read[rule, 0]):
                longer = mix(longer, read[rule, added + 1])
            bit, top = np.int64(first_slot(longer, PREFIX_BITS)), np.uint64(depth)
            # Written always and kept or not, since a branch here cannot be predicted.
            numbers[ENDS, top], states[top], totals[top] = at + typed[rule, 0], longer, cost + costs[rule]
            depth += (prefixes[np.uint64(bit >> 3)] >> (bit & 7)) & (totals[top] <= HIGHEST_COST)
    total = unknown_likelihood(end - start)
    for reading in range(READINGS):
        total += likelihoods[slot, reading]
    for reading in range(READINGS):
        likelihoods[slot, reading] /= total


@subroutine
def _match_rules(letters: NDArray, start: int, end: int, rules: tuple, numbers: NDArray) -> None:
    """List the rules that fit at each place of the word, between its `START` and its `END`."""
    _, first_rules, typed, _, _ = rules
    count = numbers[FIRST_MATCHES, 0] = 0
    for at in range(start - 1, end + 1):
        letter = _letter_at(letters, start, end, at)
        for rule in range(first_rules[letter], first_rules[letter + 1]):
            size = 1
            while size < typed[rule, 0] and typed[rule, size + 1] == _letter_at(
                letters, start, end, at + size
            ):
                size += 1
            numbers[MATCHES, count] = rule
            count += size == typed[rule, 0]
        numbers[FIRST_MATCHES, at - start + 2] = count


@subroutine
def _letter_at(letters: NDArray, start: int, end: int, at: int) -> int:
    return START if at < start else letters[at] if at < end else END if at == end else 0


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
def _keep_likeliest(
    places: NDArray, likelihoods: NDArray, word: np.uint64, place: int, likelihood: float
) -> None:
    least = 0
    for reading in range(READINGS):
        if places[word, reading] == place:
            likelihoods[word, reading] += likelihood
            return
        least = reading if likelihoods[word, reading] < likelihoods[word, least] else least
    if likelihood > likelihoods[word, least]:
        places[word, least], likelihoods[word, least] = place, likelihood
