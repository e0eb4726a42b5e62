"""Labels given as a table with a 0/1 column for each topic."""

from typing import Any, NamedTuple

import numpy as np

from ghirbal.arabic.buffers import is_null


class Indicators(NamedTuple):
    names: list[Any]
    """The columns' names, or else their numbers from 0."""
    rows: list[tuple[int, ...] | None]
    """The columns that each row marks; None if all its cells are empty."""

    def as_lists(self) -> list[list[Any] | None]:
        return [None if row is None else [self.names[place] for place in row] for row in self.rows]


def read_indicators(table: Any) -> Indicators | None:
    """None unless it is a data frame, a matrix or a list of rows, with two columns or more of 0s and 1s.

    >>> read_indicators([[1, 0, 1], [0, 0, 0], [None, None, None]])
    Indicators(names=[0, 1, 2], rows=[(0, 2), (), None])
    """
    if isinstance(table, list | tuple):
        if not all(isinstance(row, list | tuple) and len(row) == len(table[0]) for row in table):
            return None
    elif len(getattr(table, "shape", ())) != 2:
        return None
    cells = np.asarray(table.toarray() if hasattr(table, "toarray") else table, object)
    if cells.ndim != 2 or cells.shape[1] < 2:
        return None
    empty = np.frompyfunc(is_null, 1, 1)(cells).astype(np.bool_)
    cells = np.where(empty, 0, cells)
    marked = cells == 1
    if not (marked | (cells == 0)).all():
        return None
    names = getattr(table, "column_names", getattr(table, "columns", range(cells.shape[1])))
    rows = (tuple(np.flatnonzero(row).tolist()) for row in marked)
    return Indicators(
        list(names),
        [None if is_empty else row for row, is_empty in zip(rows, empty.all(axis=1), strict=True)],
    )
