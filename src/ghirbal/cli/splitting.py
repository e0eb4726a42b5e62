"""What `--by` asks for: a period of time, a column, or one of each."""

from collections.abc import Sequence
from typing import NamedTuple

from ghirbal.cli import terminal
from ghirbal.corpus.periods import ANY_PERIOD, PERIODS
from ghirbal.errors import InputError
from ghirbal.files import Source
from ghirbal.messages import say


class Breakdown(NamedTuple):
    period: str | None = None
    """One of `PERIODS`, or `ANY_PERIOD`. The dates are in the source's `date_column`."""
    column: str | None = None


def split_by(source: Source, by: Sequence[str]) -> Breakdown:
    """From each `--by` that was given. One may also name both, with a comma between them."""
    names = [part.strip() for one in by for part in ([one] if find_column(source, one) else one.split(","))]
    splits = [_one_split(source, name) for name in names]
    periods, columns = ([part for split in splits if (part := split[at]) is not None] for at in (0, 1))
    if len(periods) > 1 or len(columns) > 1:
        raise InputError(say("shares.too_many_splits", given=names))
    return Breakdown(next(iter(periods), None), next(iter(columns), None))


def find_column(source: Source, name: str) -> str | None:
    """By its name, in any letter case, or by its number from 1."""
    named = [column for column in source.columns if column.casefold() == name.casefold()]
    if named:
        return name if name in named else named[0]
    return (
        source.columns[int(name) - 1] if name.isdecimal() and 1 <= int(name) <= len(source.columns) else None
    )


def _one_split(source: Source, name: str) -> Breakdown:
    period = name.lower() if name.lower() in (*PERIODS, ANY_PERIOD) else None
    column, dates = find_column(source, name), source.date_column
    if dates is not None and (period or column == dates):
        if column not in (None, dates):
            terminal.say(say("shares.by_dates", dates=dates, column=column))
        return Breakdown(period=period or ANY_PERIOD)
    if column is not None:
        return Breakdown(column=column)
    found = {"file": source.name, "columns": list(source.columns)}
    if period:
        raise InputError(say("shares.no_dates", period=period, **found))
    raise InputError(say("shares.no_column_or_period", column=name, periods=list(PERIODS), **found))
