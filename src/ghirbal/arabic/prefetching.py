"""Ask the processor for memory ahead of its use. A table of words is too large to stay in its cache."""

from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

BYTES, NUMBER = ir.IntType(8).as_pointer(), ir.IntType(32)
# LLVM's flags: to be read, to be kept in every cache, and of data.
FLAGS = (0, 3, 1)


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
