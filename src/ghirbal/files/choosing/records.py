"""Find the rows of a JSON or XML document: the records that hold its texts, however deep."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ghirbal.files.choosing.contents import Contents
from ghirbal.files.choosing.fields import contents_of
from ghirbal.files.choosing.names import (
    POST_RANK,
    TEXT_RANK,
    is_about_others,
    is_usual_name,
    name_key,
    text_rank,
)
from ghirbal.files.paths import EACH, Path, dotted, is_collection, leaves
from ghirbal.files.table import Record, Request


def transposed(document: Any) -> list[Any]:
    """The records of a table that pandas wrote by columns or as bare rows; or else the document itself."""
    if not isinstance(document, dict) or not document:
        return [document]
    names, rows, columns = document.get("columns"), document.get("data"), list(document.values())
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if not all(is_collection(column) and len(column) == len(columns[0]) for column in columns):
        return [document]
    named = any(is_usual_name(name_key(name)) for name in document)
    if all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        cells = [[column[row] for row in columns[0]] for column in columns]
    elif named and all(isinstance(column, list) for column in columns):
        cells = columns
    else:
        return [document]
    if any(column and isinstance(column[0], dict) for column in cells):
        return [document]
    return [dict(zip(document, row, strict=True)) for row in zip(*cells, strict=True)]


def record_finder(sample: list[Any], request: Request) -> Callable[[list[Any]], list[Any]]:
    """Learn from a file's first values where its records are, and give the function that takes them out."""
    strings: dict[Path, dict[tuple[int, ...], str]] = defaultdict(dict)
    for place, value in enumerate(sample):
        for path, places, leaf in leaves(value, places=(place,)):
            if isinstance(leaf, str) and leaf:
                strings[path][places] = leaf
    paths: list[Path] = [()]
    if any(EACH in path for path in strings):
        fields = {path: contents_of(list(cells.values())) for path, cells in strings.items()}
        text = _text_path(fields, request.text)
        paths = [_rows_path(text, list(strings[text]), alone=len(sample) == 1)]
        paths = [path[: len(paths[0])] for path in fields if _is_sibling(path, text, paths[0], fields)]
        _report(paths, text, fields, request)
    return partial(_records, paths, request)


def _text_path(fields: dict[Path, Contents], asked: str | None) -> Path:
    def score(path: Path) -> float:
        field, rank = fields[path], text_rank(dotted(path))
        lone = field.distinct == 1 and rank > TEXT_RANK  # A status, or the whole document's title.
        doubts = [not field.arabic, not field.is_prose, is_about_others(dotted(path)), lone]
        return field.variety * (2 if rank <= POST_RANK else 1) / 10 ** sum(doubts)

    named = [path for path in fields if asked and f".{dotted(path)}".endswith(f".{asked}")]
    best = max(named or fields, key=score)
    # Posts that each hold a list of comments or sentences are still the rows.
    outer = [
        path
        for path in named or fields
        if path.count(EACH) < best.count(EACH) and best[: len(_list_path(path))] == _list_path(path)
        if text_rank(dotted(path)) <= POST_RANK
        and fields[path].distinct > 1
        and not is_about_others(dotted(path))
        if fields[path].is_prose and fields[path].arabic >= fields[best].arabic
    ]
    return max(outer or [best], key=score)


def _list_path(path: Path) -> Path:
    """The path as far as its last list."""
    return path[: len(path) - path[::-1].index(EACH)] if EACH in path else ()


def _rows_path(text: Path, places: list[tuple[int, ...]], alone: bool) -> Path:
    """The outermost list whose items have one text each. A file that is one document is no list."""
    if text[-2:] == (EACH, EACH) or (text == (EACH,) and not alone):
        return text[:-1]  # Each row is a list of its cells.
    rows = _list_path(text)
    while rows.count(EACH) > alone and len({place[: rows.count(EACH)] for place in places}) == len(places):
        rows = _list_path(rows[:-1])
    return rows


def _is_sibling(path: Path, text: Path, rows: Path, fields: dict[Path, Contents]) -> bool:
    """Lists of like records side by side, such as `train` and `test`, are one table."""
    key = len(rows) - 2
    alike = key >= 0 and (path[:key], path[key + 1 :]) == (text[:key], text[key + 1 :])
    return path == text or (alike and fields[path].is_prose and not is_about_others(dotted(path)))


def _report(paths: list[Path], text: Path, fields: dict[Path, Contents], request: Request) -> None:
    if where := ", ".join(map(dotted, paths)):
        request.say("records", path=where)
    others = [
        dotted(path)
        for path, field in fields.items()
        if _list_path(path) not in [*paths, _list_path(text)] and not is_about_others(dotted(path))
        if field.arabic and field.is_prose and field.distinct > 1
        if len(field.vocabulary - fields[text].vocabulary) > 0.1 * fields[text].variety
    ]
    if others and not request.text:
        request.say("records_left_out", paths=others)


def _records(paths: list[Path], request: Request, values: list[Any]) -> list[Any]:
    if paths == [()]:
        return [_as_row(value, None, request) for value in values]
    rows: list[Any] = []
    for value in values:
        before = len(rows)
        for path in paths:
            items = _items_at(value, path, path[-2] if len(paths) > 1 else None)
            rows += (_as_row(item, key, request) for key, item in items)
        request.notes.count("not_posts", len(rows) == before)
    return rows


def _items_at(value: Any, path: Path, key: str | None) -> Iterator[tuple[str | None, Any]]:
    """Each item, with the key that it stands under if that tells it from others."""
    if not path:
        yield key, value
    elif isinstance(value, list) and path[0] == EACH:
        for item in value:
            yield from _items_at(item, path[1:], key)
    elif isinstance(value, dict):
        for name in value if path[0] == EACH else value.keys() & {path[0]}:
            yield from _items_at(value[name], path[1:], name if path[0] == EACH else key)


def _as_row(value: Any, key: str | None, request: Request) -> Record | list[Any]:
    """A record, or a list of cells."""
    if value is None or isinstance(value, str):
        value = {"text": value}
    if not isinstance(value, dict | list):
        raise request.refusal("not_records")
    if key is None:
        return value
    return {"key": key} | value if isinstance(value, dict) else [*value, key]
