"""Pawlak's rough sets. Rows are objects and columns are attributes, of any discrete values.

`attributes` lists the columns that may be looked at; the default is all of them. A set of rows is given
as a Boolean mask or as row numbers, and returned as a mask.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from ghirbal.errors import InputError
from ghirbal.messages import say
from ghirbal.roughsets.tables import coded_decisions, coded_table


def indiscernibility_classes(table: Any, attributes: Iterable[int] | None = None) -> np.ndarray:
    """Each row's class, numbered in order of appearance. Rows of one class agree on every attribute.

    >>> indiscernibility_classes([["hot", 1], ["cold", 1], ["hot", 2]], attributes=[0]).tolist()
    [0, 1, 0]
    """
    codes = coded_table(table)
    if attributes is not None:
        codes = codes[:, np.flatnonzero(_mask(attributes, codes.shape[1], "columns"))]
    cells = np.column_stack([codes.indices, codes.data])
    seen: dict[bytes, int] = {}
    rows = (cells[start:end].tobytes() for start, end in pairwise(codes.indptr))
    return np.array([seen.setdefault(row, len(seen)) for row in rows], dtype=np.int64)


def rough_membership(table: Any, members: Any, attributes: Iterable[int] | None = None) -> np.ndarray:
    """μ: for each row, the share of its class that lies in the set `members`.

    >>> rough_membership([["a"], ["a"], ["b"]], members=[0, 2]).tolist()
    [0.5, 0.5, 1.0]
    """
    classes = indiscernibility_classes(table, attributes)
    inside = np.bincount(classes, weights=_mask(members, len(classes), "rows"))
    return (inside / np.bincount(classes))[classes]


def lower_approximation(table: Any, members: Any, attributes: Iterable[int] | None = None) -> np.ndarray:
    """The rows that surely belong to the set: their whole class lies in it."""
    return rough_membership(table, members, attributes) == 1


def upper_approximation(table: Any, members: Any, attributes: Iterable[int] | None = None) -> np.ndarray:
    """The rows that may belong to the set: their class meets it."""
    return rough_membership(table, members, attributes) > 0


def positive_region(table: Any, decisions: Any, attributes: Iterable[int] | None = None) -> np.ndarray:
    """POS: the rows whose class has a single decision."""
    classes = indiscernibility_classes(table, attributes)
    codes = coded_decisions(decisions, len(classes))
    first_rows = np.unique(classes, return_index=True)[1]
    dissenters = np.bincount(classes, weights=codes != codes[first_rows][classes])
    return dissenters[classes] == 0


def dependency(table: Any, decisions: Any, attributes: Iterable[int] | None = None) -> float:
    """γ: the share of rows in the positive region. A table with no rows has γ = 1.

    >>> dependency([[0], [0], [1], [2]], ["yes", "no", "yes", "no"])
    0.5
    """
    region = positive_region(table, decisions, attributes)
    return float(region.mean()) if len(region) else 1.0


def _mask(chosen: Any, size: int, what: str) -> np.ndarray:
    values = np.array(list(chosen))
    if values.dtype == bool and values.shape == (size,):
        return values
    are_positions = values.ndim == 1 and values.dtype.kind in "iu" and np.all((values >= 0) & (values < size))
    if values.size and not are_positions:
        given = np.array2string(values, threshold=8)
        raise InputError(say("roughsets.bad_choice", size=size, what=what, given=given, last=size - 1))
    return np.isin(np.arange(size), values)
