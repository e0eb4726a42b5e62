"""Read a folder per class, with one text in each file."""

import logging
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from ghirbal.errors import InputError, LimitError
from ghirbal.files.decoding import as_utf8
from ghirbal.files.streams import read_chunks
from ghirbal.files.table import BATCH_BYTES, Request, Table
from ghirbal.limits import MAX_TEXT_BYTES


def read_folder(folder: Path, request: Request) -> Table:
    found = (path.relative_to(folder) for path in [*folder.glob("*"), *folder.glob("*/**/*")])
    visible = [path for path in found if not any(part.startswith((".", "__MACOSX")) for part in path.parts)]
    files = sorted(path for path in visible if (folder / path).is_file())
    texts = [path for path in files if path.suffix.lower() in ("", ".txt") or path.suffix[1:].isdecimal()]
    # Beside class folders, a loose file is a README or a licence.
    texts = [path for path in texts if len(path.parts) > 1] or texts
    if not texts:
        raise InputError(f"The folder {request.name} has no .txt files. Give a file, or a folder per class.")
    if left_out := sorted(set(files) - set(texts)):
        logging.getLogger("ghirbal").warning(
            f"{request.name}: left out {len(left_out):,} of {len(files):,} files, such as {left_out[0]}, "
            "as they are not .txt files of a class."
        )
    return Table(_frames(folder, texts, request))


def _frames(folder: Path, paths: list[Path], request: Request) -> Iterator[pl.DataFrame]:
    schema = dict.fromkeys(["file", "text", "label"][: 3 if len(paths[0].parts) > 1 else 2], pl.String)
    rows, size = [], 0
    for path in paths:
        name = _as_text(path.as_posix())
        text = read_text(folder / path, request.encoding, name).replace("\r\n", "\n").strip()
        rows.append((name, text, name.partition("/")[0])[: len(schema)])
        size += len(text)
        if size > BATCH_BYTES or path is paths[-1]:
            yield pl.DataFrame(rows, schema, orient="row")
            rows, size = [], 0


def read_text(path: Path | None, encoding: str | None = None, name: str | None = None) -> str:
    """The whole of a small text file or, with no path, of standard input."""
    name = name or (path.name if path else "standard input")
    data = b""
    for chunk in as_utf8(read_chunks(path, name), name, encoding):
        if len(data := data + chunk) > MAX_TEXT_BYTES:
            raise LimitError(f"{name} is over the limit of {MAX_TEXT_BYTES:,} bytes for a text. Split it.")
    return data.decode()


def _as_text(name: str) -> str:
    """Spell out the bytes of a name that the file system could not decode."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")
