"""The one way that kernels are compiled, and where their machine code is kept."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from numbers import Number
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba
import numpy as np
import platformdirs
from numba.core import caching

from engine import VERSION
from engine.curve import Array
from engine.folders import data_folder

# Reordering sums is what lets a reduction use vector registers. NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz"}
_OPTIONS: dict[str, Any] = {"fastmath": _FAST_MATH, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compiled on first use, cached on disk where that is possible, and run without the GIL."""
    compiled: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable
        compiled._cache = _OptionalCache(function)
    return compiled


def kernel_part(function: Callable[..., Any]) -> Callable[..., Any]:
    """For kernels to call, and never Python, so it compiles sooner. It is cached within them."""
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
    part: Callable[..., Any] = numba.njit(**options)(function)
    return part


@kernel_part
def aligned(size: int) -> Array:
    """Zeros of float32 that start on a cache line."""
    memory = np.zeros(size + 16, np.float32)
    start = (64 - np.int64(memory.ctypes.data) % 64) % 64 // 4
    return memory[start : start + size]


def _used_by(function: Any) -> Iterator[object]:
    """The constants that a kernel names, and the code of the kernels that it calls."""
    for value in map(function.__globals__.get, function.__code__.co_names):
        if called := getattr(value, "py_func", None):
            yield called.__code__.co_code, called.__code__.co_names, called.__code__.co_consts
            yield from _used_by(called)
        elif written := getattr(value, "_defn", None):  # an intrinsic, which its whole file goes into
            with suppress(OSError):  # a frozen program has no source, and never changes
                yield hashlib.sha256(Path(written.__code__.co_filename).read_bytes()).digest()
        elif isinstance(value, Number | tuple):
            yield value


class _FrozenLocator(caching.UserWideCacheLocator):
    """Numba's own choice for a frozen program depends on the working folder, so it would seldom be found."""

    def get_cache_path(self) -> str:
        moved = os.environ.get("BEARINGLAB_HOME")
        usual = platformdirs.user_cache_path("BearingLab", appauthor=False)
        cache = data_folder() / "Cache" if moved else usual  # not shown
        # Computers that share a home folder, and Windows' two executables, each keep their own.
        owner = (llvmlite.binding.get_host_cpu_name(), os.environ.get("NUMBA_CPU_NAME"), sys.executable)
        return str(cache / f"kernels-{VERSION}-{hashlib.sha256(ascii(owner).encode()).hexdigest()[:12]}")


class _FrozenFiles(caching.CompileResultCacheImpl):
    _locator_classes = [_FrozenLocator]  # noqa: RUF012


class _OptionalCache(caching.FunctionCache):
    """A full disk or a damaged cache costs a compilation, never the result."""

    _impl_class = _FrozenFiles if getattr(sys, "frozen", False) else caching.CompileResultCacheImpl

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """Numba looks only at the kernel's own file, but compiles in what it uses from others."""
        used = hashlib.sha256(ascii([*_used_by(self._py_func)]).encode()).hexdigest()
        return *super()._index_key(sig, codegen), used

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # damage can raise any kind
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)
