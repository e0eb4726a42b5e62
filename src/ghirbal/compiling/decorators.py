"""The ways to compile a function."""

import gc
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from ghirbal.compiling.cache import KernelCache
from ghirbal.compiling.pipelines import KernelCompiler, SubroutineCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing calls these functions from C, and each wrapper takes time to compile.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a loop over arrays. It releases the GIL, so threads can share a batch."""
    return _compile(function)


def summing_kernel(function: Function) -> Function:
    """A kernel that may add in any order, which lets long dot products use vector instructions."""
    return _compile(function, fastmath={"reassoc", "contract"})


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call, and that neither makes nor returns an array.

    It has no wrapper for Python and counts no references, so it is the quickest kind to compile.
    """
    return cast(
        Function, register_jitable(_nrt=False, pipeline_class=SubroutineCompiler, **_OPTIONS)(function)
    )


def inlined(function: Function) -> Function:
    """Compile a step of a kernel anew at each place that calls it."""
    return cast(Function, numba.njit(function, inline="always", **_OPTIONS))


def _compile(function: Function, **options: Any) -> Function:
    dispatcher = numba.njit(function, nogil=True, pipeline_class=KernelCompiler, **_OPTIONS, **options)
    dispatcher._cache = KernelCache(dispatcher)  # Where `cache=True` would put Numba's own.
    return cast(Function, dispatcher)


class _CollectorPause(event.Listener):
    """Compiling makes millions of objects, and looking for cycles among them takes a tenth of its time."""

    paused_for: Any = None

    def on_start(self, started: Any) -> None:
        if gc.isenabled() and isinstance(getattr(started.data["dispatcher"], "_cache", None), KernelCache):
            self.paused_for = started.data
            gc.disable()

    def on_end(self, ended: Any) -> None:
        if ended.data is self.paused_for:
            self.paused_for = None
            gc.enable()


event.register("numba:compile", _CollectorPause())
