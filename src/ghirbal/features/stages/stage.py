"""What every fitted stage has in common."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Matrix: TypeAlias = csr_array | NDArray
"""One row for each text."""

# No fitted number comes near this, and sums of products of such numbers stay finite.
LARGEST = 1e18


@dataclass(frozen=True, eq=False)
class Stage:
    """A stage's fields are its arrays. They may come from a stranger's file, so `check` trusts none."""

    name: ClassVar[str]

    def transform(self, matrix: Matrix) -> Matrix:
        raise NotImplementedError

    def check(self, n_inputs: int) -> int:
        """The number of output columns. Raises ValueError unless the arrays suit so many inputs."""
        raise NotImplementedError

    def arrays(self) -> dict[str, NDArray]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray]) -> Self:
        return cls(*(stored(arrays, field.name) for field in fields(cls)))


def stored(arrays: dict[str, NDArray], name: str) -> NDArray:
    if name not in arrays:
        raise ValueError(f"the array {name} is missing")
    return arrays[name]


def require(
    array: NDArray, dtype: Any, shape: tuple[int | None, ...], low: float = -LARGEST, high: float = LARGEST
) -> None:
    """Raise ValueError unless the array has this type and shape (None: any length) and lies in this range."""
    fits = array.ndim == len(shape) and all(
        want in (None, got) for want, got in zip(shape, array.shape, strict=True)
    )
    if array.dtype != dtype or not fits:
        raise ValueError(f"an array of {array.dtype} {array.shape} should be {np.dtype(dtype)} {shape}")
    if array.size and not low <= float(array.min()) <= float(array.max()) <= high:
        raise ValueError(f"an array has values outside {low:g} to {high:g}")
