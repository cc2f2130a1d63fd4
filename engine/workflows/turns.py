"""Watchers in one process work in turn. All at once they would finish no sooner, and starve the window."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from engine.core.control import Control

LONGEST_TURN_S = 5.0  # after this the next one starts anyway, so that a hung share holds up no other bench

_queue: list[object] = []
_changed = threading.Condition()
_begun = 0.0  # when the first in the queue got its turn


@contextmanager
def own_turn(control: Control) -> Iterator[None]:
    """Wait until the watchers that came earlier have had their turn."""
    global _begun
    ticket = object()
    try:
        with _changed:
            _queue.append(ticket)
            while ticket in _queue[1:]:
                control.check()
                if time.monotonic() - _begun > LONGEST_TURN_S:
                    _leave(_queue[0])
                else:
                    _changed.wait(0.2)
            _begun = time.monotonic()
        yield
    finally:
        _leave(ticket)


def _leave(ticket: object) -> None:
    global _begun
    with _changed:
        if ticket in _queue:
            if ticket is _queue[0]:
                _begun = time.monotonic()
            _queue.remove(ticket)
            _changed.notify_all()
