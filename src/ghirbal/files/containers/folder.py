"""List the files of a folder or a zip, and read a folder per class, with one text in each file."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from ghirbal.files.containers.streams import Stream
from ghirbal.files.containers.workbook_size import check_size
from ghirbal.files.table import BATCH_BYTES, Request, Table

_TABLES = {".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".js", ".xml", ".rss", ".atom", ".html"}
_TABLES |= {".xlsx", ".xls", ".ods", ".parquet", ".arrow", ".feather", ".arff"}
_UTF8_NAME = 0x800


def files_in_folder(folder: Path) -> list[Stream]:
    paths = (path for path in [*folder.glob("*"), *folder.glob("*/**/*")] if path.is_file())
    names = {path: path.relative_to(folder).as_posix().encode(errors="surrogateescape") for path in paths}
    return _visible([Stream.of(path, name.decode(errors="backslashreplace")) for path, name in names.items()])


def files_in_zip(archive: zipfile.ZipFile, request: Request) -> list[Stream]:
    """Entries are read where they are, so nothing is unpacked to disk. Media are never opened."""
    files, size = [], 0
    for entry in archive.infolist():
        # Most programs write names in UTF-8 without saying so, and Python then takes them for code page 437.
        name = entry.filename.encode("utf-8" if entry.flag_bits & _UTF8_NAME else "cp437", "replace")
        file = Stream(name.decode(errors="backslashreplace"), partial(archive.open, entry), is_entry=True)
        if not entry.is_dir():
            files.append(file)
            size += entry.file_size * (is_table(file) or is_document(file))
    check_size(size, request.name)
    files = _visible(files)
    # Zipping a folder puts its name before every entry's.
    while len(tops := {file.name.partition("/")[:2] for file in files}) == 1 and tops.pop()[1]:
        files = [replace(file, name=file.name.partition("/")[2]) for file in files]
    return files


def is_table(file: Stream) -> bool:
    return file.suffix in _TABLES


def is_document(file: Stream) -> bool:
    loose_notes = re.match(r"(readme|licen[cs]e|_success)[^/]*$", file.name, re.IGNORECASE)
    return (file.suffix in ("", ".txt") or file.suffix[1:].isdecimal()) and not loose_notes


def read_documents(files: list[Stream], request: Request) -> Table:
    texts = list(filter(is_document, files))
    # Beside class folders, a loose file is a note.
    texts = [file for file in texts if "/" in file.name] or texts
    request.say("documents", count=len(texts))
    report_left_out(files, texts, request)
    return Table(_frames(texts, request))


def report_left_out(files: list[Stream], kept: list[Stream], request: Request) -> None:
    if left_out := sorted({file.name for file in files} - {file.name for file in kept}):
        request.say("files_left_out", count=len(left_out), example=left_out[0])


def _frames(files: list[Stream], request: Request) -> Iterator[pl.DataFrame]:
    schema = dict.fromkeys(["file", "text", "label"][: 3 if "/" in files[0].name else 2], pl.String)
    rows, size = [], 0
    for file in files:
        text = file.text(request.encoding).replace("\r\n", "\n").strip()
        rows.append((file.name, text, file.name.partition("/")[0])[: len(schema)])
        size += len(text)
        if size > BATCH_BYTES or file is files[-1]:
            yield pl.DataFrame(rows, schema, orient="row")
            rows, size = [], 0


def _visible(files: list[Stream]) -> list[Stream]:
    shown = (file for file in files if not re.search(r"(^|/)(\.[^./]|__MACOSX)", file.name))
    return sorted(shown, key=lambda file: file.name.split("/"))
