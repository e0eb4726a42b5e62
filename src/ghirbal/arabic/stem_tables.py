"""The stemmers' arrays: checked, since a model file may hold anything, and laid out for the kernels."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from ghirbal.arabic.hashing import SEED, mix
from ghirbal.arabic.stem_kernels import (
    IMPOSSIBLE,
    LETTER_BITS,
    LETTER_MASK,
    MAX_KINDS,
    MAX_RADICALS,
    MAX_STEM_LETTERS,
    Tables,
)
from ghirbal.arabic.words import WordIndex

CODES = LETTER_MASK + 1
PATTERN_GROUPS = MAX_KINDS * (MAX_STEM_LETTERS + 1)
MAX_AFFIXES = 4096
MAX_FRAMES = 64
MAX_PATTERNS = 4096

# Each array's type and shape. A named size is the same wherever it appears.
LAYOUT: dict[str, tuple[type, tuple[int | str, ...]]] = {
    "letter_codes": (np.uint8, (CODES,)),
    "radical_codes": (np.uint8, (CODES,)),
    "root_letters": (np.uint16, (CODES,)),
    "frame_kinds": (np.uint8, ("frames",)),
    "prefixes": (np.int64, ("prefixes",)),
    "prefix_costs": (np.uint8, ("prefixes", "frames")),
    "suffixes": (np.int64, ("suffixes",)),  # last letter first
    "suffix_costs": (np.uint8, ("suffixes", "frames")),
    "roots": (np.int32, ("roots",)),  # the first is NO_ROOT
    "root_shapes": (np.uint8, ("roots",)),
    "root_costs": (np.uint8, ("roots",)),
    "stem_steps": (np.int64, ("stems",)),  # differences of the sorted keys, which compress better
    "stem_roots": (np.uint16, ("stems",)),
    "stem_costs": (np.uint8, ("stems",)),
    "pattern_groups": (np.uint8, ("patterns",)),
    "pattern_masks": (np.int64, ("patterns",)),
    "pattern_keys": (np.int64, ("patterns",)),
    "pattern_radicals": (np.int8, ("patterns", MAX_RADICALS)),
    "pattern_costs": (np.uint8, ("shapes", "patterns")),
    "rootless_costs": (np.uint8, (MAX_KINDS, MAX_STEM_LETTERS + 1)),
    "light_prefixes": (np.uint16, ("light prefixes", "light width")),
    "light_suffixes": (np.uint16, ("light suffixes", "light width")),
}


@cache
def packaged_arrays() -> dict[str, np.ndarray]:
    """The root dictionary that scripts/build_roots.py made."""
    with (files("ghirbal") / "data" / "roots.npz").open("rb") as file:
        return dict(np.load(file))


def lay_out(arrays: Mapping[str, np.ndarray]) -> Tables:
    """Raises ValueError unless the kernels can use `arrays` safely."""
    _check_values(arrays, _check_shapes(arrays))
    roots = arrays["roots"].astype(np.int64)
    prefix_trie, prefix_costs = _trie(arrays["prefixes"], arrays["prefix_costs"])
    suffix_trie, suffix_costs = _trie(arrays["suffixes"], arrays["suffix_costs"])
    unchanged = {name: np.array(arrays[name], order="C") for name in Tables._fields if name in LAYOUT}
    return Tables(
        prefix_trie=prefix_trie,
        suffix_trie=suffix_trie,
        known_stems=_hash_table(
            np.cumsum(arrays["stem_steps"]), roots[arrays["stem_roots"]], arrays["stem_costs"]
        ),
        known_roots=_hash_table(roots[1:], arrays["root_shapes"][1:], arrays["root_costs"][1:]),
        pattern_starts=np.searchsorted(arrays["pattern_groups"], np.arange(PATTERN_GROUPS + 1)),
        **unchanged | {"prefix_costs": prefix_costs, "suffix_costs": suffix_costs},
    )


def _check_shapes(arrays: Mapping[str, np.ndarray]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for name, (dtype, shape) in LAYOUT.items():
        array = arrays.get(name)
        if array is None or array.dtype != dtype or array.ndim != len(shape) or array.size == 0:
            raise ValueError(f"the stemmer's {name} are missing or of the wrong type")
        for size, expected in zip(array.shape, shape, strict=True):
            if size != (sizes.setdefault(expected, size) if isinstance(expected, str) else expected):
                raise ValueError(f"the stemmer's {name} have the wrong shape")
    if (
        max(sizes["prefixes"], sizes["suffixes"]) > MAX_AFFIXES
        or sizes["frames"] > MAX_FRAMES
        or sizes["patterns"] > MAX_PATTERNS
        or sizes["light width"] < 3
    ):
        raise ValueError("the stemmer's tables have the wrong size")
    return sizes


def _check_values(arrays: Mapping[str, np.ndarray], sizes: dict[str, int]) -> None:
    ranges = {
        "letter_codes": (1, CODES),
        "radical_codes": (0, CODES),
        "frame_kinds": (0, MAX_KINDS),
        "prefixes": (0, CODES**MAX_STEM_LETTERS),
        "suffixes": (0, CODES**MAX_STEM_LETTERS),
        "roots": (0, CODES**MAX_RADICALS),
        "root_shapes": (0, sizes["shapes"]),
        "stem_roots": (0, sizes["roots"]),
        "pattern_groups": (0, PATTERN_GROUPS),
        "pattern_radicals": (-CODES, MAX_STEM_LETTERS),
    }
    for name, (lowest, past_highest) in ranges.items():
        if int(arrays[name].min()) < lowest or int(arrays[name].max()) >= past_highest:
            raise ValueError(f"the stemmer's {name} are out of range")
    for name in ("light_prefixes", "light_suffixes"):
        if int(arrays[name][:, 1].max()) > sizes["light width"] - 2:
            raise ValueError(f"the stemmer's {name} are out of range")


def _trie(affixes: np.ndarray, costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The way from node to node by letter, and each node's costs."""
    steps: dict[tuple[int, int], int] = {}
    ends = []
    for affix in affixes.tolist():
        node = 0
        while affix:
            node = steps.setdefault((node, affix & LETTER_MASK), len(steps) + 1)
            affix >>= LETTER_BITS
        ends.append(node)
    trie = np.zeros((len(steps) + 1, CODES), np.uint16)
    for step, node in steps.items():
        trie[step] = node
    node_costs = np.full((len(trie), costs.shape[1]), IMPOSSIBLE, np.uint8)
    node_costs[ends] = costs
    return trie, node_costs


def _hash_table(keys: np.ndarray, payloads: np.ndarray, costs: np.ndarray) -> tuple[np.ndarray, ...]:
    index = WordIndex(mix(SEED, keys))
    return index.slots, index.hashes, np.append(payloads.astype(np.int64) << 8 | costs, 0)
