"""Compiled loops that rank a word's readings and cut it to its root or light stem.

A stem is held in one integer, its key: six bits a letter, the first letter lowest, and its kind on top.
A root is held the same way, without a kind. Costs are negative log probabilities, so they add up.
"""

from typing import NamedTuple

import numpy as np

from ghirbal.arabic.hashing import SEED, mix, slot_of
from ghirbal.compiling import kernel, subroutine

LETTER_BITS = 6
LETTER_MASK = 2**LETTER_BITS - 1
MAX_STEM_LETTERS = 10
KIND_SHIFT = LETTER_BITS * MAX_STEM_LETTERS
MAX_KINDS = 8
MAX_RADICALS = 4
BEFORE_FIRST_LETTER = 0x620
IMPOSSIBLE = 255
NO_ROOT = 0

_WORST = 2**30


class Tables(NamedTuple):
    """A `RootDictionary` laid out for look-ups."""

    letter_codes: np.ndarray  # code point - BEFORE_FIRST_LETTER -> code in a stem
    radical_codes: np.ndarray  # code in a stem -> code in a root
    root_letters: np.ndarray  # code in a root -> code point
    prefix_trie: np.ndarray  # [node, code] -> node; node 0 is the start and also means "no way on"
    prefix_costs: np.ndarray  # [node, frame]
    suffix_trie: np.ndarray  # read from the word's end
    suffix_costs: np.ndarray
    frame_kinds: np.ndarray
    known_stems: tuple  # hash table: key -> root << 8 | cost
    known_roots: tuple  # hash table: root -> shape << 8 | cost
    pattern_starts: np.ndarray  # patterns are sorted by kind, then by length
    pattern_masks: np.ndarray
    pattern_keys: np.ndarray
    pattern_radicals: np.ndarray  # [pattern, radical]: a place in the stem, or minus a code
    pattern_costs: np.ndarray  # [shape, pattern]
    rootless_costs: np.ndarray  # [kind, length]
    light_prefixes: np.ndarray  # rows of: letters that must remain, length, code points
    light_suffixes: np.ndarray


@subroutine
def _look_up(table: tuple, key: int) -> int:
    """A table is slots, hashes and values. The last value, 0, is for a key that it lacks."""
    slots, hashes, values = table
    return values[slots[slot_of(mix(SEED, key), slots, hashes)]]


@subroutine
def _code(letter_codes: np.ndarray, letter: int) -> int:
    place = np.int64(letter) - BEFORE_FIRST_LETTER
    return letter_codes[place] if 0 <= place <= LETTER_MASK else LETTER_MASK


@subroutine
def _read_new_stem(tables: Tables, key: int, kind: int, length: int) -> tuple[int, int]:
    """The cost and root of the cheapest pattern that fits, or of having no root."""
    best_cost, best_root = tables.rootless_costs[kind, length], NO_ROOT
    group = kind * (MAX_STEM_LETTERS + 1) + length
    for pattern in range(tables.pattern_starts[group], tables.pattern_starts[group + 1]):
        if key & tables.pattern_masks[pattern] != tables.pattern_keys[pattern]:
            continue
        root = 0
        for radical in range(MAX_RADICALS):
            place = tables.pattern_radicals[pattern, radical]
            code = (
                tables.radical_codes[(key >> (LETTER_BITS * place)) & LETTER_MASK] if place >= 0 else ~place
            )
            root |= code << (LETTER_BITS * radical)
        found = _look_up(tables.known_roots, root)
        if found:
            cost = (found & 255) + tables.pattern_costs[found >> 8, pattern]
            if cost < best_cost:
                best_cost, best_root = cost, root
    return best_cost, best_root


@subroutine
def _best_reading(tables: Tables, letters: np.ndarray, start: int, end: int) -> tuple[int, int]:
    """The root and the prefix's length in the word's cheapest reading."""
    best_cost, best_root, best_prefix = _WORST, NO_ROOT, end - start
    prefix = 0
    for first in range(start, end - 1):
        suffix = 0
        for last in range(end, first + 1, -1):
            length = last - first
            stem = 0
            for frame in range(len(tables.frame_kinds) if length <= MAX_STEM_LETTERS else 0):
                before, after = tables.prefix_costs[prefix, frame], tables.suffix_costs[suffix, frame]
                if before == IMPOSSIBLE or after == IMPOSSIBLE or before + after >= best_cost:
                    continue
                if stem == 0:
                    for place in range(last - 1, first - 1, -1):
                        stem = stem << LETTER_BITS | _code(tables.letter_codes, letters[place])
                kind = tables.frame_kinds[frame]
                key = stem | kind << KIND_SHIFT
                found = _look_up(tables.known_stems, key)
                if found:
                    cost, root = found & 255, found >> 8
                else:
                    cost, root = _read_new_stem(tables, key, kind, length)
                if cost < IMPOSSIBLE and before + cost + after < best_cost:
                    best_cost, best_root, best_prefix = before + cost + after, root, first - start
            suffix = tables.suffix_trie[suffix, _code(tables.letter_codes, letters[last - 1])]
            if suffix == 0:
                break
        prefix = tables.prefix_trie[prefix, _code(tables.letter_codes, letters[first])]
        if prefix == 0:
            break
    return best_root, best_prefix


@subroutine
def _stands_at(affixes: np.ndarray, affix: int, letters: np.ndarray, start: int) -> bool:
    matched = 0
    while matched < affixes[affix, 1] and letters[start + matched] == affixes[affix, 2 + matched]:
        matched += 1
    return matched == affixes[affix, 1]


@subroutine
def _light_stem(tables: Tables, letters: np.ndarray, start: int, end: int, prefix: int) -> tuple[int, int]:
    """Light10, but cutting no more from the front than the best reading's `prefix`: وزير keeps its و."""
    for affix in range(len(tables.light_prefixes)):
        remain, length = tables.light_prefixes[affix, 0], tables.light_prefixes[affix, 1]
        if length <= end - start - remain and _stands_at(tables.light_prefixes, affix, letters, start):
            start += length if length < prefix else prefix
            break
    for affix in range(len(tables.light_suffixes)):
        remain, length = tables.light_suffixes[affix, 0], tables.light_suffixes[affix, 1]
        if length <= end - start - remain and _stands_at(tables.light_suffixes, affix, letters, end - length):
            end -= length
    return start, end


@kernel
def stem_words(
    tables: Tables,
    letters: np.ndarray,
    starts: np.ndarray,
    to_roots: bool,
    stems: np.ndarray,
    stem_starts: np.ndarray,
) -> None:
    """Write each word's root, or its light stem. `stems` has room for the words plus MAX_RADICALS each."""
    written = 0
    for word in range(len(starts) - 1):
        start, end = starts[word], starts[word + 1]
        root, prefix = _best_reading(tables, letters, start, end)
        if to_roots and root != NO_ROOT:
            while root:
                stems[written] = tables.root_letters[root & LETTER_MASK]
                written += 1
                root >>= LETTER_BITS
        else:
            start, end = _light_stem(tables, letters, start, end, prefix)
            for place in range(start, end):
                stems[written] = letters[place]
                written += 1
        stem_starts[word + 1] = written
