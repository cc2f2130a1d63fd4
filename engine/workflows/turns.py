"""Makes the watchers in one process work in turn, since several busy threads starve the window of the GIL."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from engine.core.control import Control

LONGEST_TURN_S = 5.0  # after this the next one starts anyway, so that a hung share holds up no other bench

_queue: list[object] = []  # one ticket for each watcher; the first has the turn
_changed = threading.Condition()
_turn_began = 0.0


@contextmanager
def own_turn(control: Control) -> Iterator[None]:
    """Wait until the watchers that came earlier have had their turn."""
    global _turn_began
    ticket = object()
    try:
        with _changed:
            _queue.append(ticket)
            while ticket in _queue[1:]:
                control.check()
                if time.monotonic() - _turn_began > LONGEST_TURN_S:
                    _leave(_queue[0])
                else:
                    _changed.wait(0.2)
            _turn_began = time.monotonic()
        yield
    finally:
        _leave(ticket)


def _leave(ticket: object) -> None:
    global _turn_began
    with _changed:
        if ticket in _queue:
            if ticket is _queue[0]:
                _turn_began = time.monotonic()
            _queue.remove(ticket)
            _changed.notify_all()
