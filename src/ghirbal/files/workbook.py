"""Read Excel and OpenDocument workbooks, among them NodeXL's."""

import io
import logging
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import fastexcel
import polars as pl

from ghirbal.errors import InputError
from ghirbal.files.column_names import TEXT_NAMES, TITLE_RANK, name_key
from ghirbal.files.header import (
    SAMPLE_ROWS,
    count_titles,
    find_header_by_contents,
    find_named_header,
    starts_with_lone_name,
    tell_of_titles,
)
from ghirbal.files.table import BATCH_ROWS, Request, Table, check_width, unique_names
from ghirbal.files.workbook_size import check_archive, check_size

# It warns of every empty column.
logging.getLogger("fastexcel").setLevel(logging.ERROR)

_UNNAMED = 2


@dataclass(frozen=True)
class _Sheet:
    name: str
    cells: pl.DataFrame
    """Every cell from the sheet's first row on, as text."""
    header: int | None
    start: int
    """The first row of data."""

    @property
    def names(self) -> list[str]:
        return unique_names([None] * self.cells.width if self.header is None else self.cells.row(self.header))


def read_workbook(chunks: Iterator[bytes], request: Request) -> Table:
    data = io.BytesIO()
    for chunk in chunks:
        data.write(chunk)
        check_size(data.tell(), request.name)
    try:
        if zipfile.is_zipfile(data):
            check_archive(zipfile.ZipFile(data), request.name)
        book = fastexcel.read_excel(data.getvalue())
        sheet = _choose_sheet(book, request)
        frame = _typed_rows(book, sheet)
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{request.name} cannot be read as a workbook: it is damaged, has a password, or is another kind "
            "of archive. Unpack it, or save it again as .xlsx."
        ) from error
    if sheet.header is None:
        above = sheet.cells.head(sheet.start)
        tell_of_titles(above.filter(_filled(above)).rows(), request.name)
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
    if not places:
        return None
    rows = cells[places].rows()
    header = find_named_header(rows, request.columns)
    if header is None:
        header = find_header_by_contents(rows)
    if header is None and sheet.width == 1 and starts_with_lone_name([row[0] for row in rows], is_table=True):
        header = 0
    if header is not None:
        return _Sheet(name, cells, places[header], places[header] + 1)
    under_gap = [place - above > 1 for above, place in pairwise([-1, *places])]
    return _Sheet(name, cells, None, places[count_titles(rows, under_gap)])


def _filled(cells: pl.DataFrame) -> pl.Series:
    return cells.select(pl.any_horizontal(pl.all().str.contains(r"\S").fill_null(False))).to_series()


def _typed_rows(book: fastexcel.ExcelReader, sheet: _Sheet) -> pl.DataFrame:
    """The rows under the header. A column of numbers, dates or truth values keeps its type."""
    cells = sheet.cells.slice(sheet.start)
    columns = cells.get_columns()
    if len(cells):
        columns = [_exact(*pair) for pair in zip(_guess_types(book, sheet), columns, strict=True)]
    return pl.DataFrame(dict(zip(sheet.names, columns, strict=True))).filter(_filled(cells))


def _guess_types(book: fastexcel.ExcelReader, sheet: _Sheet) -> pl.DataFrame:
    load = partial(book.load_sheet, sheet.name, header_row=None, skip_rows=sheet.start)
    try:
        return pl.DataFrame(load(schema_sample_rows=None))
    except fastexcel.CalamineCellError:
        # No type is guessed for a column with a #NAME?, which Excel makes of a post that starts with - or =.
        texts, failed = load(dtypes="string").to_arrow_with_errors()
        names = {texts.schema.names[error.offset_position[1]] for error in (failed.errors if failed else [])}
        return pl.DataFrame(load(schema_sample_rows=None, dtypes=dict.fromkeys(names, "string")))


def _exact(typed: pl.Series, text: pl.Series) -> pl.Series:
    # Guessing a type turns cells such as "NA" into nothing, and TRUE among numbers into 1.
    if typed.dtype == pl.Null or typed.null_count() != text.null_count():
        return text
    if typed.dtype.is_float():
        if text.is_in(["true", "false"]).any():
            return text
        if ((typed == typed.round()) & (typed.abs() < 2.0**63)).all():
            return typed.cast(pl.Int64)
    if typed.dtype == pl.Datetime and (typed.dt.year() < 1900).all():
        return typed.dt.time()  # A time of day arrives on the day before Excel's first.
    return typed
