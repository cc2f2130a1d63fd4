"""Background work: the only code that makes a QThread.

    task = Task(self, self._show_result, self.message.show_error)
    task.start(lambda control: train(entries, settings, control))

A job gets an `engine.core.control.Control`, imports its heavy modules itself, and never touches a widget.
"""

import gc
import sys
import threading
import time
from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal, SignalInstance

from engine.core.control import Control, Progress
from engine.core.errors import Cancelled, InputError
from engine.core.language.phrases import phrase

Job = Callable[[Control], object]
Receiver = Callable[..., object] | SignalInstance

_DELIVERY_MS = 40
_BUSY_S = (0.014, 0.2)  # without a pulse for this long, the window is busy; for longer, it is blocked
_LIBRARY_MODULES = 20
_STACK_BYTES = 16 << 20  # macOS gives a thread 512 kB, too little to compile kernels in

_libraries_loaded = threading.Event()
_libraries_loaded.set()


class _Run(QThread):
    """One job's thread. It is polled and sends no signal, so nothing arrives after its Task has ended it."""

    def __init__(self, job: Job, waits: bool) -> None:
        super().__init__()
        self.job, self.waits = job, waits
        self.events: deque[object] = deque()
        self.control = Control(self.events.append)
        self.result: object = None
        self.error: Exception | None = None
        self.setStackSize(_STACK_BYTES)

    def run(self) -> None:
        try:
            while self.waits and not _libraries_loaded.wait(0.05):
                self.control.check()
            self.result = self.job(self.control)
        except Exception as error:
            self.error = error


# Runs are held until they finish, so that each thread and its job's objects are freed on the GUI thread.
_runs: set[_Run] = set()


class Task(QObject):
    """A task runs one background job at a time. Every signal is sent on the GUI thread.

    A run ends exactly once, with `ended` and then one of `done`, `cancelled` or `failed`.
    """

    started = Signal()
    progressed = Signal(object)  # the latest Progress
    emitted = Signal(object)  # a list of the other events since the last delivery, in order
    ended = Signal()
    done = Signal(object)  # what the job returned
    cancelled = Signal()
    failed = Signal(object)  # an InputError; a bug is also sent to the unexpected-error dialog

    def __init__(
        self, parent: QObject | None = None, done: Receiver | None = None, failed: Receiver | None = None
    ) -> None:
        super().__init__(parent)
        if done is not None:
            self.done.connect(done)
        if failed is not None:
            self.failed.connect(failed)
        self._run: _Run | None = None
        self._timer = QTimer(self, interval=_DELIVERY_MS)
        self._timer.timeout.connect(self._poll)
        self._pulse, self._beat_at = QTimer(self, interval=8, timerType=Qt.TimerType.PreciseTimer), 0.0
        self._pulse.timeout.connect(self._beat)

    @property
    def running(self) -> bool:
        return self._run is not None

    def start(self, job: Job) -> None:
        """Start `job` on a new thread, cancelling any run in progress."""
        self._begin(_Run(job, waits=True))

    def start_unhurried(self, job: Job) -> None:
        """Start a job that pauses whenever the window is busy, since sharing the GIL doubles a repaint."""
        run = _Run(job, waits=True)
        run.control.give_way = self._give_way
        self._begin(run)
        self._pulse.start()

    def _beat(self) -> None:
        self._beat_at = time.monotonic()

    def _give_way(self) -> None:
        while _BUSY_S[0] < time.monotonic() - self._beat_at < _BUSY_S[1]:
            time.sleep(0.004)

    def preload(self, imports: Callable[[], None]) -> None:
        """Run `imports` while other jobs wait: two threads importing one library can see it half loaded."""

        def job(control: Control) -> None:
            try:
                imports()
            finally:
                _libraries_loaded.set()

        _libraries_loaded.clear()
        self._begin(_Run(job, waits=False))

    def _begin(self, run: _Run) -> None:
        self.cancel()
        _forget_finished()
        self._run = run
        _runs.add(run)
        run.start()
        self._timer.start()
        self.started.emit()

    def cancel(self) -> None:
        """End the run at once. Its thread stops at its next check, and any later output is dropped."""
        if run := self._run:
            run.control.cancel()
            self._deliver(run)
            if self._release(run):
                self.cancelled.emit()

    def _poll(self) -> None:
        if run := self._run:
            finished = run.isFinished()
            self._deliver(run)
            if finished and self._release(run):
                self._conclude(run)

    def _deliver(self, run: _Run) -> None:
        events = [run.events.popleft() for _ in range(len(run.events))]
        if progress := [event for event in events if isinstance(event, Progress)]:
            self.progressed.emit(progress[-1])
        if others := [event for event in events if not isinstance(event, Progress)]:
            self.emitted.emit(others)

    def _release(self, run: _Run) -> bool:
        """Detach `run` and emit `ended`. Return False if a signal handler has ended it already."""
        if self._run is not run:
            return False
        self._run = None
        self._timer.stop()
        self._pulse.stop()
        _forget_finished()
        self.ended.emit()
        return True

    def _conclude(self, run: _Run) -> None:
        error, run.error = run.error, None  # breaks a cycle: the traceback refers back to the run
        if error is None:
            self.done.emit(run.result)
        elif isinstance(error, Cancelled):
            self.cancelled.emit()
        elif isinstance(error, InputError):
            self.failed.emit(error)
        elif isinstance(error, MemoryError):
            self.failed.emit(
                InputError(
                    phrase("The computer ran out of memory."), phrase("Close other programs and retry.")
                )
            )
        else:
            self.failed.emit(
                InputError(phrase("An unexpected error stopped the job."), phrase("Your work is still open."))
            )
            sys.excepthook(type(error), error, error.__traceback__)


def busy() -> bool:
    """Return whether any thread is still at work, including cancelled ones."""
    _forget_finished()
    return bool(_runs)


def stop_all() -> None:
    """Cancel every job and wait for its thread. A thread that outlived the program would crash it."""
    for run in _runs:
        run.control.cancel()
    while _runs:
        _runs.pop().wait()


def _forget_finished() -> None:
    for run in [run for run in _runs if run.isFinished()]:
        run.wait()
        _runs.discard(run)


class GarbageCollector(QObject):
    """This object runs Python's cyclic garbage collection on the GUI thread.

    Otherwise the collection runs on whichever thread happens to allocate, and would destroy widgets there.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._modules = len(sys.modules)
        timer = QTimer(self, interval=100)
        timer.timeout.connect(self.collect)
        timer.start()

    def collect(self) -> None:
        working = busy()
        young, _, old = gc.get_count()
        if len(sys.modules) > self._modules + _LIBRARY_MODULES:
            # A library has loaded. Its objects are permanent, and scanning them would stall the window.
            self._modules = len(sys.modules)
            gc.freeze()
        # A full collection can take a tenth of a second, so it waits for a quiet moment if it can.
        elif old > (3000 if working else 35):
            gc.collect()
        elif young > 700:
            gc.collect(1)  # both young generations, so that survivors never pile up for one long scan
