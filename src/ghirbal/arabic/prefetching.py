"""Ask the processor for memory ahead of its use. A table of words is too large to stay in its cache."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from ghirbal.compiling import subroutine

BYTES, NUMBER = ir.IntType(8).as_pointer(), ir.IntType(32)
# LLVM's flags: to be read, to be kept in every cache, and of data.
FLAGS = (0, 3, 1)
WORDS_AHEAD = 24


@subroutine
def place_ahead(places: NDArray, word: int) -> int:
    """The place that a loop will need when memory asked for now has come."""
    return places[word + WORDS_AHEAD if word + WORDS_AHEAD < len(places) else word]


@intrinsic
def prefetch(_: Any, array: Any, row: Any) -> Any:
    """`prefetch(array, row)`, in a kernel. Nothing is read, so the row need not exist."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        held = context.make_array(array)(context, builder, values[0])
        stride = builder.extract_value(held.strides, 0)
        offset = builder.mul(context.cast(builder, values[1], row, types.intp), stride)
        kind = ir.FunctionType(ir.VoidType(), [BYTES, NUMBER, NUMBER, NUMBER])
        function = builder.module.declare_intrinsic("llvm.prefetch", [BYTES], kind)
        builder.call(function, [cgutils.pointer_add(builder, held.data, offset, BYTES), *map(NUMBER, FLAGS)])

    return types.void(array, row), build
