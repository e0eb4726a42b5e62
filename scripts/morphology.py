"""The grammar in morphology.toml, spelt out into affixes and patterns."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from ghirbal.arabic.stem_kernels import BEFORE_FIRST_LETTER, KIND_SHIFT, LETTER_BITS, MAX_STEM_LETTERS
from ghirbal.arabic.stop_words import particles

RADICAL_SLOTS = "فعل"

# Learning sees the hamza on an alef, ة and ى, which tell much. The stemmer gets words without them.
SPELT = str.maketrans("إؤئ", "أءء")
PLAIN = str.maketrans("أإآةىؤئ", "اااهيءء")
AS_RADICAL = str.maketrans("ا", "ء")


@dataclass(frozen=True)
class Frame:
    kind: int
    prefixes: list[str]
    suffixes: list[str]


@dataclass(frozen=True)
class Pattern:
    kind: int
    form: str
    radicals: tuple[int | str, ...]  # a place in the stem, or a letter that the stem does not show

    @property
    def group(self) -> int:
        return self.kind * (MAX_STEM_LETTERS + 1) + len(self.form)

    @property
    def fixed(self) -> list[tuple[int, str]]:
        return [(place, letter) for place, letter in enumerate(self.form) if letter not in RADICAL_SLOTS]


@dataclass(frozen=True)
class Grammar:
    kinds: list[str]
    frames: list[Frame]
    patterns: list[Pattern]
    listed: dict[tuple[int, str], str]  # (kind, stem) -> its root, or "" for none
    weak_roots: list[str]


def read_grammar() -> Grammar:
    source = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    kinds = list(dict.fromkeys(frame["kind"] for frame in source["frame"]))
    frames = [
        Frame(kinds.index(frame["kind"]), *(_affixes(frame[side], source["slots"]) for side in _SIDES))
        for frame in source["frame"]
    ]
    patterns = dict.fromkeys(
        Pattern(kinds.index(kind), form, _radicals(form, root))
        for kind, roots, form in _entries(source["patterns"])
        for root in roots.split()
    )
    listed = {(kinds.index(kind), stem): root for kind, root, stem in _entries(source["irregular"])}
    for name in source["foreign"]["nouns"].translate(SPELT).split():
        listed[kinds.index("noun"), name] = ""
    for particle in particles():
        listed[kinds.index("particle"), particle.translate(SPELT)] = ""
    return Grammar(
        kinds,
        frames,
        sorted(patterns, key=lambda pattern: pattern.group),
        listed,
        source["weak"]["roots"].split(),
    )


def code(letter: str) -> int:
    return ord(letter) - BEFORE_FIRST_LETTER


def pack(letters: str, kind: int = 0) -> int:
    """The key of a stem, root or affix."""
    return (
        sum(code(letter) << LETTER_BITS * place for place, letter in enumerate(letters)) | kind << KIND_SHIFT
    )


_SIDES = ("prefixes", "suffixes")


def _affixes(rows: list[list[str]], named_slots: dict[str, str]) -> list[str]:
    choices = (product(*(named_slots.get(slot, slot).split() for slot in row)) for row in rows)
    return sorted({"".join(parts).replace("-", "") for row in choices for parts in row})


def _entries(tables: dict[str, dict[str, str]]) -> Iterator[tuple[str, str, str]]:
    for kind, table in tables.items():
        for key, stems in table.items():
            for stem in stems.translate(SPELT).split():
                yield kind, key, stem


def _radicals(form: str, root: str) -> tuple[int | str, ...]:
    places = [form.index(letter) if letter in RADICAL_SLOTS else letter for letter in root[:3]]
    return (*places, form.rindex("ل")) if len(root) == 4 else tuple(places)
