"""Compile hot loops with Numba, on first use, into a cache."""

from ghirbal.compiling.cache import until_compiling
from ghirbal.compiling.decorators import inlined, kernel, subroutine, summing_kernel

__all__ = ["inlined", "kernel", "subroutine", "summing_kernel", "until_compiling"]
