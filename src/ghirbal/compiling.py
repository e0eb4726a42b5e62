"""How hot loops are compiled: once, into a cache, with a word to the user."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a loop over arrays. It releases the GIL, so threads can share a batch."""
    return _compile(function)


def summing_kernel(function: Function) -> Function:
    """A kernel that may add in any order, which lets long dot products use vector instructions."""
    return _compile(function, fastmath={"reassoc", "contract"})


def inlined(function: Function) -> Function:
    """Compile a step of a kernel into the kernels that call it."""
    return cast(Function, numba.njit(function, inline="always", error_model="numpy"))


def _compile(function: Function, **options: Any) -> Function:
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(function, cache=True, **options))
    except RuntimeError:
        # Numba found neither the install nor the user's cache folder writable.
        return cast(Function, numba.njit(function, **options))


class _CompilingNotice(event.Listener):
    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("ghirbal."):
            self.said = True
            logging.getLogger("ghirbal").warning("Compiling Ghirbal's inner loops. This happens once.")

    def on_end(self, ended: Any) -> None:
        """Numba requires this method."""


event.register("numba:compile", _CompilingNotice())
