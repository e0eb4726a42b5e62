"""Read Weka's ARFF. SciPy's reader refuses string attributes, which is what texts are."""

import re
from collections.abc import Iterator
from itertools import islice

import polars as pl

from ghirbal.files.choosing.names import LABEL_NAMES, name_key
from ghirbal.files.table import BATCH_ROWS, Request, Table, unique_names

_QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{?)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|\s*+,|\t)\s*+({_QUOTED}|[^,\t]*?) *(?=[,\t]|$)")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def is_arff(block: bytes) -> bool:
    return re.match(rb"(?:\s++|%.*+)*+@relation\s", block, re.IGNORECASE) is not None


def read_arff(blocks: Iterator[bytes], request: Request) -> Table:
    every_line = (line.strip() for block in blocks for line in block.decode().split("\n")[:-1])
    lines = ((number, line) for number, line in enumerate(every_line, 1) if line and line[0] != "%")
    names, last_nominal = [], None
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            names.append(_unquoted(attribute[1]) or "")
            last_nominal = len(names) - 1 if attribute[2] else last_nominal
            request.check_width(len(names))
    else:
        raise request.refusal("arff_without_texts")
    names = unique_names(names)
    named = any(name_key(column) in LABEL_NAMES for column in names)
    label = None if named or last_nominal is None else names[last_nominal]
    return Table(_frames(lines, names, request), label=label)


def _frames(lines: Iterator[tuple[int, str]], names: list[str], request: Request) -> Iterator[pl.DataFrame]:
    while True:
        rows = []
        for number, line in islice(lines, BATCH_ROWS):
            if line[0] == "{":
                raise request.refusal("arff_without_texts")
            row = _BEFORE_COMMENT.findall(line)[0].rstrip() if "%" in line else line
            rows.append([_unquoted(value) for value in _VALUE.findall(_WEIGHT.sub("", row))])
            if len(rows[-1]) != len(names):
                raise request.refusal("bad_row", line=number, cells=len(rows[-1]), width=len(names))
        yield pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")
        if len(rows) < BATCH_ROWS:
            return


def _unquoted(value: str) -> str | None:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value[1:-1])
    return None if value == "?" else value
