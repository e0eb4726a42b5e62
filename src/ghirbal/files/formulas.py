"""The apostrophe that keeps a spreadsheet from running a cell of a CSV file."""

import polars as pl

# A cell's own apostrophes before a formula get one more, so that reading can always take one away.
_FORMULA = r"'*(?:[\t\r]|\s*[=+\-@])"
_NUMBER = r"^ *[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)? *$"


def guarded(column: pl.Series) -> pl.Series:
    if column.dtype != pl.String or not len(places := column.str.contains(f"^{_FORMULA}").arg_true()):
        return column
    places = places.filter(~column.gather(places).str.contains(_NUMBER))
    return column.clone().scatter(places, "'" + column.gather(places))


def unguarded(frame: pl.DataFrame) -> pl.DataFrame:
    names = _without_guard(pl.Series(frame.columns))
    if names.is_unique().all():
        frame.columns = names.to_list()
    return pl.DataFrame([_without_guard(column) for column in frame])


def _without_guard(column: pl.Series) -> pl.Series:
    if not len(places := column.str.starts_with("'").arg_true()):
        return column
    return column.clone().scatter(places, column.gather(places).str.replace(f"^'({_FORMULA})", "$1"))
