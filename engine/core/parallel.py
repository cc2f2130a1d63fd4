"""Spreads work over every core. It uses threads, since the kernels release the GIL and nothing is copied."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from engine.core.control import Control

Item = TypeVar("Item")
Result = TypeVar("Result")

_SHORT_BYTES = 64 << 20

_worker = threading.local()


def thread_count() -> int:
    """Return the number of cores that this process may use, unless BEARINGLAB_THREADS overrides it."""
    chosen = os.environ.get("BEARINGLAB_THREADS", "")
    return max(1, int(chosen)) if chosen.isdecimal() else _cores()


@contextmanager
def on_one_thread() -> Iterator[None]:
    """Run the block's parallel work on this thread, for when similar work already fills the other cores."""
    before, _worker.active = getattr(_worker, "active", False), True
    try:
        yield
    finally:
        _worker.active = before


def size_of(path: Path) -> int:
    """Return the file's size in bytes, or 0 if it cannot be reached. Its reader reports the problem."""
    with suppress(OSError, ValueError):
        return path.stat().st_size
    return 0


def are_short(paths: Iterable[Path]) -> bool:
    """Return whether all the files are small enough to work on at once, since each core needs memory."""
    return all(size_of(path) <= _SHORT_BYTES for path in paths)


def parallel_map(work: Callable[[Item], Result], items: Sequence[Item], control: Control) -> list[Result]:
    """Run `work` on the items in parallel and return the results in order. Each checks for a cancel."""
    if len(items) == 1:  # left on this thread, so that the work itself can use the pool
        control.check()
        return [work(items[0])]
    return list(parallel_stream(work, items, control))


def parallel_stream(
    work: Callable[[Item], Result], items: Iterable[Item], control: Control
) -> Iterator[Result]:
    """Work like `parallel_map`, but let the caller make items and use results while others are running."""

    def checked(item: Item) -> Result:
        control.check()
        return work(item)

    threads = thread_count()
    # A worker that waited for the pool would deadlock it.
    if threads == 1 or getattr(_worker, "active", False):
        return map(checked, items)
    return _pool(threads).map(checked, items)


@cache
def _cores() -> int:
    import joblib

    return joblib.cpu_count()


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    # The pool is cached because a search maps hundreds of batches that take a few milliseconds each.
    return ThreadPoolExecutor(threads, "bearinglab", initializer=setattr, initargs=(_worker, "active", True))
