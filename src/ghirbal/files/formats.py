"""Tell an input's format from its contents, and hand it to its reader."""

import codecs
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ghirbal.files.choosing.parts import read_parts
from ghirbal.files.containers import arrow, folder
from ghirbal.files.containers.arff import is_arff, read_arff
from ghirbal.files.containers.decoding import as_utf8, line_blocks
from ghirbal.files.containers.delimited import read_delimited
from ghirbal.files.containers.json_table import frames_of, read_json
from ghirbal.files.containers.json_values import is_json, read_values
from ghirbal.files.containers.layout import find_layout
from ghirbal.files.containers.lines import is_fasttext, read_fasttext, read_lines
from ghirbal.files.containers.markup import as_records, read_xml
from ghirbal.files.containers.resaved import as_first_saved, resaving_separator
from ghirbal.files.containers.streams import ZIP, Stream
from ghirbal.files.containers.workbook_size import check_archive, check_size, is_workbook
from ghirbal.files.notes import FileError, Notes
from ghirbal.files.other_formats import refuse_other_archive, refuse_other_format
from ghirbal.files.sources import telegram, whatsapp, x
from ghirbal.files.sources.feeds import feed_items
from ghirbal.files.table import Request, Table, peek

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|rss\b|feed\b)")


def read_table(stream: Stream, request: Request) -> Table:
    if stream.files:
        return _read_files(list(stream.files), request)
    if stream.path and stream.path.is_dir():
        return _read_files(folder.files_in_folder(stream.path), request)
    head, chunks = peek(stream.chunks(), b"")
    if head.startswith((arrow.PARQUET, arrow.ARROW_FILE, arrow.ARROW_STREAM)):
        return arrow.read_arrow(head, stream.plain_path or chunks, request)
    if head.startswith(ZIP):
        return _read_zip(stream, chunks, request)
    if head.lstrip()[:1] == b"<" and telegram.is_telegram_page(head):
        return telegram.read_telegram_page(as_utf8(chunks, request.name, "utf-8"), request)
    refuse_other_format(head, request)
    if head.startswith(_OLD_OFFICE):
        return _read_workbook(_whole(chunks, request), request)
    if _XML.match(head) or (stream.suffix in (".xml", ".rss", ".atom") and b"<" in head[:8]):
        if (items := feed_items(document := read_xml(chunks, request))) is None:
            return read_json(iter([[as_records(document, request)]]), request)
        return Table(frames_of([items], request), ragged=True)
    return _read_text(chunks, stream.suffix, head.startswith(codecs.BOM_UTF8), request)


def _read_text(chunks: Iterator[bytes], suffix: str, has_bom: bool, request: Request) -> Table:
    head, chunks = peek(as_utf8(chunks, request.name, request.encoding), b"")
    if not head or head.isspace():
        raise request.refusal("empty")
    if request.separator is None and is_json(head, suffix):
        return read_json(read_values(chunks, request.name), request)
    first, blocks = peek(line_blocks(chunks, request.name), b"")
    if request.separator is None:
        if is_arff(first):
            return read_arff(blocks, request)
        if whatsapp.is_chat(first):
            return whatsapp.read_chat(blocks, request)
        if is_fasttext(first):
            return read_fasttext(blocks)
        if outer := resaving_separator(first):
            request.say("resaved", separator=outer)
            first, blocks = peek((as_first_saved(block, outer) for block in blocks), b"")
    if layout := find_layout(first, suffix, request):
        return read_delimited(blocks, layout, request, guarded=has_bom)
    return read_lines(blocks, request)


def _read_zip(stream: Stream, chunks: Iterator[bytes], request: Request) -> Table:
    source = stream.plain_path or io.BytesIO(_whole(chunks, request))
    try:
        archive = zipfile.ZipFile(source)
        refuse_other_archive(archive, request)
        if not is_workbook(archive):
            if stream.is_entry:
                raise request.refusal("zip_in_zip")  # They would multiply the limit on size.
            return _read_files(folder.files_in_zip(archive, request), request, zipped=True)
        check_archive(archive, request.name)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        kind = "workbook" if stream.suffix in (".xlsx", ".ods") else "zip"
        raise request.refusal("damaged", format=kind, reason=str(error)) from error
    data = source.getvalue() if isinstance(source, io.BytesIO) else source.read_bytes()
    return _read_workbook(data, request)


def _read_workbook(data: bytes, request: Request) -> Table:
    from ghirbal.files.containers.workbook import read_workbook  # Its library is slow to import.

    return read_workbook(data, request)


def _read_files(files: list[Stream], request: Request, zipped: bool = False) -> Table:
    """A zip or a folder: an archive from X, a text in each file, or tables and exports."""
    if request.sheet is None and (parts := [file.name for file in x.archive_files(files)]):
        request.say("parts", parts=parts)
        sheets = [file.name for file in files if folder.is_table(file)]
        return replace(read_json(x.archive_posts(files), request), sheets=sheets, sheets_read=parts)
    tables, texts = list(filter(folder.is_table, files)), list(filter(folder.is_document, files))
    lone = zipped and len(texts) == 1
    unasked = request.sheet is None and request.separator is None
    if unasked and len(texts) > len(tables) and not lone and _is_one_text(texts[0], request):
        return folder.read_documents(files, request)
    if not tables + texts:
        raise request.refusal("no_texts")
    folder.report_left_out(files, tables + texts, "files_left_out", request)
    # messages10.html follows messages9.html.
    in_order = sorted(tables + texts, key=lambda file: re.sub(r"\d+", lambda run: run[0].zfill(9), file.name))
    return read_parts({file.name: partial(_read_part, file) for file in in_order}, "file", request)


def _read_part(file: Stream, request: Request) -> Table:
    # `sheet` has chosen the file, so a workbook's sheets are chosen by their contents.
    return read_table(file, replace(request, name=f"{request.name}/{file.name}", sheet=None))


def _is_one_text(file: Stream, request: Request) -> bool:
    """An article's lines may split like a table's, so in a class folder only a chat is not one text."""
    try:
        table = read_table(file, replace(request, notes=Notes(quiet=True)))
        return table.platform is None and ("/" in file.name or next(table.frames).width == 1)
    except FileError:
        return True


def _whole(chunks: Iterator[bytes], request: Request) -> bytes:
    data = io.BytesIO()
    for chunk in chunks:
        check_size(data.tell() + len(chunk), request.name)
        data.write(chunk)
    return data.getvalue()
