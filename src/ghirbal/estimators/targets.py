"""scikit-learn's `y` as labels, and answers back in the form that `y` had."""

import warnings
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from ghirbal.arabic.buffers import is_null
from ghirbal.errors import InputError
from ghirbal.labels import SEPARATOR, Labels, is_no_topic, read_indicators
from ghirbal.messages import say

_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


@dataclass(frozen=True, eq=False)
class Targets:
    """Every distinct value is a class, as in scikit-learn: none is trimmed, merged or split."""

    form: Literal["classes", "lists", "indicators"]
    classes: NDArray
    rows: list[tuple[int, ...] | None]
    """Places in `classes`; None for a row with no label."""
    indicator_type: np.dtype | None = None

    @classmethod
    def of(cls, y: Any) -> Self:
        if y is None:
            raise InputError(say("estimators.no_target", estimator="GhirbalClassifier"))
        values = (
            y.toarray() if sparse.issparse(y) else np.asarray(y, None if hasattr(y, "__array__") else object)
        )
        if marks := read_indicators(y if hasattr(y, "columns") else values):
            classes = np.array(marks.names, object if hasattr(y, "columns") else int)
            dtype = np.dtype(int) if values.dtype == object else values.dtype
            return cls("indicators", classes, marks.rows, dtype)
        if values.ndim != 1 and hasattr(y, "__array__"):
            values = column_or_1d(values, warn=True)
        cells = values.tolist()
        if any(isinstance(cell, _COLLECTIONS) for cell in cells):
            return cls("lists", *_numbered(cells, object))
        _warn_of_joined_labels(cells)
        return cls("classes", *_numbered(cells, values.dtype))

    @property
    def no_topic_place(self) -> int | None:
        """The class that stands for "no topic", if there is one."""
        return next((place for place, name in enumerate(self.classes.tolist()) if is_no_topic(name)), None)

    def labels(self) -> Labels:
        skipped = self.no_topic_place
        rows = [row and tuple(place for place in row if place != skipped) for row in self.rows]
        return Labels(self.classes.tolist(), rows, several=self.form != "classes")

    def shares(self) -> NDArray[np.float64]:
        """The share of the labelled rows that has each class."""
        labelled = [row for row in self.rows if row is not None]
        return np.bincount([place for row in labelled for place in row], minlength=len(self.classes)) / len(
            labelled
        )


def _numbered(cells: list[Any], dtype: Any) -> tuple[NDArray, list[tuple[int, ...] | None]]:
    rows = [
        {name for name in cell if not _is_blank(name)}
        if isinstance(cell, _COLLECTIONS)
        else None
        if _is_blank(cell)
        else {cell}
        for cell in cells
    ]
    names = sorted(set().union(*filter(None, rows)), key=lambda name: (isinstance(name, str), name))
    if any(isinstance(name, str) for name in names):
        classes = np.array(names, object)
    else:
        classes = np.array(names, None if dtype == np.dtype(object) else dtype)
        check_classification_targets(classes)
    places = {name: place for place, name in enumerate(names)}
    return classes, [None if row is None else tuple(sorted(places[name] for name in row)) for row in rows]


def _is_blank(name: Any) -> bool:
    return is_null(name) or (isinstance(name, str) and not name.strip())


def _warn_of_joined_labels(cells: list[Any]) -> None:
    names = {cell for cell in cells if isinstance(cell, str)}
    if joined := [name for name in names if SEPARATOR in name and names & set(name.split(SEPARATOR))]:
        warnings.warn(
            say("estimators.joined_label", label=min(joined)),
            stacklevel=4,
        )
