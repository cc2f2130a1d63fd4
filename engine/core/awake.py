"""Keep the PC from sleeping while a recording or a watch runs."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager

ES_CONTINUOUS = 0x80000000
ES_SYSTEM_REQUIRED = 0x00000001


def set_execution_state(flags: int) -> int:
    """Tell Windows what the calling thread needs, and return what it needed before."""
    if sys.platform != "win32":
        return ES_CONTINUOUS
    call = ctypes.windll.kernel32.SetThreadExecutionState
    call.argtypes, call.restype = [ctypes.c_uint32], ctypes.c_uint32
    return int(call(flags))


@contextmanager
def awake() -> Iterator[None]:
    """Hold off Windows' idle sleep until the block ends. The screen may still turn off.

    Windows keeps the request for each thread, so enter and leave the block on the same one. Blocks may nest.
    On other systems this does nothing.
    """
    before = set_execution_state(ES_CONTINUOUS | ES_SYSTEM_REQUIRED)
    try:
        yield
    finally:
        set_execution_state(ES_CONTINUOUS | before)
