"""Arrays in temporary files, for the channels of a recording that is too large to hold in memory at once."""

import mmap
import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from typing import TypeVar

import numpy as np

from engine.core.curve import Array

Item = TypeVar("Item")

MOST_HELD_VALUES = 70_000_000  # of all the channels together
_maps: list[weakref.ref[mmap.mmap]] = []


def allocate_array(count: int, in_all: int) -> Array:
    """Return an empty float64 array. It is on disk if `in_all`, the size of all channels, is too large."""
    if in_all <= MOST_HELD_VALUES or not count:
        return np.empty(count)
    try:
        with tempfile.TemporaryFile() as file:
            # Writing to a mapped file on a full disk would kill the program, so the room is claimed first.
            if hasattr(os, "posix_fallocate"):
                os.posix_fallocate(file.fileno(), 0, 8 * count)
            file.truncate(8 * count)
            mapped = mmap.mmap(file.fileno(), 8 * count)
    except OSError:
        return np.empty(count)
    _maps.append(weakref.ref(mapped, _maps.remove))
    return np.frombuffer(mapped)


def in_turn(items: Iterable[Item]) -> Iterator[Item]:
    """Yield the items, releasing the memory of disk-backed arrays after each one."""
    for item in items:
        yield item
        for reference in tuple(_maps):
            if (mapped := reference()) is not None and hasattr(mmap, "MADV_DONTNEED"):
                mapped.madvise(mmap.MADV_DONTNEED)
