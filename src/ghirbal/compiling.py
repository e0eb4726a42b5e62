"""How hot loops are compiled: once, into a cache, with a word to the user."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a loop over arrays. It releases the GIL, so threads can share a batch."""
    try:
        compiled = numba.njit(function, cache=True, nogil=True, error_model="numpy")
    except RuntimeError:
        # Numba found neither the install nor the user's cache folder writable.
        compiled = numba.njit(function, nogil=True, error_model="numpy")
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Compile a step of a kernel into the kernels that call it."""
    return cast(Function, numba.njit(function, inline="always", error_model="numpy"))


class _CompilingNotice(event.Listener):
    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("ghirbal."):
            self.said = True
            logging.getLogger("ghirbal").warning("Compiling Ghirbal's inner loops. This happens once.")

    def on_end(self, ended: Any) -> None:
        """Numba requires this method."""


event.register("numba:compile", _CompilingNotice())
