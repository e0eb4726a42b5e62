"""The normaliser's table: what each Unicode character is, and what it folds to."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

# Kinds of character. A word is a run of one of the first two, one emoji, or two halves of a flag.
ARABIC, ALPHANUMERIC, EMOJI, FLAG_HALF, SEPARATOR, MARK, HAMZA_MARK, TATWEEL, LIGATURE = range(9)

KIND_BITS = 8
KIND_MASK = 2**KIND_BITS - 1
CODE_POINTS = 0x110000
LONGEST_LIGATURE = 20
MARKUP_SIGNS = "@&<\\"
# Latin, Arabic and common punctuation all come before this.
COMMON_CODE_POINTS = 0x2100


@dataclass(frozen=True, eq=False)
class Alphabet:
    """One entry per code point: its kind in the low bits and a number above them.

    For a ligature that number is a place in `ligatures`, where its letters stand before a zero.
    For other kinds it is the distance to the character that it folds to.
    """

    entries: NDArray[np.int32]
    ligatures: NDArray[np.int32]
    skips_html: bool = False
    """Whether tags and numeric entities are markup. Models of format 1 read words in them."""

    @cached_property
    def plain(self) -> NDArray[np.int32]:
        """What the common characters do in Arabic text, and in a second row inside a Latin word.

        An entry is the letter that goes on with the word, 0 for a mere separator, or -1 for anything else.
        """
        entries = self.entries[: COMMON_CODE_POINTS + 1]
        kinds, letters = entries & KIND_MASK, np.arange(len(entries), dtype=np.int32) + (entries >> KIND_BITS)
        plain = np.where(kinds == np.array([[ARABIC], [ALPHANUMERIC]]), letters, -1)
        plain[ARABIC, kinds == SEPARATOR] = 0
        plain[:, [*map(ord, MARKUP_SIGNS), COMMON_CODE_POINTS]] = -1
        return plain

    def arrays(self) -> dict[str, NDArray]:
        """The table as runs of equal entries, which is some thousand times shorter."""
        starts = np.flatnonzero(np.diff(self.entries, prepend=~self.entries[0]))
        lengths = np.diff(starts, append=CODE_POINTS).astype(np.int32)
        table = {"entries": self.entries[starts], "lengths": lengths, "ligatures": self.ligatures}
        return table | {"skips_html": np.array([self.skips_html])}

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray]) -> "Alphabet":
        """Rebuild a table, refusing any that could lead the scanner outside its arrays."""
        entries, lengths, ligatures = (
            np.array(arrays[name], np.int32).ravel() for name in ("entries", "lengths", "ligatures")
        )
        if len(entries) != len(lengths) or lengths.min() < 1 or lengths.sum(dtype=np.int64) != CODE_POINTS:
            raise ValueError("the alphabet does not cover Unicode")
        kinds, numbers = entries & KIND_MASK, entries >> KIND_BITS
        ends = np.cumsum(lengths)
        folds, places = kinds != LIGATURE, numbers[kinds == LIGATURE]
        table = np.repeat(entries, lengths)
        if (
            kinds.max() > LIGATURE
            or ((ends - lengths + numbers)[folds] < 0).any()
            or ((ends + numbers)[folds] > CODE_POINTS).any()
            or ((places < 1) | (places >= len(ligatures) - 1)).any()
            or ((ligatures < 0) | (ligatures >= CODE_POINTS)).any()
            or (ligatures[places] == 0).any()
            or ligatures[0] != 0
            or ligatures[-1] != 0
            or (np.diff(np.flatnonzero(ligatures == 0)) > LONGEST_LIGATURE + 1).any()
            or (table[ligatures] & KIND_MASK == LIGATURE).any()
            or table[ord(" ")] != SEPARATOR
        ):
            raise ValueError("the alphabet points outside itself")
        return cls(table, ligatures, "skips_html" in arrays and bool(arrays["skips_html"].item()))


@cache
def default_alphabet() -> Alphabet:
    """The table that `scripts/build_alphabet.py` derives from Unicode's own data."""
    with (files("ghirbal") / "data" / "alphabet.npz").open("rb") as file:
        return replace(Alphabet.from_arrays(dict(np.load(file))), skips_html=True)
