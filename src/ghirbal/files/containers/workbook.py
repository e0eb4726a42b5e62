"""Read Excel and OpenDocument workbooks, among them NodeXL's."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise

import fastexcel
import polars as pl

from ghirbal.files.choosing.header import Heading, find_heading
from ghirbal.files.choosing.names import name_key
from ghirbal.files.choosing.parts import read_parts
from ghirbal.files.table import BATCH_ROWS, SAMPLE_ROWS, Request, Table, unique_names

# It warns of every empty column.
logging.getLogger("fastexcel").setLevel(logging.ERROR)
_SMALL_NUMBER = r"^-?\d{1,6}(?:\.\d+)?$"


@dataclass(frozen=True)
class _Sheet:
    heading: Heading
    rows: pl.DataFrame
    skipped: dict[str, int]


def read_workbook(data: bytes, request: Request) -> Table:
    try:
        book = fastexcel.read_excel(data)
        load = cache(partial(_load, book, request))
        sheets = {name: partial(_table, partial(load, name)) for name in book.sheet_names}
        return read_parts(sheets, "sheet", request)
    except (fastexcel.FastExcelError, RuntimeError) as error:
        raise request.refusal("damaged", format="workbook", reason=str(error).partition("\n")[0]) from error


def _table(load: Callable[[], _Sheet], request: Request) -> Table:
    sheet = load()
    frame = sheet.rows
    sheet.heading.report(request)
    for kind, count in sheet.skipped.items():
        request.notes.count(kind, count)
    for column in frame:
        if column.dtype == pl.Int64 and (column.abs() >= 10**15).any():
            request.say("rounded_ids", column=column.name)
    keys = {name_key(name): name for name in frame.columns}
    # NodeXL has a row for each edge, so a tweet appears once for each account that it names.
    post_id = keys.get("imported id", keys.get("tweet id")) if "vertex 1" in keys else None
    frames = frame.iter_slices(BATCH_ROWS) if len(frame) else iter([frame])
    return Table(frames, sheet.heading.header is not None, post_id=post_id)


def _load(book: fastexcel.ExcelReader, request: Request, name: str) -> _Sheet:
    """The rows under the header. A column of numbers, dates or truth values keeps its type."""
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    request.check_width(sheet.width)
    cells = pl.DataFrame(sheet) if sheet.width else pl.DataFrame(schema={"": pl.String})
    filled = cells.select(pl.any_horizontal(pl.all().str.contains(r"\S").fill_null(False))).to_series()
    places = filled.arg_true().head(SAMPLE_ROWS).to_list()
    if not places:
        raise request.refusal("empty")
    if sheet.visible != "visible" and request.sheet is None:
        raise request.refusal("hidden_sheet", sheet=name)
    under_gap = [place - above > 1 for above, place in pairwise([-1, *places])]
    heading = find_heading(cells[places].rows(), under_gap, request)
    start = places[heading.start] if heading.start < len(places) else len(cells)
    cells, filled = cells.slice(start), filled.slice(start)
    columns = cells.get_columns()
    if len(cells):
        columns = list(map(_exact, _guess_types(book, name, start, cells), columns))
        columns = _with_all_decimals(book, name, start, columns)
    repeats = heading.repeats(cells)
    rows = pl.DataFrame(dict(zip(unique_names(heading.header or [None] * cells.width), columns, strict=True)))
    skipped = {"blank_lines": int((~filled).sum()), "repeated_headers": int(repeats.sum())}
    return _Sheet(heading, rows.filter(filled & ~repeats), skipped)


def _guess_types(book: fastexcel.ExcelReader, name: str, start: int, cells: pl.DataFrame) -> pl.DataFrame:
    load = partial(book.load_sheet, name, header_row=None, skip_rows=start, schema_sample_rows=None)
    try:
        return pl.DataFrame(load())
    except fastexcel.CalamineCellError:
        # No type is guessed for a column with a #NAME?, which Excel makes of a post that starts with - or =.
        gaps = [column.name for column in cells if column.has_nulls()]
        return pl.DataFrame(load(dtypes=dict.fromkeys(gaps, "string")))


def _with_all_decimals(
    book: fastexcel.ExcelReader, name: str, start: int, columns: list[pl.Series]
) -> list[pl.Series]:
    """Among texts, the reader spells a number to nine decimals, so that 1.23e-10 would be 0."""
    mixed = [one for one in columns if one.dtype == pl.String and one.str.contains(_SMALL_NUMBER).any()]
    if not mixed:
        return columns
    numbers = pl.DataFrame(book.load_sheet(name, header_row=None, skip_rows=start, dtypes="float"))
    for texts in mixed:
        exact = numbers[texts.name]
        places = (texts.str.contains(_SMALL_NUMBER) & (texts.cast(float, strict=False) != exact)).arg_true()
        texts.scatter(places, pl.Series([f"{number:.15g}" for number in exact[places]], dtype=pl.String))
    return columns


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
