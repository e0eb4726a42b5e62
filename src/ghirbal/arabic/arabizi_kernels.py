"""The search for a word's readings: depth first through the rules, along prefixes of known words."""

import math

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.hashing import SEED, first_slot, mix, slot_of
from ghirbal.arabic.prefetching import prefetch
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
def list_unread(places: NDArray, letters: NDArray, starts: NDArray, unread: NDArray) -> int:
    """List in `unread` the words with no place that are of ASCII letters, with or without digits."""
    count = 0
    for word in range(len(places)):
        if places[word] < 0 and SHORTEST <= starts[word + 1] - starts[word] <= LONGEST:
            highest = 0
            for place in range(starts[word], starts[word + 1]):
                highest = letters[place] if letters[place] > highest else highest
            unread[count] = word
            count += LOWER_A <= highest <= LOWER_Z
    return count


@kernel
def search_readings(
    letters: NDArray,
    starts: NDArray,
    chosen: NDArray,
    candidates: tuple,
    rules: tuple,
    work: tuple,
    places: NDArray,
    likelihoods: NDArray,
) -> None:
    """Write the readings of the `chosen` words in their rows of `places` and `likelihoods`."""
    (slots, hashes, _, priors), (_, states, totals) = candidates, work
    for word in chosen:
        start, end = starts[word], starts[word + 1]
        _match_rules(letters, start, end, rules, work[0])
        wholes = range(len(states) - 1, _search(end - start + 2, candidates, rules, work), -1)
        for whole in wholes:
            place = slots[first_slot(states[whole], len(slots))]
            prefetch(hashes, place)
            prefetch(priors, place)
        for whole in wholes:
            place = slots[slot_of(states[whole], slots, hashes)]
            if place >= 0:
                _keep_likeliest(places, likelihoods, word, place, math.exp(-totals[whole]) * priors[place])
        total = math.exp(-UNKNOWN_COST - UNKNOWN_COST_PER_LETTER * (end - start))
        for reading in range(READINGS):
            total += likelihoods[word, reading]
        for reading in range(READINGS):
            likelihoods[word, reading] /= total


@subroutine
def _search(length: int, candidates: tuple, rules: tuple, work: tuple) -> int:
    """Put each whole reading's hash and cost at the far end of the stack, and give the place before them."""
    (slots, _, prefixes, _), (_, typed, read, costs), (numbers, states, totals) = candidates, rules, work
    # The stack: how much has been read, the hash of what it was read as, and the cost so far.
    numbers[ENDS, 0], states[0], totals[0], depth, steps, free = 0, SEED, 0.0, 1, 0, len(states) - 1
    while depth and steps < MOST_STEPS:
        depth, steps = depth - 1, steps + 1
        top = np.uint64(depth)
        at, state, cost = numbers[ENDS, top], states[top], totals[top]
        # These are written always and kept or not, since a branch cannot be predicted.
        states[np.uint64(free)], totals[np.uint64(free)] = state, cost
        free -= at == length
        prefetch(slots, first_slot(state, len(slots)) * np.uint64(at == length))
        for match in range(numbers[FIRST_MATCHES, np.uint64(at)], numbers[FIRST_MATCHES, np.uint64(at + 1)]):
            rule = np.uint64(numbers[MATCHES, np.uint64(match)])
            # No letter, or one, is as unpredictable.
            longer = state + (mix(state, read[rule, 1]) - state) * np.uint64(read[rule, 0] > 0)
            for added in range(1, read[rule, 0]):
                longer = mix(longer, read[rule, added + 1])
            bit, top = np.int64(first_slot(longer, PREFIX_BITS)), np.uint64(depth)
            numbers[ENDS, top], states[top], totals[top] = at + typed[rule, 0], longer, cost + costs[rule]
            depth += (prefixes[np.uint64(bit >> 3)] >> (bit & 7)) & (totals[top] <= HIGHEST_COST)
    return free


@subroutine
def _match_rules(letters: NDArray, start: int, end: int, rules: tuple, numbers: NDArray) -> None:
    """List the rules that fit at each place of the word, between its `START` and its `END`."""
    first_rules, typed, _, _ = rules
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
        # The place after the end has no rules.
        numbers[FIRST_MATCHES, at - start + 2] = numbers[FIRST_MATCHES, at - start + 3] = count


@subroutine
def _letter_at(letters: NDArray, start: int, end: int, at: int) -> int:
    return START if at < start else letters[at] if at < end else END if at == end else 0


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
