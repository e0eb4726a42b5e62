"""Build src/ghirbal/data/roots.npz from morphology.toml and the Arabic word list of `wordfreq`.

pip install -e ".[data]" && python scripts/build_roots.py
"""

import re
from pathlib import Path

import numpy as np
import root_learning
import wordfreq
from morphology import PLAIN, SPELT, Grammar, code, pack, read_grammar
from readings import PLAIN_CODES, RADICAL_CODES, Derivations, Splits, derive_stems, split_words
from root_learning import Learnt

from ghirbal.arabic import stem_kernels
from ghirbal.arabic.stem_kernels import IMPOSSIBLE, LETTER_BITS, LETTER_MASK, MAX_RADICALS
from ghirbal.arabic.stem_tables import LAYOUT

OUTPUT = Path(__file__).parents[1] / "src/ghirbal/data/roots.npz"
WORDS = 200_000
FREQUENCY_POWER = 0.4
MIN_STEM_COUNT = 1.0
MIN_ROOT_COUNT = 3.0
COST_STEPS_PER_NAT = 5

# Light10's affixes (Larkey, Ballesteros and Connell), each with the letters that must remain.
LIGHT_PREFIXES = {
    "وبال": 2,
    "وكال": 2,
    "وفال": 2,
    "ولل": 2,
    "وال": 2,
    "بال": 2,
    "كال": 2,
    "فال": 2,
    "لل": 2,
    "ال": 2,
    "و": 3,
}
LIGHT_SUFFIXES = dict.fromkeys(["ها", "ان", "ات", "ون", "ين", "يه", "ه", "ي"], 2)


def common_words() -> tuple[list[str], np.ndarray]:
    """The commonest words, each in its commonest careful spelling, and the weight of each."""
    spellings: dict[str, dict[str, float]] = {}
    for word, frequency in wordfreq.get_frequency_dict("ar", "large").items():
        if re.fullmatch("[ء-غف-ي]{2,}", word) and not re.search(r"(.)\1\1", word):
            spellings.setdefault(word.translate(PLAIN), {})[word] = frequency
    commonest = sorted(spellings.values(), key=lambda forms: -sum(forms.values()))[:WORDS]
    words = [
        max(forms, key=lambda form: forms[form] * 3 ** len(re.findall("[أإآة]", form))) for forms in commonest
    ]
    frequencies = np.array([sum(forms.values()) for forms in commonest])
    return [word.translate(SPELT) for word in words], (frequencies / frequencies.min()) ** FREQUENCY_POWER


def costs(chances: np.ndarray) -> np.ndarray:
    return np.clip(np.rint(-COST_STEPS_PER_NAT * np.log(chances + 1e-300)), 1, IMPOSSIBLE)


def letter_arrays() -> dict[str, np.ndarray]:
    root_letters = stem_kernels.BEFORE_FIRST_LETTER + np.arange(LETTER_MASK + 1)
    root_letters[code("ء")] = ord("أ")
    return {
        "letter_codes": np.where(PLAIN_CODES == 0, LETTER_MASK, PLAIN_CODES),
        "radical_codes": RADICAL_CODES,
        "root_letters": root_letters,
        "light_prefixes": light_rows(LIGHT_PREFIXES),
        "light_suffixes": light_rows(LIGHT_SUFFIXES),
    }


def light_rows(affixes: dict[str, int]) -> np.ndarray:
    return np.array(
        [[remain, len(affix), *map(ord, affix.ljust(4, "\0"))] for affix, remain in affixes.items()]
    )


def affix_arrays(side: str, affixes: list[tuple[int, str]], chances: np.ndarray) -> dict[str, np.ndarray]:
    step = 1 if side == "prefix" else -1
    keys, rows = np.unique(
        [pack(affix.translate(PLAIN)[::step]) for _, affix in affixes], return_inverse=True
    )
    frames = np.array([frame for frame, _ in affixes])
    table = np.zeros((len(keys), frames.max() + 1))
    np.add.at(table, (rows, frames), chances)
    return {f"{side}es": keys, f"{side}_costs": costs(table)}


def pattern_arrays(grammar: Grammar, learnt: Learnt) -> dict[str, np.ndarray]:
    masks, keys, radicals = [], [], []
    for pattern in grammar.patterns:
        masks.append(sum(LETTER_MASK << LETTER_BITS * place for place, _ in pattern.fixed))
        keys.append(pack(pattern.form.translate(PLAIN)) & masks[-1])
        sources = [~code(source) if isinstance(source, str) else source for source in pattern.radicals]
        radicals.append([*sources, ~0][:MAX_RADICALS])
    return {
        "frame_kinds": np.array([frame.kind for frame in grammar.frames]),
        "pattern_groups": np.array([pattern.group for pattern in grammar.patterns]),
        "pattern_masks": np.array(masks),
        "pattern_keys": np.array(keys),
        "pattern_radicals": np.array(radicals),
        "pattern_costs": costs(learnt.pattern_chances),
        "rootless_costs": costs(learnt.rootless_chances * root_learning.NEW_STEM_SHARE),
    }


def dictionary_arrays(splits: Splits, derived: Derivations, learnt: Learnt) -> dict[str, np.ndarray]:
    """The stems and roots worth keeping. Of stems that normalise alike, the likeliest gives the root."""
    kept = np.flatnonzero(learnt.stem_counts >= MIN_STEM_COUNT)
    kept = kept[np.argsort(-learnt.stem_chances[kept], kind="stable")]
    plain_keys = [pack(splits.stems[stem][1].translate(PLAIN), splits.stems[stem][0]) for stem in kept]
    keys, likeliest, merged = np.unique(plain_keys, return_index=True, return_inverse=True)
    stem_roots = learnt.stem_roots[kept[likeliest]]

    roots = np.union1d(
        derived.roots[learnt.root_counts >= MIN_ROOT_COUNT], [stem_kernels.NO_ROOT, *stem_roots]
    )
    root_counts = dict(zip(derived.roots.tolist(), learnt.root_counts, strict=True))
    root_chances = np.array([root_counts.get(root, 0) for root in roots.tolist()]) / learnt.root_counts.sum()
    return {
        "roots": roots,
        "root_shapes": root_learning.shapes_of(roots),
        "root_costs": costs(root_chances * root_learning.NEW_STEM_SHARE),
        "stem_steps": np.diff(keys, prepend=0),
        "stem_roots": np.searchsorted(roots, stem_roots),
        "stem_costs": costs(np.bincount(merged, learnt.stem_chances[kept])),
    }


def all_arrays(
    grammar: Grammar, splits: Splits, derived: Derivations, learnt: Learnt
) -> dict[str, np.ndarray]:
    arrays = (
        letter_arrays()
        | affix_arrays("prefix", splits.prefixes, learnt.prefix_chances)
        | affix_arrays("suffix", splits.suffixes, learnt.suffix_chances)
        | pattern_arrays(grammar, learnt)
        | dictionary_arrays(splits, derived, learnt)
    )
    return {name: arrays[name].astype(dtype) for name, (dtype, _) in LAYOUT.items()}


def main() -> None:
    grammar = read_grammar()
    words, weights = common_words()
    splits = split_words(words, grammar)
    derived = derive_stems(splits.stems, grammar)
    arrays = all_arrays(grammar, splits, derived, root_learning.learn(weights, splits, derived, grammar))
    np.savez_compressed(OUTPUT, **arrays)
    print(f"{len(arrays['roots']) - 1:,} roots and {len(arrays['stem_roots']):,} stems in {OUTPUT}")


if __name__ == "__main__":
    main()
