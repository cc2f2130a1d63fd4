"""The decorators that compile every Numba kernel, and the cache of their machine code.

Numba notices changes in a kernel's own file only, so a kernel must use nothing from another.
"""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import llvmlite.binding
import numba
import platformdirs
from numba.core import caching

from engine import VERSION
from engine.core.folders import data_folder

# Reordering sums is what lets a reduction use vector registers. NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz"}
_OPTIONS: dict[str, Any] = {"fastmath": _FAST_MATH, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make a kernel that compiles on first use, is cached on disk if possible, and runs without the GIL."""
    compiled: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable
        compiled._cache = _OptionalCache(function)
    return compiled


def kernel_part(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make a helper that only kernels can call. It compiles faster, and is cached inside its callers."""
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
    part: Callable[..., Any] = numba.njit(**options)(function)
    return part


class _FrozenLocator(caching.UserWideCacheLocator):
    """A fixed cache folder for the frozen program. Numba's own would change with the working folder."""

    def get_cache_path(self) -> str:
        moved = os.environ.get("BEARINGLAB_HOME")
        usual = platformdirs.user_cache_path("BearingLab", appauthor=False)
        cache = data_folder() / "Cache" if moved else usual  # not shown
        # Computers that share a home folder, and the two Windows executables, each get their own cache.
        owner = (llvmlite.binding.get_host_cpu_name(), os.environ.get("NUMBA_CPU_NAME"), sys.executable)
        return str(cache / f"kernels-{VERSION}-{hashlib.sha256(ascii(owner).encode()).hexdigest()[:12]}")


class _FrozenFiles(caching.CompileResultCacheImpl):
    _locator_classes = [_FrozenLocator]  # noqa: RUF012


class _OptionalCache(caching.FunctionCache):
    """A kernel cache that recompiles instead of failing when the disk is full or the cache is damaged."""

    _impl_class = _FrozenFiles if getattr(sys, "frozen", False) else caching.CompileResultCacheImpl

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # a damaged cache can raise any exception
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)
