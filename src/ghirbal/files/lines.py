"""Read files with one text on each line: plain, or in fastText's format."""

import logging
from collections.abc import Iterator

import polars as pl

from ghirbal.errors import InputError
from ghirbal.files.decoding import as_series
from ghirbal.files.table import Request, Table, without_empty_rows

_LABEL = r"(?:^|\s)__label__[^\s,]+(?: ?,)?"


def read_lines(blocks: Iterator[bytes], name: str) -> Table:
    return Table(_plain_frames(blocks, name), has_header=False)


def _plain_frames(blocks: Iterator[bytes], name: str) -> Iterator[pl.DataFrame]:
    blank = 0
    for block in blocks:
        lines = _lines(block).to_frame("column_1")
        yield (texts := without_empty_rows(lines))
        blank += len(lines) - len(texts)
    if blank:
        # The answers no longer line up with the file's lines, which someone may be counting on.
        logging.getLogger("ghirbal").info(f"{name}: skipped {blank:,} blank line{'s' * (blank > 1)}.")


def is_fasttext(block: bytes) -> bool:
    lines = [line for line in block[: 2**16].splitlines()[:20] if line.strip()]
    marked = [line for line in lines if b"__label__" in (line.lstrip()[:9], line.split()[-1][:9])]
    # A header above them makes it a table whose labels keep fastText's prefix.
    return len(marked) > len(lines) / 2 and marked[0] == lines[0]


def read_fasttext(blocks: Iterator[bytes], request: Request) -> Table:
    return Table(_fasttext_frames(blocks, request))


def _fasttext_frames(blocks: Iterator[bytes], request: Request) -> Iterator[pl.DataFrame]:
    first_line = 1
    for block in blocks:
        lines = _lines(block)
        labels = lines.str.extract_all(_LABEL).list.unique(maintain_order=True)
        if request.need_label and (several := labels.list.len() > 1).any():
            raise InputError(
                f"{request.name}, line {first_line + several.arg_true()[0]:,}: the text has several labels. "
                "Keep one label on each line."
            )
        joined = labels.list.join("").str.replace_all("__label__| ?,", "").str.strip_chars()
        texts = lines.str.replace_all(_LABEL, "").str.strip_chars()
        yield without_empty_rows(pl.DataFrame({"text": texts, "label": joined.replace("", None)}))
        first_line += len(lines)


def _lines(block: bytes) -> pl.Series:
    return as_series(block).str.split("\n").item().head(-1).str.strip_chars_end("\r")
