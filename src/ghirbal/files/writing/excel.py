"""Write a right-to-left Excel sheet whose strings are never formulas, links or numbers."""

import io
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, BinaryIO

import polars as pl
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from ghirbal.files.cells import as_text
from ghirbal.files.notes import refusal

EXCEL_ROWS = 1_048_576
EXCEL_CELL_LENGTH = 32_767
_EXACT_DIGITS = 15
_WIDEST = 80
_MAX_CELLS_IN_MEMORY = 2_000_000
_CELLS_AT_ONCE = 100_000


def write_excel(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    table = _gather(frames)
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory(prefix="ghirbal-", ignore_cleanup_errors=True) as scratch:
        # What is bound for memory, as the page's downloads are, stays off the disk for as long as it fits.
        off_disk = isinstance(file, io.BytesIO) and len(table) * table.width <= _MAX_CELLS_IN_MEMORY
        mode = "in_memory" if off_disk else "constant_memory"
        book = xlsxwriter.Workbook(packed, {mode: True, "tmpdir": scratch, "use_zip64": True})
        writers = _lay_out(book, table)
        for row, cells in enumerate(table.iter_rows(buffer_size=_CELLS_AT_ONCE // table.width + 1), 1):
            for place, cell in enumerate(cells):
                if cell is not None:
                    writers[place](row, place, cell)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError that it wraps.
    file.write(packed.getbuffer())


def _gather(frames: Iterator[pl.DataFrame]) -> pl.DataFrame:
    """Take all rows first: a column has one type, and its last cell may decide which."""
    gathered, rows = [], 1
    for frame in frames:
        gathered.append(frame)
        if (rows := rows + len(frame)) > EXCEL_ROWS:
            raise refusal("excel_rows", limit=EXCEL_ROWS - 1)
    table = pl.DataFrame({column.name: _as_excel_holds_it(column) for column in pl.concat(gathered)})
    for column in table.select(pl.col(pl.String)):
        # Excel counts in UTF-16, where an emoji is two.
        lengths = column.str.len_chars() + column.str.count_matches("[\U00010000-\U0010ffff]")
        if (too_long := lengths > EXCEL_CELL_LENGTH).any():
            row = too_long.arg_true()[0] + 1
            raise refusal("excel_cell", row=row, column=column.name, limit=EXCEL_CELL_LENGTH)
    return table


def _as_excel_holds_it(column: pl.Series) -> pl.Series:
    """What Excel would round or cannot hold becomes text."""
    dtype = column.dtype
    if dtype.is_integer():
        exact = (column.cast(pl.Float64).abs() < 10.0**_EXACT_DIGITS).all()
    elif dtype.is_float():
        exact = (column.is_finite() & (column.abs() < 10.0**_EXACT_DIGITS)).all()
    elif dtype in (pl.Date, pl.Datetime) and not getattr(dtype, "time_zone", None):
        exact = column.dt.year().is_between(1901, 9999).all()
    else:
        exact = dtype == pl.Boolean
    return column if exact else as_text(column)


def _lay_out(book: Any, table: pl.DataFrame) -> list[Callable[..., object]]:
    """Add the sheet with its header, and give the function that writes each column's cells."""
    sheet = book.add_worksheet()
    sheet.right_to_left()
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.width - 1)

    def write_text(row: int, place: int, text: str, *style: Any) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter takes such a string for its own XML, but escapes the pieces of a rich one.
            sheet.write_rich_string(row, place, text[0], text[1], text[2:], *style)
        else:
            sheet.write_string(row, place, text, *style)

    header = book.add_format({"bold": True, "bottom": 1, "num_format": "@"})
    style = cache(
        lambda shape, wrap: book.add_format({"num_format": shape, "text_wrap": wrap, "valign": "top"})
    )
    for place, column in enumerate(table):
        usual_length = as_text(column.head(1000)).str.len_chars().quantile(0.95) or 0
        width = min(max(usual_length, len(column.name) + 2, 8) + 2, _WIDEST)
        sheet.set_column(place, place, width, style(_number_format(column), width == _WIDEST))
        write_text(0, place, column.name, header)
    return [write_text if column.dtype == pl.String else sheet.write for column in table]


def _number_format(column: pl.Series) -> str:
    # The text format keeps a cell from becoming a formula or a number when it is edited.
    shapes = {pl.String: "@", pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss"}
    return "0" if column.dtype.is_integer() else shapes.get(column.dtype.base_type(), "General")
