"""Call a file that holds no table what it is."""

import re
import zipfile

from ghirbal.files.notes import FileError
from ghirbal.files.table import Request
from ghirbal.messages import say

_OLD_OFFICE = rb"\xd0\xcf\x11\xe0(?!.*W\0o\0r\0k\0b\0o\0o\0k\0).*"
# How each kind of file starts.
_FORMATS = {
    "pdf": rb"%PDF-",
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0{4}|....ftyp(?:hei|avif)"
    rb"|(?:<\?xml[^>]*>\s*)?<svg",
    "media": rb"\0...ftyp|RIFF....(?:WAVE|AVI )|OggS\0|ID3[\2-\4]|\x1aE\xdf\xa3",
    "word": rb"\{\\rtf|" + _OLD_OFFICE + "WordDocument".encode("utf-16-le"),
    "slides": _OLD_OFFICE + "PowerPoint".encode("utf-16-le"),
    "web_page": rb"(?i:(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html))",
    "database": rb"SQLite format",
    "archive": rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]",
    "model": rb"\xba\x16\x4f\x2f",  # fastText's. Ghirbal's own is a zip.
}
_ENTRIES = {"word/document.xml": "word", "ppt/presentation.xml": "slides", "model.json": "model"}


def refuse_other_format(head: bytes, request: Request) -> None:
    for key, start in _FORMATS.items():
        if re.match(start, head, re.DOTALL):
            raise _refusal(key, request)


def refuse_other_archive(archive: zipfile.ZipFile, request: Request) -> None:
    names = archive.namelist()
    for entry in _ENTRIES.keys() & names:
        raise _refusal(_ENTRIES[entry], request)
    # Python bounds what it unpacks at once only for stored and deflated entries.
    if any(entry.compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA) for entry in archive.infolist()):
        raise _refusal("archive", request)
    if "mimetype" in names and b"spreadsheet" not in (kind := archive.open("mimetype").read(100)):
        raise _refusal("slides" if b"presentation" in kind else "word", request)


def _refusal(key: str, request: Request) -> FileError:
    return request.refusal("other_format", format=say(f"files.format_{key}"))
