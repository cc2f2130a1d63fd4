"""Work on many files at once, through joblib. Its `parallel_config` can send them to a cluster."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import Any, TypeVar

from joblib import Parallel, ParallelBackendBase, delayed, effective_n_jobs

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.choice import Locale, language, region, set_locale
from engine.core.language.phrases import phrase
from engine.core.parallel import are_short, on_one_thread, size_of, thread_count
from engine.core.recording import Source

Result = TypeVar("Result")
Work = Callable[[Source, Control], Result]

FEWEST_FOR_PROCESSES = 150  # fewer files would be done before a process had loaded its libraries
_MOST_PROCESSES = 6  # each takes about 200 MB
_GROUP_FILES, _GROUP_BYTES = 24, 16 << 20


def each_file(work: Work[Result], sources: Sequence[Source], control: Control) -> Iterator[list[Result]]:
    """Yield the results in order, a few files at a time. `work` must be a module's function, or a partial."""
    is_configured = effective_n_jobs(None) != 1
    if not (is_configured or (len(sources) > 1 and are_short(each.path for each in sources))):
        # A long file stays on this thread, so that reading it can use every core.
        yield from ([work(source, control)] for source in sources)
        return
    origin = os.getpid(), Locale(language(), region())
    jobs = (delayed(_run)(work, group, control, *origin) for group in _groups(sources))
    runner = {} if is_configured else _runner_for(len(sources))
    try:
        for results in Parallel(return_as="generator", batch_size=1, **runner)(jobs):
            control.check()
            yield results
    except BrokenExecutor as error:
        cause = phrase("A worker process ended suddenly, perhaps for lack of memory or over a damaged file.")
        raise InputError(cause, phrase("Try again with fewer files, to find the one.")) from error


def _runner_for(count: int) -> dict[str, Any]:
    """Return joblib's options. Many short files go to processes, since the GIL makes threads take turns."""
    if count < FEWEST_FOR_PROCESSES:
        return {"backend": "threading", "n_jobs": thread_count()}
    backend = _Spawned() if getattr(sys, "frozen", False) else "loky"
    return {"backend": backend, "n_jobs": min(thread_count(), _MOST_PROCESSES), "max_nbytes": None}


def _groups(sources: Sequence[Source]) -> Iterator[list[Source]]:
    """Yield groups of files, small at first for early results, and at the end so workers finish together."""
    group: list[Source] = []
    size = 0
    for done, source in enumerate(sources, 1):
        group.append(source)
        size += size_of(source.path)
        most = min(done, len(sources) - done) // (2 * thread_count())
        if len(group) >= min(most, _GROUP_FILES) or size >= _GROUP_BYTES:
            yield group
            group, size = [], 0


def _run(
    work: Work[Result], group: list[Source], control: Control, parent: int, locale: Locale
) -> list[Result]:
    if os.getpid() != parent:
        set_locale(locale)
    with on_one_thread():
        return [work(source, control) for source in group]


class _Spawned(ParallelBackendBase):
    """Python's own process pool, for the stand-alone program, in which joblib cannot start its processes."""

    supports_retrieve_callback = True

    def effective_n_jobs(self, n_jobs: int) -> int:
        return n_jobs

    def configure(self, n_jobs: int = 1, parallel: object = None, **_: object) -> int:
        self._pool = ProcessPoolExecutor(n_jobs, multiprocessing.get_context("spawn"))
        return n_jobs

    def submit(self, func: Callable[[], object], callback: Any = None) -> Future[object]:
        future = self._pool.submit(func)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, out: Future[object]) -> object:
        return out.result()

    def terminate(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
