"""Refuse a workbook that would fill the memory, before its reader unpacks it."""

import re
import zipfile

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.files.notes import refusal
from ghirbal.files.table import BATCH_BYTES
from ghirbal.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES

# The reader spends about 80 bytes on each cell up to the farthest, filled or not.
_CELLS_IN_ANY_SHEET, _CELLS_FOR_EACH_FILLED = 4_000_000, 100
_CELL_WITH_VALUE = r'<(?:\w+:)?c [^>]*?\br="[A-Z]{1,3}\d+"(?:[^>]*[^>/])?>'
_SHARED_STRING_CELL = r"""\bt=["']s["'][^>]*>\s*<(?:\w+:)?v>\d+"""


def check_size(size: int, name: str) -> None:
    if size > MAX_WORKBOOK_BYTES:
        raise refusal("large_archive", file=name, limit=MAX_WORKBOOK_BYTES)


def is_workbook(archive: zipfile.ZipFile) -> bool:
    """Some programs on Windows name a zip's entries with backslashes."""
    return any(name.startswith(("xl/", "xl\\")) or name == "content.xml" for name in archive.namelist())


def check_archive(archive: zipfile.ZipFile, name: str) -> int:
    """The size in memory: the reader unpacks whole parts, and copies a shared text to each of its cells."""
    size = sum(part.file_size for part in archive.infolist())
    check_size(size, name)
    shared_sizes = _shared_string_sizes(archive)
    for part in archive.infolist():
        rows = columns = filled = 0
        with archive.open(part) as file:  # Fails if the part is larger than it says.
            while chunk := file.read(BATCH_BYTES):
                if "sheet" in part.filename:
                    xml = pl.Series([chunk.decode("latin-1")])
                    tags = xml.str.extract_all(_CELL_WITH_VALUE).item()
                    last_row, last_column = _farthest_cell(tags)
                    filled += len(tags)
                    rows, columns = max(rows, last_row), max(columns, last_column)
                    size += int(shared_sizes.take(_shared_strings_used(xml), mode="clip").sum())
                    check_size(size, name)
        limit = min(max(_CELLS_IN_ANY_SHEET, _CELLS_FOR_EACH_FILLED * filled), MAX_SHEET_CELLS)
        if rows * columns > limit:
            raise refusal("large_sheet", file=name, rows=rows, width=columns, limit=limit)
    return size


def _shared_string_sizes(archive: zipfile.ZipFile) -> NDArray[np.int64]:
    parts = (name for name in archive.namelist() if name.lower().endswith("sharedstrings.xml"))
    xml = b"".join(map(archive.read, parts))
    starts = np.fromiter((found.start() for found in re.finditer(rb"<(?:\w+:)?si[\s/>]", xml)), np.int64)
    return np.diff(starts, append=[len(xml), len(xml)])  # Ends with a 0, for a number past the last.


def _shared_strings_used(xml: pl.Series) -> NDArray[np.uint32]:
    numbers = xml.str.extract_all(_SHARED_STRING_CELL).item().str.split(">").list.last()
    return numbers.cast(pl.UInt32, strict=False).drop_nulls().to_numpy()


def _farthest_cell(tags: pl.Series) -> tuple[int, int]:
    places = tags.str.split('r="').list.get(1).str.split('"').list.first()
    rows = places.str.strip_chars_start("ABCDEFGHIJKLMNOPQRSTUVWXYZ").cast(pl.Int64, strict=False)
    letters = [re.sub("[^A-Z]", "", word) for word in places.str.strip_chars_end("0123456789").unique()]
    numbers = [
        sum((ord(letter) - 64) * 26**power for power, letter in enumerate(word[::-1])) for word in letters
    ]
    return int(rows.fill_null(0).to_numpy().max(initial=0)), max(numbers, default=0)
