"""One step of the tokeniser: the next character of a buffer of UTF-8 bytes or of whole code points."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.alphabet import CODE_POINTS
from ghirbal.compiling import subroutine

REPLACEMENT = ord("\N{REPLACEMENT CHARACTER}")


@subroutine
def decode(buffer: NDArray, at: int, end: int) -> tuple[int, int]:
    """The code point at `at`, and where the next one starts."""
    lead = np.int64(buffer[np.uint64(at)])
    if buffer.itemsize > 1 or lead < 0xC0:
        return int(lead), at + 1
    if lead < 0xE0 and at + 1 < end:
        return int((lead & 0x1F) << 6 | buffer[np.uint64(at + 1)] & 0x3F), at + 2
    size = 3 if lead < 0xF0 else 4
    if at + size > end:
        return REPLACEMENT, end
    code = lead & (0x7F >> size)
    for place in range(at + 1, at + size):
        code = code << 6 | buffer[np.uint64(place)] & 0x3F
    return min(int(code), CODE_POINTS - 1), at + size
