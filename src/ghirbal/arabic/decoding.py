"""UTF-8, as columns hold it, to the code points that the tokeniser reads."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.alphabet import CODE_POINTS
from ghirbal.arabic.buffers import Run
from ghirbal.compiling import kernel

_BYTES = np.arange(256)
_FOLLOWS = _BYTES >> 6 == 0b10
# For each byte: its own bits, and what it multiplies the bits before it by.
_BITS = _BYTES & np.select(
    [_BYTES < 0x80, _FOLLOWS, _BYTES < 0xE0, _BYTES < 0xF0], [0x7F, 0x3F, 0x1F, 0xF], 7
)
_FACTORS = _FOLLOWS * 2**6


def decoded(run: Run) -> Run:
    """The same texts as code points. Unlike `bytes.decode`, this lets other threads run."""
    if run.buffer.itemsize > 1:
        return run
    codes, offsets = np.empty(run.offsets[-1] - run.offsets[0] + 1, np.uint32), np.empty_like(run.offsets)
    _decode(run.buffer, run.offsets, codes, offsets)
    return Run(codes, offsets)


@kernel
def _decode(buffer: NDArray, offsets: NDArray, codes: NDArray, code_offsets: NDArray) -> None:
    # With no branch, since Arabic's mix of one-byte and two-byte characters cannot be predicted.
    code = last = 0
    code_offsets[0] = 1
    for text in range(len(offsets) - 1):
        for place in range(offsets[text], offsets[text + 1]):
            byte = buffer[np.uint64(place)]
            code = code * _FACTORS[byte] | _BITS[byte]
            last += not _FOLLOWS[byte]
            codes[np.uint64(last)] = code if np.uint64(code) < np.uint64(CODE_POINTS) else CODE_POINTS - 1
        code_offsets[text + 1] = last + 1
