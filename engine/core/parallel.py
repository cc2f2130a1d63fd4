"""Work spread over every core. Threads, because the kernels release the GIL and nothing need be copied."""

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
    """Every core that this process may use, unless BEARINGLAB_THREADS says otherwise."""
    chosen = os.environ.get("BEARINGLAB_THREADS", "")
    return max(1, int(chosen)) if chosen.isdecimal() else _cores()


@contextmanager
def on_one_thread() -> Iterator[None]:
    """Keep the work inside on this thread, where the other cores are busy with its like already."""
    before, _worker.active = getattr(_worker, "active", False), True
    try:
        yield
    finally:
        _worker.active = before


def size_of(path: Path) -> int:
    """Nothing for a file that cannot be reached; its reader says what is wrong."""
    with suppress(OSError, ValueError):
        return path.stat().st_size
    return 0


def are_short(paths: Iterable[Path]) -> bool:
    """Whether these files can be worked on side by side. Memory would otherwise grow with the cores."""
    return all(size_of(path) <= _SHORT_BYTES for path in paths)


def parallel_map(work: Callable[[Item], Result], items: Sequence[Item], control: Control) -> list[Result]:
    """Results in the order of `items`. A cancel is noticed before each item."""
    if len(items) == 1:  # left on this thread, so that the work itself can use the pool
        control.check()
        return [work(items[0])]
    return list(parallel_stream(work, items, control))


def parallel_stream(
    work: Callable[[Item], Result], items: Iterable[Item], control: Control
) -> Iterator[Result]:
    """As `parallel_map`, but the caller makes items and uses results while the others are being worked on."""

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
    # Kept alive: a search maps hundreds of batches that take a few milliseconds each.
    return ThreadPoolExecutor(threads, "bearinglab", initializer=setattr, initargs=(_worker, "active", True))
