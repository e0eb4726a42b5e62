"""Bring a caller's table, dense or sparse and of any values, into one form."""

from typing import Any

import numpy as np
from scipy import sparse

from ghirbal.errors import InputError
from ghirbal.messages import say


def coded_table(table: Any) -> sparse.csr_array:
    """Number each column's values. One value per column becomes 0 and is not stored."""
    if sparse.issparse(table):
        matrix = _canonical(table)
        return sparse.csr_array((_codes(matrix.data) + 1, matrix.indices, matrix.indptr), shape=matrix.shape)
    cells = _as_array(table)
    _check_two_dimensions(cells.shape)
    rows, codes, starts = [np.empty(0, np.int64)], [np.empty(0, np.int64)], [0]
    for column in cells.T:
        values = _codes(column)
        stored = np.flatnonzero(values != np.bincount(values, minlength=1).argmax())
        rows.append(stored)
        codes.append(values[stored] + 1)
        starts.append(starts[-1] + len(stored))
    return sparse.csc_array((np.concatenate(codes), np.concatenate(rows), starts), shape=cells.shape).tocsr()


def coded_decisions(decisions: Any, n_rows: int) -> np.ndarray:
    """Number the decisions from 0."""
    values = _as_array(decisions)
    if values.shape not in ((n_rows,), (n_rows, 1)):
        raise InputError(say("roughsets.decisions_shape", rows=n_rows, shape=str(values.shape)))
    return _codes(values.ravel())


def count_matrix(counts: Any) -> sparse.csr_array:
    """A copy of a matrix of counts, with sorted columns and neither duplicates nor stored zeros."""
    try:
        numbers = counts if sparse.issparse(counts) else np.asarray(counts, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(say("roughsets.not_counts", reason=str(error))) from error
    matrix = _canonical(numbers).astype(np.float64, copy=False)
    unusable = matrix.data[~(np.isfinite(matrix.data) & (matrix.data > 0))]
    if len(unusable):
        raise InputError(say("roughsets.bad_count", value=unusable[0]))
    return matrix


def _canonical(table: Any) -> sparse.csr_array:
    _check_two_dimensions(table.shape)
    matrix = sparse.csr_array(table, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def _check_two_dimensions(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise InputError(say("roughsets.table_shape", shape=str(shape)))


def _as_array(values: Any) -> np.ndarray:
    # Left to itself, NumPy would turn the 1 and the "1" of a plain list into one value.
    return np.asarray(values) if hasattr(values, "__array__") else np.array(values, dtype=object)


def _codes(values: np.ndarray) -> np.ndarray:
    if values.dtype != object:
        return np.unique(values, return_inverse=True)[1].astype(np.int64)
    seen: dict[Any, int] = {}
    # NaN differs from itself, yet all missing values are one value.
    keys = (None if isinstance(value, float | np.floating) and np.isnan(value) else value for value in values)
    try:
        return np.array([seen.setdefault(key, len(seen)) for key in keys], dtype=np.int64)
    except TypeError as error:
        raise InputError(say("roughsets.bad_cell", reason=str(error))) from error
