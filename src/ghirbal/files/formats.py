"""Tell an input's format from its contents, and hand it to its reader."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ghirbal.errors import InputError
from ghirbal.files.arff import is_arff, read_arff
from ghirbal.files.decoding import as_utf8, line_blocks
from ghirbal.files.delimited import read_delimited
from ghirbal.files.folder import read_folder
from ghirbal.files.json_table import read_json
from ghirbal.files.json_values import is_json
from ghirbal.files.layout import find_layout
from ghirbal.files.lines import is_fasttext, read_fasttext, read_lines
from ghirbal.files.streams import is_gzipped, read_chunks
from ghirbal.files.table import Request, Table

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET = b"PAR1"
_OTHER_KINDS = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF document",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"<?xml": "XML",
    b"SQLite format": "an SQLite database",
    b"BZh91AY": "a bzip2 archive",
    b"\xfd7zXZ": "an xz archive",
    b"\x28\xb5\x2f\xfd": "a Zstandard archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"Rar!\x1a": "a RAR archive",
}


def read_table(path: Path | None, request: Request) -> Table:
    """With no path, read standard input. Readers with large libraries are imported only when needed."""
    if path and path.is_dir():
        return read_folder(path, request)
    head, chunks = _peek(read_chunks(path, request.name))
    name = path.name.lower() if path else ""
    if head.startswith(_WORKBOOKS):
        from ghirbal.files.workbook import read_workbook

        return read_workbook(chunks, request)
    if head.startswith(_PARQUET):
        from ghirbal.files.parquet import read_parquet

        return read_parquet(path if path and path.is_file() and not is_gzipped(path) else chunks, request)
    for start, kind in _OTHER_KINDS.items():
        if head[: len(start)].lower() == start.lower():
            raise InputError(f"{request.name} is {kind}. Give the texts as CSV, Excel, JSON or plain lines.")
    return _read_text(chunks, Path(name.removesuffix(".gz")).suffix, request)


def _read_text(chunks: Iterator[bytes], suffix: str, request: Request) -> Table:
    head, chunks = _peek(as_utf8(chunks, request.name, request.encoding))
    if not head or head.isspace():
        raise InputError(f"{request.name} is empty.")
    if is_json(head, suffix):
        return read_json(chunks, request)
    blocks = line_blocks(chunks, request.name)
    first = next(blocks)
    if is_arff(first):
        return read_arff(chain([first], blocks), request.name)
    if is_fasttext(first):
        return read_fasttext(chain([first], blocks), request)
    if layout := find_layout(first, suffix, request):
        return read_delimited(first, blocks, layout, request.name)
    return read_lines(chain([first], blocks), request.name)


def _peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    head = next(chunks, b"")
    return head, chain([head], chunks)
