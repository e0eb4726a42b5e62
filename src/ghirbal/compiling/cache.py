"""Compiled kernels on disk.

Numba's own cache goes stale when a step or constant in another file changes, and raises an error when
a file is damaged. Here each file starts with one checksum of its contents and of the kernel's
fingerprint, so a stale, damaged or half-written file is only a miss.
"""

import hashlib
import logging
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numba
import numba.cpython.hashing  # It defines symbols that cached code may link to.
from numba.core import caching, runtime, serialize

from ghirbal.compiling.fingerprint import fingerprint
from ghirbal.messages import say

_CHECKSUM_SIZE = hashlib.sha256().digest_size
_only_loading = ContextVar("only_loading", default=False)


class _NotCached(Exception):
    pass


@contextmanager
def until_compiling() -> Iterator[None]:
    """Run a block as far as its kernels are compiled already, so that it loads them."""
    token = _only_loading.set(True)
    try:
        with suppress(_NotCached):
            yield
    finally:
        _only_loading.reset(token)


class KernelCache(caching.NullCache):
    """What a Numba dispatcher consults before and after it compiles. Each signature has one file."""

    def __init__(self, kernel: Any) -> None:
        self.kernel = kernel

    def load_overload(self, signature: Any, context: Any) -> Any:
        compiled = self._storage and self._read(signature, context)
        if compiled is None:
            if _only_loading.get():
                raise _NotCached
            _say_once(say("running.compiling") if self._storage else say("running.no_cache_folder"))
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._storage is None or not self._storage.check_cachable(compiled):
            return
        payload = serialize.dumps(self._storage.reduce(compiled))
        path = self._path(signature, compiled.codegen)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self._checksum(payload) + payload)
        except OSError as error:
            _say_once(say("running.cache_not_written", folder=str(path.parent), reason=error.strerror))

    @cached_property
    def _storage(self) -> Any:
        """Numba's choice of a writable folder, and its way to store machine code."""
        try:
            return caching.CompileResultCacheImpl(self.kernel.__wrapped__)
        except RuntimeError:
            return None

    def _read(self, signature: Any, context: Any) -> Any:
        with suppress(OSError):
            stored = self._path(signature, context.codegen()).read_bytes()
            checksum, payload = stored[:_CHECKSUM_SIZE], stored[_CHECKSUM_SIZE:]
            if checksum == self._checksum(payload):
                # Machine code needs only the runtime. Numba's cache loads the whole compiler, in 0.2 s.
                runtime.rtsys.initialize(context)
                return self._storage.rebuild(context, pickle.loads(payload))
        return None

    def _path(self, signature: Any, codegen: Any) -> Path:
        # The name of a named tuple's type leaves out its fields.
        arguments = [(str(argument), getattr(argument, "fields", None)) for argument in signature]
        compiler = (sys.implementation.cache_tag, numba.__version__, numba.config.BOUNDSCHECK)
        variant = hashlib.sha256(repr((arguments, compiler, codegen.magic_tuple())).encode()).hexdigest()
        name = f"{self.kernel.__module__.rpartition('.')[2]}.{self.kernel.__name__}.{variant[:16]}.nbc"
        return Path(self._storage.locator.get_cache_path(), name)

    def _checksum(self, payload: bytes) -> bytes:
        return hashlib.sha256(fingerprint(self.kernel) + payload).digest()


@cache
def _say_once(message: str) -> None:
    logging.getLogger("ghirbal").warning(message)
