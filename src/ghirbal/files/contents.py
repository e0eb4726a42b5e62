"""What a sample of a column's cells looks like."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/+TZeE-]*")
_ARABIC = re.compile("[ء-يﭐ-ﻼ]")


def is_number(cell: str | None) -> bool:
    """Say whether a cell is a number, an ID made of digits, or a date."""
    return _NUMBER_OR_DATE.fullmatch((cell or "").strip()) is not None


def is_arabic(cell: str) -> bool:
    return _ARABIC.search(cell) is not None


@dataclass(frozen=True)
class Contents:
    cells: list[str]
    """Those that are not empty, trimmed."""

    @classmethod
    def of(cls, cells: Iterable[str | None]) -> "Contents":
        return cls([cell.strip()[:500] for cell in cells if cell and not cell.isspace()])

    @property
    def words(self) -> float:
        """The mean number of words in a cell."""
        return sum(len(cell.split()) for cell in self.cells) / max(len(self.cells), 1)

    @property
    def numeric(self) -> bool:
        return sum(map(is_number, self.cells)) > 0.8 * len(self.cells)

    @property
    def arabic(self) -> bool:
        return sum(map(is_arabic, self.cells)) > 0.3 * len(self.cells)

    @property
    def repeats(self) -> bool:
        return len(set(self.cells)) <= 0.7 * len(self.cells)

    @property
    def like_labels(self) -> bool:
        """Short values that repeat, or too few of them to tell."""
        too_few = len(self.cells) < 30 and not self.numeric and self.words <= 2
        return bool(self.cells) and self.words <= 4 and (self.repeats or too_few)


def likeliest_texts(columns: dict[str, Contents]) -> list[str]:
    """The columns that could hold the texts: Arabic before other scripts, and much wordier than the rest."""
    written = {name: column for name, column in columns.items() if column.cells and not column.numeric}
    written = {name: column for name, column in written.items() if column.arabic} or written
    most = max((column.words for column in written.values()), default=0)
    wordy = [name for name, column in written.items() if column.words >= min(0.6 * most, 4)]
    unlike_labels = [name for name in wordy if not written[name].like_labels]
    return unlike_labels or [name for name in wordy if not written[name].repeats] or wordy
