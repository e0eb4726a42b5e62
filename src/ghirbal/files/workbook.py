"""Read Excel and OpenDocument workbooks, among them NodeXL's."""

import io
import logging
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import fastexcel
import polars as pl

from ghirbal.errors import InputError, LimitError
from ghirbal.files.column_names import TEXT_NAMES, TITLE_RANK, name_key
from ghirbal.files.header import SAMPLE_ROWS, count_filled, find_header_by_contents, find_named_header
from ghirbal.files.table import BATCH_BYTES, BATCH_ROWS, Request, Table, check_width, unique_names
from ghirbal.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES

# It warns of every empty column.
logging.getLogger("fastexcel").setLevel(logging.ERROR)

_UNNAMED = 2
_CELL_WITH_VALUE = r'<(?:\w+:)?c [^>]*?\br="[A-Z]{1,3}\d+"(?:[^>]*[^>/])?>'


@dataclass(frozen=True)
class _Sheet:
    name: str
    cells: pl.DataFrame
    """Every cell from the sheet's first row on, as text."""
    header: int | None

    @property
    def names(self) -> list[str]:
        return unique_names([None] * self.cells.width if self.header is None else self.cells.row(self.header))


def read_workbook(chunks: Iterator[bytes], request: Request) -> Table:
    data = io.BytesIO()
    for chunk in chunks:
        data.write(chunk)
        _check_size(data.tell(), request.name)
    try:
        if zipfile.is_zipfile(data):
            _check_archive(zipfile.ZipFile(data), request.name)
        book = fastexcel.read_excel(data.getvalue())
        sheet = _choose_sheet(book, request)
        frame = _typed_rows(book, sheet)
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{request.name} cannot be read as a workbook: it is damaged, has a password, or is another kind "
            "of archive. Unpack it, or save it again as .xlsx."
        ) from error
    for column in frame.select(pl.col(pl.Int64)):
        if (column.abs() >= 10**15).any():
            logging.getLogger("ghirbal").warning(
                f'{request.name} holds "{column.name}" as numbers, of which Excel keeps only 15 digits. '
                "For exact IDs, use the file that the workbook was made from."
            )
    keys = {name_key(name): name for name in frame.columns}
    # NodeXL has a row for each edge, so a tweet appears once for each account that it names.
    post_id = keys.get("imported id", keys.get("tweet id")) if "vertex 1" in keys else None
    frames = frame.iter_slices(BATCH_ROWS) if len(frame) else iter([frame])
    return Table(frames, sheet.header is not None, post_id=post_id)


def _check_size(size: int, name: str) -> None:
    if size > MAX_WORKBOOK_BYTES:
        raise LimitError(f"{name} unpacks to over {MAX_WORKBOOK_BYTES:,} bytes. Save its sheet as CSV.")


def _check_archive(archive: zipfile.ZipFile, name: str) -> None:
    """The reader unpacks whole parts, and lays a sheet out as a full rectangle, so measure both first."""
    _check_size(sum(part.file_size for part in archive.infolist()), name)
    for part in archive.infolist():
        rows = columns = 0
        with archive.open(part) as file:  # Fails if the part is larger than it says.
            while xml := file.read(BATCH_BYTES):
                if "sheet" in part.filename:
                    last_row, last_column = _farthest_cell(xml)
                    rows, columns = max(rows, last_row), max(columns, last_column)
        if rows * columns > MAX_SHEET_CELLS:
            raise LimitError(
                f"{name} has a sheet of {rows:,} rows by {columns:,} columns; the limit is "
                f"{MAX_SHEET_CELLS:,} cells. Clear any stray cell far from the table, or save it as CSV."
            )


def _farthest_cell(xml: bytes) -> tuple[int, int]:
    tags = pl.Series([xml.decode("latin-1")]).str.extract_all(_CELL_WITH_VALUE).item()
    places = tags.str.split('r="').list.get(1).str.split('"').list.first()
    rows = places.str.strip_chars_start("ABCDEFGHIJKLMNOPQRSTUVWXYZ").cast(pl.Int64, strict=False)
    letters = [re.sub("[^A-Z]", "", word) for word in places.str.strip_chars_end("0123456789").unique()]
    numbers = [
        sum((ord(letter) - 64) * 26**power for power, letter in enumerate(word[::-1])) for word in letters
    ]
    return rows.max() or 0, max(numbers, default=0)


def _choose_sheet(book: fastexcel.ExcelReader, request: Request) -> _Sheet:
    """The first sheet with the best name for its texts or, failing that, with the most in it."""
    sheets = [sheet for name in book.sheet_names if (sheet := _load(book, name, request))]
    if not sheets:
        raise InputError(f"{request.name} has no sheet with anything in it.")
    best_rank = min(_rank(sheet, request) for sheet in sheets)
    best = [sheet for sheet in sheets if _rank(sheet, request) == best_rank]
    chosen = best[0] if best_rank < _UNNAMED else max(best, key=lambda one: one.cells.estimated_size())
    log = logging.getLogger("ghirbal")
    if len(best) > 1:
        others = ", ".join(sheet.name for sheet in best if sheet is not chosen)
        log.warning(f'{request.name}: reading only the sheet "{chosen.name}", not: {others}.')
    elif len(sheets) > 1:
        log.info(f'{request.name}: reading the sheet "{chosen.name}".')
    return chosen


def _rank(sheet: _Sheet, request: Request) -> int:
    keys = set(map(name_key, sheet.names))
    if request.text and name_key(request.text) in keys:
        return -1
    ranks = [TEXT_NAMES[key] for key in keys if key in TEXT_NAMES]
    return int(min(ranks) >= TITLE_RANK) if ranks else _UNNAMED


def _load(book: fastexcel.ExcelReader, name: str, request: Request) -> _Sheet | None:
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    if sheet.visible != "visible" or sheet.width == 0:
        return None
    check_width(sheet.width, request.name)
    cells = pl.DataFrame(sheet)
    places = _filled(cells).arg_true().head(SAMPLE_ROWS).to_list()
    rows = cells[places].rows()
    header = find_named_header(rows, request.columns)
    header = find_header_by_contents(rows) if header is None else header
    return (
        _Sheet(name, cells, None if header is None else places[header])
        if any(map(count_filled, rows))
        else None
    )


def _filled(cells: pl.DataFrame) -> pl.Series:
    return cells.select(pl.any_horizontal(pl.all().str.contains(r"\S").fill_null(False))).to_series()


def _typed_rows(book: fastexcel.ExcelReader, sheet: _Sheet) -> pl.DataFrame:
    """The rows under the header. A column of numbers, dates or truth values keeps its type."""
    start = 0 if sheet.header is None else sheet.header + 1
    cells = sheet.cells.slice(start)
    columns = cells.get_columns()
    if len(cells):
        typed = pl.DataFrame(
            book.load_sheet(sheet.name, header_row=None, skip_rows=start, schema_sample_rows=None)
        )
        columns = [_exact(*pair) for pair in zip(typed, columns, strict=True)]
    return pl.DataFrame(dict(zip(sheet.names, columns, strict=True))).filter(_filled(cells))


def _exact(typed: pl.Series, text: pl.Series) -> pl.Series:
    # Guessing a type turns cells such as "NA" into nothing, and TRUE among numbers into 1.
    if typed.dtype == pl.Null or typed.null_count() != text.null_count():
        return text
    if typed.dtype.is_float():
        if text.is_in(["true", "false"]).any():
            return text
        if ((typed == typed.round()) & (typed.abs() < 2.0**63)).all():
            return typed.cast(pl.Int64)
    return typed
