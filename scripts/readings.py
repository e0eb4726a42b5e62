"""Every reading that the grammar allows: a word as affixes and a stem, a stem as a root in a pattern."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from morphology import AS_RADICAL, PLAIN, Grammar, code, pack

from ghirbal.arabic.stem_kernels import LETTER_BITS, LETTER_MASK, MAX_RADICALS, MAX_STEM_LETTERS

MARK_LEFT_OUT = 0.03  # the chance of ا for أ, ه for ة or ي for ى
MARK_ADDED = 0.002


def recoding(table: dict[int, int]) -> np.ndarray:
    """A `str.translate` table as an array over letter codes."""
    codes = np.arange(LETTER_MASK + 1)
    for source, target in table.items():
        codes[code(chr(source))] = code(chr(target))
    return codes


PLAIN_CODES, RADICAL_CODES = recoding(PLAIN), recoding(AS_RADICAL)


@dataclass
class Splits:
    """Every way to cut each word into an affix pair and a stem."""

    stems: list[tuple[int, str]]  # kind and letters
    prefixes: list[tuple[int, str]]  # frame and letters
    suffixes: list[tuple[int, str]]
    word: np.ndarray
    prefix: np.ndarray
    stem: np.ndarray
    suffix: np.ndarray
    spelling: np.ndarray


@dataclass
class Derivations:
    """Every way to make each stem from a root and a pattern."""

    roots: np.ndarray
    stem: np.ndarray
    root: np.ndarray
    pattern: np.ndarray
    spelling: np.ndarray


def spelling_chance(written: str, expected: str) -> float:
    if written == expected:
        return 1.0
    return MARK_LEFT_OUT if written == expected.translate(PLAIN) else MARK_ADDED


def split_words(words: list[str], grammar: Grammar) -> Splits:
    prefixes = [(place, affix) for place, frame in enumerate(grammar.frames) for affix in frame.prefixes]
    suffixes = [(place, affix) for place, frame in enumerate(grammar.frames) for affix in frame.suffixes]
    starting, ending = _by_plain_spelling(prefixes), _by_plain_spelling(suffixes)
    stems: dict[tuple[int, str], int] = {}
    rows, spellings = [], []
    for number, word in enumerate(words):
        plain = word.translate(PLAIN)
        heads = [(cut, starting[plain[:cut]]) for cut in range(len(word) - 1) if plain[:cut] in starting]
        tails = [(cut, ending[plain[cut:]]) for cut in range(2, len(word) + 1) if plain[cut:] in ending]
        for first, head in heads:
            for last, tail in tails:
                for frame in (
                    sorted(head.keys() & tail.keys()) if 2 <= last - first <= MAX_STEM_LETTERS else ()
                ):
                    stem = stems.setdefault((grammar.frames[frame].kind, word[first:last]), len(stems))
                    for prefix in head[frame]:
                        for suffix in tail[frame]:
                            rows.append((number, prefix, stem, suffix))
                            spellings.append(
                                spelling_chance(word[:first], prefixes[prefix][1])
                                * spelling_chance(word[last:], suffixes[suffix][1])
                            )
    return Splits(list(stems), prefixes, suffixes, *np.array(rows).T.copy(), np.array(spellings))


def _by_plain_spelling(affixes: list[tuple[int, str]]) -> dict[str, dict[int, list[int]]]:
    found: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, (frame, affix) in enumerate(affixes):
        found[affix.translate(PLAIN)][frame].append(number)
    return found


def letters_of(keys: np.ndarray, length: int) -> np.ndarray:
    return keys[:, None] >> LETTER_BITS * np.arange(length) & LETTER_MASK


def derive_stems(stems: list[tuple[int, str]], grammar: Grammar) -> Derivations:
    keys = np.array([pack(letters) for _, letters in stems])
    groups = np.array([kind * (MAX_STEM_LETTERS + 1) + len(letters) for kind, letters in stems])
    radical_spelling = np.ones(LETTER_MASK + 1)
    radical_spelling[[code(letter) for letter in "اآةى"]] = MARK_LEFT_OUT, MARK_LEFT_OUT, 0, MARK_LEFT_OUT
    columns = []
    for number, pattern in enumerate(grammar.patterns):
        members = np.flatnonzero(groups == pattern.group)
        written = letters_of(keys[members], len(pattern.form))
        plain = PLAIN_CODES[written]
        spelling, root = np.ones(len(members)), np.zeros(len(members), np.int64)
        for place, letter in pattern.fixed:
            mismatch = np.where(written[:, place] == plain[:, place], MARK_LEFT_OUT, MARK_ADDED)
            spelling *= np.where(written[:, place] == code(letter), 1, mismatch)
            spelling *= plain[:, place] == PLAIN_CODES[code(letter)]
        for order, source in enumerate(pattern.radicals):
            if isinstance(source, str):
                root |= code(source) << LETTER_BITS * order
            else:
                root |= RADICAL_CODES[plain[:, source]] << LETTER_BITS * order
                spelling *= radical_spelling[written[:, source]]
        fits = (spelling > 0) & _can_be_root(root)
        columns.append((members[fits], root[fits], np.full(fits.sum(), number), spelling[fits]))
    stem, root, pattern_numbers, spelling = map(np.concatenate, zip(*columns, strict=True))
    roots, root_numbers = np.unique(root, return_inverse=True)
    return Derivations(roots, stem, root_numbers, pattern_numbers, spelling)


def _can_be_root(roots: np.ndarray) -> np.ndarray:
    """No root starts with one letter twice. A long vowel among four letters is a pattern's, not a root's."""
    first, second, third, fourth = letters_of(roots, MAX_RADICALS).T
    vowels = [code(letter) for letter in "ءوي"]
    weak_four = (fourth > 0) & (np.isin(third, vowels) | np.isin(fourth, vowels) | (second == code("ء")))
    return (first != second) & ~weak_four
