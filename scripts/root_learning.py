"""Learns roots, stems and affixes from a word list, by expectation maximisation on two levels.

A word is a prefix, a stem and a suffix; a stem is a root in a pattern, or has no root. No word counts as
evidence for its own stem, and no stem for its own root, so only what recurs is learnt.
"""

from dataclasses import dataclass

import numpy as np
from morphology import PLAIN, Grammar, code, pack
from readings import Derivations, Splits, letters_of

from ghirbal.arabic.stem_kernels import LETTER_MASK, MAX_KINDS, MAX_RADICALS, MAX_STEM_LETTERS

ROUNDS = 9
ROUNDS_WITHOUT_STEM_COUNTS = 4
NEW_STEM_SHARE = 0.05
NEW_ROOT_WEIGHT = 100.0
ROOTLESS_SHARE = 0.1
LISTED_CHANCE = 1e-4
LETTER_CHANCE = 1 / 20
FOUR_RADICALS_TRUST = 0.15
UNLISTED_WEAK_TRUST = 0.02
PLAUSIBILITY_POWER = 0.6
SHAPES = 4 * 4 * 5 + 1


@dataclass
class Learnt:
    prefix_chances: np.ndarray
    suffix_chances: np.ndarray
    stem_counts: np.ndarray
    stem_chances: np.ndarray
    stem_roots: np.ndarray
    root_counts: np.ndarray
    pattern_chances: np.ndarray  # [shape, pattern]
    rootless_chances: np.ndarray  # [kind, length]


def shapes_of(roots: np.ndarray) -> np.ndarray:
    """Roots of one shape take the same patterns. It says which radicals are weak, a hamza or doubled."""
    letters = letters_of(roots, MAX_RADICALS)
    sorts = np.zeros(LETTER_MASK + 1, np.int64)
    sorts[[code(letter) for letter in "ءوي"]] = 1, 2, 3
    first, second, third, _ = sorts[letters].T
    third = np.where(letters[:, 1] == letters[:, 2], 4, third)
    return np.where(letters[:, 3] > 0, SHAPES - 1, (first * 4 + second) * 5 + third)


def _shares(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each value as a share of its group's sum."""
    return values / (np.bincount(groups, values)[groups] + 1e-300)


def learn(weights: np.ndarray, splits: Splits, derived: Derivations, grammar: Grammar) -> Learnt:
    n_stems, n_patterns = len(splits.stems), len(grammar.patterns)
    kinds = np.array([kind for kind, _ in splits.stems])
    lengths = np.array([len(letters) for _, letters in splits.stems])
    listed_roots = _listed_roots(splits.stems, grammar)
    listed = listed_roots >= 0
    shapes = shapes_of(derived.roots)
    cells = shapes[derived.root] * n_patterns + derived.pattern
    prefix_frames = np.array([frame for frame, _ in splits.prefixes])
    suffix_frames = np.array([frame for frame, _ in splits.suffixes])
    frame_kinds = np.array([frame.kind for frame in grammar.frames])
    _, word_stems = np.unique(splits.word * n_stems + splits.stem, return_inverse=True)
    _, stem_roots = np.unique(derived.stem * len(derived.roots) + derived.root, return_inverse=True)

    rootless_chances = _rootless_chances(grammar)
    rootless = np.where(listed, LISTED_CHANCE, rootless_chances[kinds, lengths])
    new_root = np.where(shapes == SHAPES - 1, 0.1 / 28**4, 1 / 28**3)[derived.root]
    trust = _trust(derived.roots, grammar)[derived.root]
    root_chances = new_root
    pattern_chances = np.full((SHAPES, n_patterns), 1 / 100)
    prefix_chances = _shares(
        np.array([0.3 ** len(affix) for _, affix in splits.prefixes]), frame_kinds[prefix_frames]
    )
    suffix_chances = _shares(np.array([0.3 ** len(affix) for _, affix in splits.suffixes]), suffix_frames)
    from_other_words = np.zeros(len(splits.word))

    for round_number in range(ROUNDS):
        # Share each word among its splits.
        derivation = (
            trust * root_chances * pattern_chances.flat[cells] * derived.spelling * ~listed[derived.stem]
        )
        as_new = np.bincount(derived.stem, derivation, n_stems) + rootless
        split = as_new[splits.stem] * NEW_STEM_SHARE + from_other_words * _plausibility(as_new)[splits.stem]
        split *= prefix_chances[splits.prefix] * suffix_chances[splits.suffix] * splits.spelling
        belief = _shares(split, splits.word)
        counts = belief * weights[splits.word]

        # Count affixes and stems.
        prefix_counts = np.bincount(splits.prefix, counts, len(prefix_frames))
        suffix_counts = np.bincount(splits.suffix, counts, len(suffix_frames))
        prefix_chances = _shares(prefix_counts + 1, frame_kinds[prefix_frames])
        suffix_chances = _shares(suffix_counts + 1, suffix_frames)
        stem_counts = np.bincount(splits.stem, counts, n_stems)
        if round_number >= ROUNDS_WITHOUT_STEM_COUNTS:
            others = stem_counts[splits.stem] - np.bincount(word_stems, counts)[word_stems]
            from_other_words = _discounted(others) / weights.sum()

        # Share each stem among its derivations, and count roots and patterns.
        uses = derivation / (as_new[derived.stem] + 1e-300) * np.log1p(stem_counts)[derived.stem]
        root_counts = np.bincount(derived.root, uses)
        others = root_counts[derived.root] - np.bincount(stem_roots, uses)[stem_roots]
        root_chances = (_discounted(others) + NEW_ROOT_WEIGHT * new_root) / uses.sum()
        pattern_counts = np.bincount(cells, uses, SHAPES * n_patterns).reshape(SHAPES, n_patterns) + 0.01
        pattern_chances = pattern_counts / (pattern_counts.sum(axis=1, keepdims=True) + 20)

    by_root = np.bincount(stem_roots, derivation)[stem_roots]
    winners = np.argsort(by_root, kind="stable")
    winners = winners[by_root[winners] > rootless[derived.stem[winners]]]
    best_roots = np.maximum(listed_roots, 0)
    best_roots[derived.stem[winners]] = derived.roots[derived.root[winners]]
    stem_chances = _discounted(stem_counts) / weights.sum() * _plausibility(as_new) + as_new * NEW_STEM_SHARE
    return Learnt(
        prefix_chances,
        suffix_chances,
        stem_counts,
        stem_chances,
        best_roots,
        root_counts,
        pattern_chances,
        rootless_chances,
    )


def _trust(roots: np.ndarray, grammar: Grammar) -> np.ndarray:
    """Four letters, or a weak root, can explain nearly any stem, so they start behind."""
    _, second, third, fourth = letters_of(roots, MAX_RADICALS).T
    weak = np.isin([second, third], [code("و"), code("ي")]).any(axis=0)
    unlisted = weak & ~np.isin(roots, [pack(root) for root in grammar.weak_roots])
    return np.select([fourth > 0, unlisted], [FOUR_RADICALS_TRUST, UNLISTED_WEAK_TRUST], 1.0)


def _plausibility(as_new: np.ndarray) -> np.ndarray:
    """Without this, a common word and its form with و vouch for each other as one stem, affixes and all."""
    return np.minimum(as_new / 1e-4, 1) ** PLAUSIBILITY_POWER


def _discounted(counts: np.ndarray) -> np.ndarray:
    """Shrinks counts below 1 towards nothing, so that many faint guesses do not add up to a fact."""
    return counts**2 / (np.abs(counts) + 1)


def _listed_roots(stems: list[tuple[int, str]], grammar: Grammar) -> np.ndarray:
    """Each stem's root where the grammar gives it, or -1."""
    roots = {(kind, stem.translate(PLAIN)): pack(root) for (kind, stem), root in grammar.listed.items()}
    return np.array([roots.get((kind, stem.translate(PLAIN)), -1) for kind, stem in stems])


def _rootless_chances(grammar: Grammar) -> np.ndarray:
    """Only nouns can be names or loans."""
    chances = np.zeros((MAX_KINDS, MAX_STEM_LETTERS + 1))
    lengths = np.arange(3, MAX_STEM_LETTERS + 1)
    for kind, share in (("noun", 1), ("feminine", 0.05)):
        chances[grammar.kinds.index(kind), lengths] = (
            ROOTLESS_SHARE * share * LETTER_CHANCE**lengths / len(lengths)
        )
    return chances
