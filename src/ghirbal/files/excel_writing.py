"""Write a right-to-left Excel sheet whose strings are never formulas, links or numbers.

XlsxWriter makes the workbook, its styles and its header. Polars then spells out the rows a column at a time,
which is several times as fast as a call for each cell.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from typing import BinaryIO

import polars as pl
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_range

from ghirbal.errors import LimitError
from ghirbal.files.cells import as_text

EXCEL_ROWS = 1_048_576
EXCEL_CELL_LENGTH = 32_767
_EXACT_DIGITS = 15
_UNIX_EPOCH_DAY = 25_569
_WIDEST = 80
_ROWS_AT_ONCE = 10_000
_ADVICE = "Write .csv, .jsonl or .parquet instead."
_SHEET = "xl/worksheets/sheet1.xml"
_ESCAPES = {chr(code): f"_x{code:04X}_" for code in [*range(32), 0xFFFE, 0xFFFF] if chr(code) not in "\t\n"}
_ESCAPES |= {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}


def write_excel(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    table = _gather(frames)
    empty_book, header_style, styles = _lay_out(table)
    header = pl.DataFrame([table.columns], orient="row")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name in empty_book.namelist():
            if name != _SHEET:
                book.writestr(name, empty_book.read(name))
        before, after = re.split("<sheetData>.*</sheetData>", empty_book.read(_SHEET).decode())
        size = f'<dimension ref="{xl_range(0, 0, len(table), table.width - 1)}"/>'
        # Some readers of small workbooks do not expect the zip format's large-file fields.
        large = 6 * table.estimated_size() + 100 * len(table) * table.width > zipfile.ZIP64_LIMIT
        with book.open(_SHEET, "w", force_zip64=large) as sheet:
            sheet.write((re.sub("<dimension [^>]*>", size, before) + "<sheetData>").encode())
            sheet.write(_rows(header, 1, [header_style] * table.width))
            for start in range(0, len(table), _ROWS_AT_ONCE):
                sheet.write(_rows(table.slice(start, _ROWS_AT_ONCE), start + 2, styles))
            sheet.write(f"</sheetData>{after}".encode())
    file.write(packed.getbuffer())


def _gather(frames: Iterator[pl.DataFrame]) -> pl.DataFrame:
    """Take all rows first: a column has one type, and its last cell may decide which."""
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
        exact = (column.is_finite() & (column.abs() < 10.0**_EXACT_DIGITS)).all()
    elif dtype in (pl.Date, pl.Datetime) and not getattr(dtype, "time_zone", None):
        exact = column.dt.year().is_between(1901, 9999).all()
    else:
        exact = dtype == pl.Boolean
    return column if exact else as_text(column)


def _lay_out(table: pl.DataFrame) -> tuple[zipfile.ZipFile, int, list[int]]:
    """A workbook with no cells, and the numbers of its header's and its columns' styles."""
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.right_to_left()
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), table.width - 1)
        header = book.add_format({"bold": True, "bottom": 1, "num_format": "@"})
        sheet.set_row(0, None, header)  # A style gets its number by being used.
        # Only the first of several equal formats would get a number.
        add_format = cache(
            lambda shape, wrap: book.add_format({"num_format": shape, "text_wrap": wrap, "valign": "top"})
        )
        formats = []
        for place, column in enumerate(table):
            usual_length = as_text(column.head(1000)).str.len_chars().quantile(0.95) or 0
            width = min(max(usual_length, len(column.name) + 2, 8) + 2, _WIDEST)
            formats.append(add_format(_number_format(column), width == _WIDEST))
            sheet.set_column(place, place, width, formats[-1])
    return zipfile.ZipFile(packed), header.xf_index, [one.xf_index for one in formats]


def _number_format(column: pl.Series) -> str:
    # The text format keeps a cell from becoming a formula or a number when it is edited.
    shapes = {pl.String: "@", pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss"}
    return "0" if column.dtype.is_integer() else shapes.get(column.dtype.base_type(), "General")


def _rows(frame: pl.DataFrame, first: int, styles: list[int]) -> bytes:
    number = pl.int_range(first, first + len(frame), eager=True).cast(pl.String)
    cells = []
    for place, (column, style) in enumerate(zip(frame, styles, strict=True)):
        opening, values, closing = _cell_parts(column)
        start = pl.lit(f'<c s="{style}" r="{xl_col_to_name(place)}')
        cells.append(pl.concat_str(start, number, pl.lit(f'"{opening}'), values, pl.lit(f"{closing}</c>")))
    row = pl.concat_str(pl.lit('<row r="'), number, pl.lit('">'), *cells, pl.lit("</row>"), ignore_nulls=True)
    return pl.select(row.str.join().cast(pl.Binary)).item()


def _cell_parts(column: pl.Series) -> tuple[str, pl.Series, str]:
    if column.dtype == pl.String:
        # Excel reads _x0041_ as "A", so a text that holds such a run has its underscore escaped.
        guarded = column.str.replace_all("_(x[0-9A-Fa-f]{4})", "_x005F_$1")
        return ' t="inlineStr"><is><t xml:space="preserve">', guarded.str.replace_many(_ESCAPES), "</t></is>"
    if column.dtype == pl.Boolean:
        return ' t="b"><v>', column.cast(pl.Int8), "</v>"
    if column.dtype.is_temporal():
        column = column.dt.epoch("ms") / 86_400_000 + _UNIX_EPOCH_DAY
    return "><v>", column, "</v>"
