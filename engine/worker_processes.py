"""Further processes for thousands of short files, whose work is so much Python that threads take turns.

They only stand in for the threads of `parallel`. Whatever one cannot do, for whatever reason, the thread does
itself, so results and errors are the same with and without them.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Generic, Self

from engine.control import Control
from engine.language.choice import Locale, language, region, set_locale
from engine.parallel import Item, Result, are_short, thread_count

FEWEST_FILES = 150  # fewer are done before a process has loaded its libraries
_MOST_PROCESSES = 5  # each takes about 250 MB
_POLL_S = 0.05

_allowed = False
_early: list[tuple[BaseProcess, Connection]] = []


def allow() -> None:
    """For the program itself. Each process runs the main module again, which a user's script may not bear."""
    global _allowed
    _allowed = True


def start_early(paths: Sequence[Path], module: str) -> None:
    """For the next `Workers`, so that they import the module of its work while this process does."""
    _early[:] = _early or _started(paths, module)


def _started(paths: Sequence[Path], module: str | None = None) -> list[tuple[BaseProcess, Connection]]:
    pays = _allowed and len(paths) >= FEWEST_FILES and are_short(paths)
    context = multiprocessing.get_context("spawn")  # a fork would copy the locks of other threads
    started: list[tuple[BaseProcess, Connection]] = []
    with suppress(OSError):
        for _ in range(min(thread_count() - 1, _MOST_PROCESSES) if pays else 0):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, module), daemon=True)
            process.start()
            theirs.close()
            started.append((process, ours))
    return started


class Workers(Generic[Item, Result]):
    """Called by threads in place of `work`, which must be a module's function or a `partial` of one."""

    def __init__(
        self, work: Callable[[Item, Control], Result], paths: Sequence[Path], control: Control
    ) -> None:
        self._work, self._paths, self._control = work, paths, control
        self._idle: SimpleQueue[Connection] = SimpleQueue()

    def __enter__(self) -> Self:
        self._processes, _early[:] = _early[:] or _started(self._paths), []
        for _, pipe in self._processes:
            threading.Thread(target=self._brief, args=(pipe,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        for process, _pipe in self._processes:
            process.kill()
            process.join()

    def __call__(self, item: Item) -> Result:
        with suppress(Empty, EOFError, OSError):
            if answer := self._ask(self._idle.get_nowait(), item):
                return answer[0]
        return self._work(item, self._control)

    def _ask(self, pipe: Connection, item: Item) -> list[Result]:
        pipe.send(item)
        while not pipe.poll(_POLL_S):
            self._control.check()
        answer: list[Result] = pipe.recv()
        self._idle.put(pipe)
        return answer

    def _brief(self, pipe: Connection) -> None:
        with suppress(EOFError, OSError):
            pipe.send((self._work, Locale(language(), region())))
            pipe.recv()
            self._idle.put(pipe)


def _serve(pipe: Connection, module: str | None) -> None:
    """Answers each item with a list of its result, or an empty one. It ends with the program's pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["BEARINGLAB_THREADS"] = "1"
    gc.disable()  # until the libraries are loaded, whose objects it would walk again and again
    if module:
        import_module(module)
    with suppress(EOFError, OSError):
        work, locale = pipe.recv()
        gc.freeze()
        gc.enable()
        set_locale(locale)
        pipe.send(None)
        while True:
            item, answer = pipe.recv(), []
            with suppress(Exception):  # the thread meets it again, and deals with it
                answer = [work(item, Control())]
            pipe.send(answer)
