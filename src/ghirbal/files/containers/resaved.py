"""Undo a spreadsheet's saving of a CSV file that it had split at the wrong separator.

It quotes each line whole where it must, and pads all lines with its own separator to one width.
"""

import re
from itertools import islice

from ghirbal.files.containers.dialect import Dialect
from ghirbal.files.table import SAMPLE_ROWS

_SEPARATORS = ",;\t"
_SAMPLE_BYTES = 2**16


def resaving_separator(block: bytes) -> str | None:
    """The first line is then one cell and padding, and the lines without theirs are another's table."""
    padded = re.match(rb"[^\n]*?([,;\t])\1*+\r?\n", block[:_SAMPLE_BYTES])
    if not padded:
        return None
    outer, sample = padded[1].decode(), block[: block.find(b"\n", _SAMPLE_BYTES) + 1 or None]
    if any(next(Dialect(outer).records(padded[0].decode()))[2][1:]):
        return None
    text = as_first_saved(sample, outer).decode()
    for inner in _SEPARATORS.replace(outer, ""):
        widths = [len(cells) for _, _, cells in islice(Dialect(inner).records(text), SAMPLE_ROWS)]
        if widths[0] > 1 and widths[1:].count(widths[0]) >= len(widths) / 2:
            return outer
    return None


def as_first_saved(block: bytes, outer: str) -> bytes:
    rows = (cells for _, _, cells in Dialect(outer).records(block.decode()))
    return "".join(outer.join(cell or "" for cell in row).rstrip(outer) + "\n" for row in rows).encode()
