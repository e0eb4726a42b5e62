"""Read files with one text on each line: plain, or in fastText's format."""

from collections.abc import Iterator

import polars as pl

from ghirbal.files.containers.decoding import as_series
from ghirbal.files.table import Request, Table, without_empty_rows
from ghirbal.labels import SEPARATOR

_LABEL = r"(?:^|\s)__label__[^\s,]+(?: ?,)?"


def read_lines(blocks: Iterator[bytes], request: Request) -> Table:
    return Table(_plain_frames(blocks, request), has_header=False)


def _plain_frames(blocks: Iterator[bytes], request: Request) -> Iterator[pl.DataFrame]:
    for block in blocks:
        lines = _lines(block).to_frame("column_1")
        yield (texts := without_empty_rows(lines))
        request.notes.count("blank_lines", len(lines) - len(texts))


def is_fasttext(block: bytes) -> bool:
    lines = [line for line in block[: 2**16].splitlines()[:20] if line.strip()]
    marked = [line for line in lines if b"__label__" in (line.lstrip()[:9], line.split()[-1][:9])]
    # A header above them makes it a table whose labels keep fastText's prefix.
    return len(marked) > len(lines) / 2 and marked[0] == lines[0]


def read_fasttext(blocks: Iterator[bytes]) -> Table:
    return Table(map(_fasttext_frame, blocks))


def _fasttext_frame(block: bytes) -> pl.DataFrame:
    lines = _lines(block)
    labels = lines.str.extract_all(_LABEL).list.join(SEPARATOR).str.replace_all(r"__label__|[\s,]", "")
    texts = lines.str.replace_all(_LABEL, "").str.strip_chars()
    return without_empty_rows(pl.DataFrame({"text": texts, "label": labels.replace("", None)}))


def _lines(block: bytes) -> pl.Series:
    return as_series(block).str.split("\n").item().head(-1).str.strip_chars_end("\r")
