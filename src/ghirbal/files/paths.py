"""Paths of keys into JSON values."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

Path = tuple[str, ...]

EACH = "*"
"""The step of a path that stands for every item of a list."""
_SAMPLED_ITEMS = 200


def is_collection(value: Any) -> bool:
    """Say whether a value is a list, or an object used as one, whose keys are IDs."""
    if not isinstance(value, dict):
        return isinstance(value, list)
    if not value or not all(isinstance(item, dict) or key.isdecimal() for key, item in value.items()):
        return False
    with_digits = sum(any(map(str.isdecimal, key)) for key in islice(value, _SAMPLED_ITEMS))
    return with_digits > 0.8 * min(len(value), _SAMPLED_ITEMS)


def items_of(collection: Any) -> Iterable[Any]:
    return collection.values() if isinstance(collection, dict) else collection


def objects_in(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def leaves(
    value: Any, path: Path = (), places: tuple[int, ...] = ()
) -> Iterator[tuple[Path, tuple[int, ...], Any]]:
    """A sample of the plain values inside, each with its path and its place in each list on the way."""
    if is_collection(value):
        for place, item in islice(enumerate(items_of(value)), 0, None, len(value) // _SAMPLED_ITEMS + 1):
            yield from leaves(item, (*path, EACH), (*places, place))
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(inner, (*path, key), places)
    elif value is not None:
        yield path, places, value


def follow(value: Any, keys: Sequence[str]) -> list[Any]:
    """Every value that the keys lead to, through any lists on the way. A number picks one item of a list."""
    for done, key in enumerate(keys):
        if isinstance(value, dict) and key in value:
            value = value[key]
        elif isinstance(value, list) and key.isdecimal():
            value = value[int(key)] if int(key) < len(value) else None
        elif isinstance(value, list):
            return [found for item in value for found in follow(item, keys[done:])]
        else:
            return []
    return [] if value is None else [value]


def first(value: Any, paths: str) -> Any:
    """The first value that is not empty at any of these dotted paths, which have spaces between them.

    >>> first({"title": "", "data": [{"at": 1}, {"post": "نص"}]}, "title data.post")
    'نص'
    """
    is_object = isinstance(value, dict)
    for keys in split_paths(paths):
        if not is_object or keys[0] in value:
            for found in follow(value, keys):
                if found or found == 0:
                    return found
    return None


@cache
def split_paths(paths: str) -> list[list[str]]:
    return [path.split(".") for path in paths.split()]


def dotted(path: Path) -> str:
    return ".".join(key for key in path if key != EACH)
