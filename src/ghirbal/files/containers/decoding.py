"""From bytes to valid UTF-8, and from that to blocks of whole lines."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain, islice
from math import inf

import numpy as np
import polars as pl
from charset_normalizer import from_bytes

from ghirbal.files.notes import refusal
from ghirbal.files.table import peek
from ghirbal.limits import MAX_ROW_BYTES

_SAMPLE_WORDS = 2_000
# Not direction marks, nor drawn-out laughter: both count as mess in a sound file.
_WORD_BEYOND_ASCII = re.compile(rb"(?<![\x80-\xfc])[\x80-\xfc]{2,22}(?![\x80-\xfc])")
_ARABIC_OR_EMOJI_IN_UTF8 = re.compile(rb"(?:[\xd8\xd9][\x80-\xbf]){3}|\xf0\x9f[\x80-\xbf]{2}")
# In order of preference. Any bytes at all are valid Windows-1256, so it must also read well.
_MAX_MESS_RATIO = {"utf_8": inf, "utf_16": inf, "cp1256": 0.2}


def as_utf8(chunks: Iterator[bytes], name: str, encoding: str | None) -> Iterator[bytes]:
    """Yield the text as UTF-8 chunks that end between letters, with no byte-order mark."""
    head, chunks = peek(chunks, b"")
    if not encoding:
        encoding = _find_encoding(head, name)
        chunks = _refusing_utf8(chunks, name) if encoding == "cp1256" else chunks
    decoded = _decode_strictly(chunks, name, encoding)
    first = next(decoded).removeprefix(codecs.BOM_UTF8)
    # Every other byte of Latin or Arabic in UTF-16 is one of these, which are valid in any encoding.
    if len(re.findall(rb"[\0\6]", first[:1000])) > len(first[:1000]) / 3:
        raise refusal("control_bytes", file=name)
    return chain([first], decoded)


def _find_encoding(head: bytes, name: str) -> str:
    # With no threshold, every encoding that fits is a match. Otherwise untidy UTF-8 can lose to Windows-1256.
    matches = from_bytes(_sample(head), cp_isolation=list(_MAX_MESS_RATIO), threshold=inf)
    mess = {name: match.chaos for match in matches for name in match.could_be_from_charset}
    for encoding, most in _MAX_MESS_RATIO.items():
        if mess.get(encoding, inf) < most:
            return encoding
    raise refusal("unknown_encoding", file=name)


def _sample(head: bytes) -> bytes:
    """The bytes in which encodings differ. Among IDs, links and keys, garbled words would pass unnoticed."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return head[:2]
    words = [found[0] for found in islice(_WORD_BEYOND_ASCII.finditer(head), _SAMPLE_WORDS)]
    if len(words) > 1 and head.endswith(words[-1]):
        words.pop()  # It may be cut off inside a letter.
    return b" ".join(words)


def _refusing_utf8(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """Windows-1256 decodes anything, so strict decoding alone would garble rows appended in UTF-8."""
    line = 1
    for chunk in chunks:
        if found := _ARABIC_OR_EMOJI_IN_UTF8.search(chunk):
            raise refusal("mixed_encodings", file=name, line=line + count_lines(chunk[: found.start()]))
        yield chunk
        line += count_lines(chunk)


def _decode_strictly(chunks: Iterator[bytes], name: str, encoding: str) -> Iterator[bytes]:
    try:
        "".encode(encoding)  # Refuses codecs that are not for text, too.
    except (LookupError, ValueError):
        raise refusal("no_such_encoding", file=name, encoding=encoding) from None
    decoder = codecs.getincrementaldecoder(encoding)()
    encoding = codecs.lookup(encoding).name
    line, chunk, cut_letter = 1, b"", b""
    try:
        for chunk in chunks:
            if encoding == "utf-8":
                chunk, cut_letter = _checked_utf8(cut_letter + chunk)
            else:
                chunk = decoder.decode(chunk).encode()
            yield chunk
            line += count_lines(chunk)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
        raise refusal("bad_bytes", file=name, line=line, encoding=encoding) from error
    if cut_letter or decoder.getstate()[0]:
        raise refusal("cut_letter", file=name, line=line, encoding=encoding)


def _checked_utf8(data: bytes) -> tuple[bytes, bytes]:
    """Split valid UTF-8 from the start of a letter that the next chunk finishes."""
    cut = re.search(rb"([\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})\Z", data[-3:])
    whole = data[: -len(cut[0])] if cut else data
    try:
        as_series(whole)  # Fifteen times as fast as decoding.
    except pl.exceptions.PolarsError:
        whole.decode()  # Raises, with the place.
    return whole, data[len(whole) :]


def count_lines(data: bytes | memoryview) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def as_series(data: bytes) -> pl.Series:
    """UTF-8 as one Polars string."""
    return pl.Series([data], dtype=pl.Binary).cast(pl.String)


def line_blocks(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """Regroup chunks so that each ends with a line feed."""
    first, chunks = peek(chunks, b"")
    if re.match(rb"[^\r\n]*+\r[^\r\n]", first):  # The line ends of Excel for Mac.
        chunks = (re.sub(rb"\r\n?", b"\n", chunk) for chunk in chunks)
    rest = b""
    for chunk in chunks:
        if len(rest) > MAX_ROW_BYTES:
            raise refusal("long_line", file=name, limit=MAX_ROW_BYTES)
        if end := chunk.rfind(b"\n") + 1:
            yield b"".join([rest, memoryview(chunk)[:end]])
            rest = b""
        rest += chunk[end:]
    if rest:
        yield rest + b"\n"
