"""How a long job is stopped, and how it says what it is doing."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from engine.core.errors import Cancelled
from engine.core.language.choice import language, speaking
from engine.core.language.phrases import Text


@dataclass(frozen=True)
class Progress:
    stage: str
    fraction: float  # of the whole job, 0 to 1


class Control:
    """Cancels a job and carries its events to a listener, which is called on the job's thread."""

    def __init__(self, listener: Callable[[object], None] | None = None) -> None:
        self._listener = listener
        self._stop = threading.Event()
        self.give_way: Callable[[], None] = lambda: None  # called at each check, to let urgent work go first
        self._language = language()  # the watcher's language; the job may write a report in another

    def __reduce__(self) -> tuple[type["Control"], tuple[()]]:
        """Pickle as a fresh control. Another process is cancelled by sending it no more work."""
        return Control, ()

    def cancel(self) -> None:
        self._stop.set()

    def check(self) -> None:
        self.give_way()
        if self._stop.is_set():
            raise Cancelled

    def sleep(self, seconds: float) -> None:
        self._stop.wait(seconds)
        self.check()

    def emit(self, event: object) -> None:
        if self._listener:
            self._listener(event)

    def progress(self, stage: Text, fraction: float) -> None:
        self.check()
        with speaking(self._language):
            self.emit(Progress(str(stage), fraction))

    def part(self, start: float, end: float, prefix: str = "") -> "Control":
        """Return a control for a step whose progress from 0 to 1 covers `start` to `end` of this job."""

        def forward(event: object) -> None:
            if isinstance(event, Progress):
                event = Progress(prefix + event.stage, start + (end - start) * event.fraction)
            self.emit(event)

        return self.redirected(forward)

    def redirected(self, listener: Callable[[object], None] | None) -> "Control":
        """Return a control that stops with this one but sends its events to `listener`."""
        child = Control(listener)
        child._stop, child._language, child.give_way = self._stop, self._language, self.give_way
        return child
