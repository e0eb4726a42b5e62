"""Signs that a table is being misread, whatever its format."""

import polars as pl

from ghirbal.files.choosing.contents import Contents
from ghirbal.files.choosing.names import ID_NAMES, POST_RANK, SOURCE_NAMES, USUAL_NAMES, text_rank
from ghirbal.files.table import Request

_LONGEST_NAME_BYTES = 40
_A_HANDFUL = 12
_MANY_EMPTY = 0.1


def without_headers(
    frame: pl.DataFrame, text: str, origin: str | None, rows_above: int, request: Request
) -> pl.DataFrame:
    """Drop the table's header where it recurs in another spelling, and refuse the header of another table."""
    columns = [column for column in frame if column.name != origin]
    # Nearly every post is ruled out by a long text, an ID or a date.
    places = (frame[text].str.len_bytes().fill_null(0) <= _LONGEST_NAME_BYTES).arg_true()
    for column in columns:
        places = places.filter(~column[places].str.contains(r"^\d|://").fill_null(False))
    if len(columns) < 2 or not len(places):
        return frame
    own = _letters(pl.Series([column.name for column in columns])).to_list()
    known = {*own, *_letters(pl.Series([*USUAL_NAMES, *ID_NAMES, *SOURCE_NAMES]))} - {""}
    cells = pl.DataFrame([_letters(column[places]) for column in columns])
    named = cells.select(pl.sum_horizontal(pl.all().is_in(known)) > 1).to_series()
    repeats = []
    for place, keys in zip(places.filter(named), cells.filter(named).rows(), strict=True):
        if list(keys) == own:
            repeats.append(place)
        elif len(known.intersection(keys)) >= max(2, sum(map(bool, keys)) / 2):
            header = ", ".join(column[place] or "" for column in columns)[:80]
            raise request.refusal("second_header", row=rows_above + place + 1, header=header)
    request.notes.count("repeated_headers", len(repeats))
    return frame.filter(~pl.int_range(pl.len()).is_in(repeats)) if repeats else frame


def _letters(names: pl.Series) -> pl.Series:
    return names.str.to_lowercase().str.replace_all(r"[\W_]|ال|[ةهىي]\b", "")


def check_variety(name: str, texts: Contents, request: Request) -> None:
    """A form's closed question reads like a text, but has only its options."""
    if 0 < texts.distinct <= min(_A_HANDFUL, len(texts.cells) / 3) and text_rank(name) > POST_RANK:
        request.say("few_texts", column=name, count=texts.distinct)


def check_filling(name: str, empty: int, rows: int, request: Request) -> None:
    if empty > _MANY_EMPTY * rows:
        request.say("empty_texts", column=name, count=empty, rows=rows)
