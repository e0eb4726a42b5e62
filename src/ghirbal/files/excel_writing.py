"""Write a right-to-left Excel sheet whose strings are never formulas, links or numbers."""

import io
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, BinaryIO

import polars as pl
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from ghirbal.errors import LimitError
from ghirbal.files.cells import as_text

EXCEL_ROWS = 1_048_576
EXCEL_CELL_LENGTH = 32_767
_EXACT_DIGITS = 15
_WIDEST = 80
_ADVICE = "Write .csv, .jsonl or .parquet instead."


def write_excel(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    table = _gather(frames)
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = book.add_worksheet()
        sheet.right_to_left()
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), table.width - 1)
        writers = [_lay_out(book, sheet, place, column) for place, column in enumerate(table)]
        bold = book.add_format({"bold": True, "bottom": 1})
        for place, name in enumerate(table.columns):
            _write_string(sheet, 0, place, name, bold)
        for row, cells in enumerate(table.iter_rows(), 1):
            for place, cell in enumerate(cells):
                if cell is not None:
                    writers[place](row, place, cell)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError inside, such as a full disk.
    file.write(packed.getbuffer())


def _gather(frames: Iterator[pl.DataFrame]) -> pl.DataFrame:
    """Take all rows first, so that too many are refused before the slow part."""
    gathered, rows = [], 1
    for frame in frames:
        gathered.append(frame)
        if (rows := rows + len(frame)) > EXCEL_ROWS:
            raise LimitError(f"There are more rows than the {EXCEL_ROWS - 1:,} that Excel holds. {_ADVICE}")
    table = pl.DataFrame({column.name: _as_excel_holds_it(column) for column in pl.concat(gathered)})
    for column in table.select(pl.col(pl.String)):
        if (too_long := column.str.len_chars() > EXCEL_CELL_LENGTH).any():
            raise LimitError(
                f'Row {too_long.arg_true()[0] + 1:,} of "{column.name}" is longer than the '
                f"{EXCEL_CELL_LENGTH:,} characters that an Excel cell holds. {_ADVICE}"
            )
    return table


def _as_excel_holds_it(column: pl.Series) -> pl.Series:
    """What Excel would round or cannot hold becomes text."""
    dtype = column.dtype
    if dtype.is_integer():
        exact = (column.cast(pl.Float64).abs() < 10.0**_EXACT_DIGITS).all()
    elif dtype.is_float():
        exact = column.is_finite().all()
    elif dtype in (pl.Date, pl.Datetime) and not getattr(dtype, "time_zone", None):
        exact = column.dt.year().is_between(1901, 9999).all()
    else:
        exact = dtype == pl.Boolean
    return column if exact else as_text(column)


def _lay_out(book: Any, sheet: Any, place: int, column: pl.Series) -> Callable[[int, int, Any], object]:
    """Set a column's width and format, and give the function that writes its cells."""
    lengths = as_text(column.head(1000)).str.len_chars()
    width = min(max(lengths.quantile(0.95) or 0, len(column.name) + 2, 8) + 2, _WIDEST)
    style: dict[str, Any] = {"valign": "top"}
    if column.dtype == pl.String:
        # The text format keeps a cell from becoming a formula or a number when it is edited.
        style |= {"num_format": "@", "text_wrap": width == _WIDEST, "reading_order": 2 * (width == _WIDEST)}
        write = partial(_write_string, sheet)
    elif column.dtype.is_temporal():
        style["num_format"] = "yyyy-mm-dd" if column.dtype == pl.Date else "yyyy-mm-dd hh:mm:ss"
        write = sheet.write_datetime
    else:
        style["num_format"] = "0" if column.dtype.is_integer() else "General"
        write = sheet.write_boolean if column.dtype == pl.Boolean else sheet.write_number
    sheet.set_column(place, place, width, book.add_format(style))
    return write


def _write_string(sheet: Any, row: int, place: int, text: str, *style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy this into the file as XML; in pieces, it is escaped.
        sheet.write_rich_string(row, place, text[:1], text[1:2], text[2:], *style)
    else:
        sheet.write_string(row, place, text, *style)
