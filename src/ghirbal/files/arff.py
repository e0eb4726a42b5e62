"""Read Weka's ARFF. SciPy's reader refuses string attributes, which is what texts are."""

import re
from collections.abc import Iterator
from itertools import islice

import polars as pl

from ghirbal.errors import InputError
from ghirbal.files.column_names import LABEL_NAMES, name_key
from ghirbal.files.table import BATCH_ROWS, Table, check_width, unique_names

_QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{?)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|\s*+,|\t)\s*+({_QUOTED}|[^,\t]*?) *(?=[,\t]|$)")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def is_arff(block: bytes) -> bool:
    return re.match(rb"(?:\s++|%.*+)*+@relation\s", block, re.IGNORECASE) is not None


def read_arff(blocks: Iterator[bytes], name: str) -> Table:
    every_line = (line.strip() for block in blocks for line in block.decode().split("\n")[:-1])
    lines = ((number, line) for number, line in enumerate(every_line, 1) if line and line[0] != "%")
    names, last_nominal = [], None
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            names.append(_unquoted(attribute[1]) or "")
            last_nominal = len(names) - 1 if attribute[2] else last_nominal
            check_width(len(names), name)
    else:
        raise InputError(f"{name} starts as an ARFF file but has no @data line. Add one above the rows.")
    names = unique_names(names)
    named = any(name_key(column) in LABEL_NAMES for column in names)
    label = None if named or last_nominal is None else names[last_nominal]
    return Table(_frames(lines, names, name), label=label)


def _frames(lines: Iterator[tuple[int, str]], names: list[str], name: str) -> Iterator[pl.DataFrame]:
    while True:
        rows = []
        for number, line in islice(lines, BATCH_ROWS):
            rows.append([_unquoted(value) for value in _VALUE.findall(_WEIGHT.sub("", line))])
            if line[0] == "{":
                raise InputError(
                    f"{name}, line {number:,}: sparse rows hold counts. Give the texts themselves."
                )
            if len(rows[-1]) != len(names):
                raise InputError(
                    f"{name}, line {number:,}: the row has {len(rows[-1])} values for {len(names)} "
                    "attributes. Repair that line."
                )
        yield pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")
        if len(rows) < BATCH_ROWS:
            return


def _unquoted(value: str) -> str | None:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value[1:-1])
    return None if value == "?" else value
