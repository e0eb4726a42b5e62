"""The columns that Python's callers give beside their texts."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from ghirbal.arabic.buffers import as_list, is_null, require_column
from ghirbal.errors import InputError
from ghirbal.files.cells import without_half_emoji
from ghirbal.messages import say

Column = Iterable[Any]


def column_beside(texts: int, values: Column, name: str) -> pl.Series:
    """One value for each of so many texts. Whole numbers stay numbers."""
    require_column(values, name)
    column = _as_series(values).alias(name)
    if len(column) != texts:
        raise InputError(say("corpus.unequal_columns", texts=texts, count=len(column), name=name))
    return column


def _as_series(values: Any) -> pl.Series:
    if isinstance(values, pl.Series) and not values.dtype.is_float():
        return values
    if isinstance(getattr(values, "dtype", None), np.dtype) and values.dtype.kind == "M":
        return pl.Series(np.asarray(values, "M8[ms]"))
    cells = [None if is_null(cell) else cell for cell in as_list(values)]
    if all(cell is None or _is_whole(cell) for cell in cells):
        return pl.Series([None if cell is None else int(cell) for cell in cells], dtype=pl.Int64)
    # As text, a time keeps its own clock, and a column may mix kinds.
    return pl.Series(
        [None if cell is None else without_half_emoji(str(cell)) for cell in cells], dtype=pl.String
    )


def _is_whole(cell: Any) -> bool:
    """One missing value makes pandas hold whole numbers as 1.0, 2.0."""
    is_number = isinstance(cell, int | float | np.number) and not isinstance(cell, bool)
    return is_number and abs(cell) < 2**63 and cell == int(cell)
