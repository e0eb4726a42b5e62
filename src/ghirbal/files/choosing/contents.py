"""What a sample of a column's cells looks like."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/+TZeE-]*")
_NOT_WORDS = re.compile(r"<[^<>]*>|://\S+|[@&]\w+")
_WORD = re.compile(r"(?<!\w)[^\W\d_]\w*[^\W\d_]")
_ARABIC = re.compile("[ء-يﭐ-ﻼ]")


def is_number(cell: str | None) -> bool:
    """Say whether a cell is a number, an ID made of digits, or a date."""
    return _NUMBER_OR_DATE.fullmatch((cell or "").strip()) is not None or is_timestamp(cell or "")


def is_timestamp(cell: str) -> bool:
    if len(cell) > 50 or not re.search(r"\d:\d\d", cell):
        return False
    return sum(map(str.isdecimal, cell)) >= max(sum(map(str.isalpha, cell)), 8)


def as_boolean(cell: str) -> bool | None:
    """Whether a cell of a topic's own column says 1 or 0, however it is formatted; None if neither."""
    try:
        return {0.0: False, 1.0: True}.get(float(cell))
    except ValueError:
        return {"false": False, "true": True}.get(cell.lower())


def is_arabic(cell: str) -> bool:
    return _ARABIC.search(cell) is not None


@dataclass(frozen=True)
class Contents:
    cells: list[str]
    """Those that are not empty, trimmed."""
    rows: list[int]
    """Their places in the sample."""

    @classmethod
    def of(cls, cells: Iterable[str | None]) -> "Contents":
        filled = {row: cell.strip()[:500] for row, cell in enumerate(cells) if cell and not cell.isspace()}
        return cls(list(filled.values()), list(filled))

    @cached_property
    def words(self) -> float:
        """The mean number of words in a cell."""
        return sum(len(cell.split()) for cell in self.cells) / max(len(self.cells), 1)

    @cached_property
    def numeric(self) -> bool:
        return sum(map(is_number, self.cells)) > 0.8 * len(self.cells)

    @cached_property
    def arabic(self) -> bool:
        return sum(map(is_arabic, self.cells)) > 0.3 * len(self.cells)

    @cached_property
    def distinct(self) -> int:
        return len(set(self.cells))

    @property
    def repeats(self) -> bool:
        return self.distinct <= 0.7 * len(self.cells)

    @property
    def like_labels(self) -> bool:
        """Short values that repeat, or too few of them to tell."""
        too_few = len(self.cells) < 30 and not self.numeric and self.words <= 2
        return bool(self.cells) and self.words <= 4 and (self.repeats or too_few)

    @property
    def like_booleans(self) -> bool:
        """0s and 1s. A typo or two must not hide a topic's column: reading it names the cell."""
        marks = [as_boolean(cell) for cell in self.cells]
        return marks.count(None) < 0.2 * len(marks)

    @cached_property
    def _words_by_row(self) -> dict[int, set[str]]:
        """Words of natural language: not numbers, links, mentions or markup."""
        words = {cell: set(_WORD.findall(_NOT_WORDS.sub(" ", cell))) for cell in set(self.cells)}
        return {row: words[cell] for row, cell in zip(self.rows, self.cells, strict=True)}

    @cached_property
    def vocabulary(self) -> set[str]:
        return set().union(*self._words_by_row.values())

    @property
    def variety(self) -> int:
        return len(self.vocabulary)

    @cached_property
    def is_prose(self) -> bool:
        return self.words >= 2.5 and sum(map(len, self._words_by_row.values())) >= 2.5 * len(self.cells)

    def agrees_with(self, other: "Contents") -> bool:
        """Say whether two columns have much the same words wherever both are filled."""
        mine, theirs = self._words_by_row, other._words_by_row
        pairs = [(mine[row], theirs[row]) for row in mine.keys() & theirs.keys()]
        return sum(len(a & b) for a, b in pairs) >= 0.7 * sum(min(len(a), len(b)) for a, b in pairs)
