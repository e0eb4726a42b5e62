"""A digest of all that goes into a kernel's machine code.

Numba builds in the constants that a kernel names and the functions that it calls, from whatever file.
They are read here from memory, as Numba reads them, since the files may have changed since the import.
"""

import hashlib
import inspect
from collections import defaultdict
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.typing.templates import builtin_registry


def fingerprint(kernel: Any) -> bytes:
    package = kernel.__module__.partition(".")[0]
    visited: set[FunctionType] = set()
    templates: defaultdict[int, list[Any]] = defaultdict(list)
    for template in builtin_registry.functions:
        templates[id(getattr(template, "key", None))].append(template)

    def is_ours(module: str | None) -> bool:
        return str(module).partition(".")[0] == package

    def describe(value: Any) -> Any:
        if value is None or isinstance(value, int | str):
            return value
        if isinstance(value, tuple | list):
            return getattr(value, "_fields", None), [describe(item) for item in value]
        if isinstance(value, set | frozenset):
            return sorted(map(repr, value))
        if isinstance(value, dict):
            return {name: describe(item) for name, item in value.items()}
        if isinstance(value, np.ndarray):
            return value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
        if isinstance(value, CodeType):
            return value.co_code, value.co_names, value.co_varnames, describe(value.co_consts)
        function = inspect.unwrap(value)
        if isinstance(function, FunctionType) and is_ours(function.__module__) and function not in visited:
            visited.add(function)
            return describe([getattr(value, "targetoptions", None), *parts(function)])
        if hasattr(value, "__name__"):
            return value.__name__, getattr(value, "_fields", None)
        return value

    def parts(function: FunctionType) -> Iterator[Any]:
        yield from (function.__code__, function.__defaults__)
        yield [cell.cell_contents for cell in function.__closure__ or ()]
        names = list(_names(function.__code__))
        yield (named := [function.__globals__.get(name) for name in names])
        for value in named:
            if isinstance(value, ModuleType) and is_ours(value.__name__):
                yield [vars(value).get(name) for name in names]
        # A subroutine's options, or an overload's real body, are known only to Numba's registry.
        for template in templates.get(id(function), ()):
            yield template._overload_func, template._jit_options

    return hashlib.sha256(repr(describe(kernel)).encode()).digest()


def _names(code: CodeType) -> Iterator[str]:
    """The globals and attributes that code names, with those of the functions inside it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
