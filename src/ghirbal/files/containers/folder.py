"""List the files of a folder or a zip, and read a folder per class, with one text in each file."""

import io
import os
import re
import zipfile
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from ghirbal.files.containers.streams import GZIP, ZIP, Stream
from ghirbal.files.containers.workbook_size import check_archive, check_size, is_workbook
from ghirbal.files.notes import refusal
from ghirbal.files.table import BATCH_BYTES, Request, Table

_TABLES = {".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".js", ".xml", ".rss", ".atom", ".html"}
_TABLES |= {".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".arrow", ".feather", ".arff", ".zip"}
# With the lock that Office keeps beside an open file.
_HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX|~\$)")
_UTF8_NAME = 0x800
_EXAMPLES = 5


def identity(path: Path) -> object:
    """What is the same for a file under all its names and links."""
    with suppress(OSError):
        if (found := path.stat()).st_ino:  # Some network drives number no files.
            return found.st_dev, found.st_ino
        return path.resolve()
    return path.absolute()


def walk(folder: Path) -> dict[object, Path]:
    """A folder and all that is visible in it, by identity. Links are followed last, and never upwards."""
    found: dict[object, Path] = {}
    waiting = deque([folder])
    while waiting:
        path = waiting.popleft()
        if found.setdefault(identity(path), path) is path and path.is_dir():
            try:
                inside = sorted(one for one in path.iterdir() if not _HIDDEN.match(one.name))
            except OSError as error:
                raise refusal("unreadable", file=str(path), reason=error.strerror) from error
            for one in inside:
                if not one.is_symlink():
                    waiting.appendleft(one)
                elif not folder.resolve().is_relative_to(os.path.realpath(one)):
                    waiting.append(one)
    return found


def files_in_folder(folder: Path) -> list[Stream]:
    """A link that leads nowhere is listed too, so that reading it says so."""
    paths = (path for path in walk(folder).values() if path.is_file() or not path.exists())
    names = {path: path.relative_to(folder).as_posix().encode(errors="surrogateescape") for path in paths}
    return _visible([Stream.of(path, name.decode(errors="backslashreplace")) for path, name in names.items()])


def files_in_zip(archive: zipfile.ZipFile, request: Request) -> list[Stream]:
    """Entries are read where they are, so nothing is unpacked to disk. Media are never opened."""
    files, size = [], 0
    for entry in archive.infolist():
        # Most programs write names in UTF-8 without saying so, and Python then takes them for code page 437.
        spelt = entry.filename.encode("utf-8" if entry.flag_bits & _UTF8_NAME else "cp437", "replace")
        name = spelt.replace(b"\\", b"/").decode(errors="backslashreplace")
        if not name.endswith("/"):
            files.append(file := Stream(name, partial(archive.open, entry), is_entry=True))
            if is_table(file) or is_document(file):
                size = _size_with(file, entry.file_size, size, request)
    return _without_common_folders(_visible(files))


def _size_with(file: Stream, declared: int, size: int, request: Request) -> int:
    """Add an entry's size. One that is itself a gzip or a workbook is unpacked, as nothing else tells."""
    check_size(size + declared, request.name)
    with file.open() as opened:
        if not opened.read(4).startswith((GZIP, *ZIP)):
            return size + declared
    packed = io.BytesIO()
    for chunk in file.chunks():
        check_size(size := size + len(chunk), request.name)
        if packed.tell() or chunk.startswith(ZIP):
            packed.write(chunk)
    if zipfile.is_zipfile(packed) and is_workbook(inner := zipfile.ZipFile(packed)):
        check_size(size := size + check_archive(inner, request.name), request.name)
    return size


def uploaded_folder(files: list[Stream]) -> Stream:
    name = files[0].name.partition("/")[0]
    return Stream(name, io.BytesIO, in_memory=True, files=tuple(_without_common_folders(_visible(files))))


def _without_common_folders(files: list[Stream]) -> list[Stream]:
    """Zipping or uploading a folder puts its name before every file's."""
    while len(tops := {file.name.partition("/")[:2] for file in files}) == 1 and tops.pop()[1]:
        files = [replace(file, name=file.name.partition("/")[2]) for file in files]
    return files


def is_table(file: Stream) -> bool:
    """A gzip beside other files is a day's posts, where one in a class folder may be an article."""
    return file.suffix in _TABLES or (file.name.lower().endswith(".gz") and "/" not in file.name)


def is_document(file: Stream) -> bool:
    loose_notes = re.match(r"(readme|licen[cs]e|_success)[^/]*$", file.name, re.IGNORECASE)
    plain = file.suffix in ("", ".txt") or file.suffix[1:].isdecimal()
    return plain and not loose_notes and not is_table(file)


def would_be_read(path: Path) -> bool:
    """Say whether a file of this name is among the inputs when its folder is given."""
    file = Stream.of(path)
    return (is_table(file) or is_document(file)) and not _HIDDEN.match(file.name)


def read_documents(files: list[Stream], request: Request) -> Table:
    texts = list(filter(is_document, files))
    # Beside class folders, a loose file is a note.
    texts = [file for file in texts if "/" in file.name] or texts
    request.say("documents", count=len(texts))
    report_left_out(files, texts, "beside_documents", request)
    return Table(_frames(texts, request), origin="file")


def report_left_out(files: list[Stream], kept: list[Stream], kind: str, request: Request) -> None:
    if left_out := sorted({file.name for file in files} - {file.name for file in kept}):
        request.say(kind, count=len(left_out), examples=left_out[:_EXAMPLES])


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
    shown = (file for file in files if not _HIDDEN.search(file.name))
    return sorted(shown, key=lambda file: file.name.split("/"))
