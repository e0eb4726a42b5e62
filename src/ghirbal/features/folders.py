"""Named arrays in folders, as a model file holds them."""

from collections.abc import Mapping

from numpy.typing import NDArray


def inside(folder: str, arrays: Mapping[str, NDArray]) -> dict[str, NDArray]:
    """The arrays, with `folder/` before each name."""
    return {f"{folder}/{name}": array for name, array in arrays.items()}


def under(folder: str, arrays: Mapping[str, NDArray]) -> dict[str, NDArray]:
    """The reverse of `inside`."""
    prefix = f"{folder}/"
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
