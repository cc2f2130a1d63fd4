import multiprocessing
import os
import time
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from engine import worker_processes
from engine.control import Control
from engine.errors import Cancelled
from engine.language.choice import Locale, language, set_locale
from engine.recording import Setup, Source
from engine.simulation.signal import Specimen, simulate
from engine.storage.encoding import to_json
from engine.worker_processes import FEWEST_FILES, Workers
from engine.workflows.diagnose import diagnose


@pytest.fixture(autouse=True)
def allowed(monkeypatch):
    monkeypatch.setattr(worker_processes, "_allowed", True)
    monkeypatch.setenv("BEARINGLAB_THREADS", "2")
    yield
    set_locale(Locale())
    assert not multiprocessing.active_children()


def obey(parent, order, control):
    """Who did it, and in which language. Only a worker process does as it is told."""
    if order == "die" and os.getpid() != parent:
        os._exit(1)
    if order == "hang" and os.getpid() != parent:
        time.sleep(600)
    if order == "fail":
        raise KeyError(order)
    return os.getpid(), language()


def diagnosed(model, source, control):
    return os.getpid(), diagnose(source, model, None, control)


def once_a_worker_answers(workers, item):
    for _ in range(1200):
        if (answer := workers(item))[0] != os.getpid():
            return answer[1]
        time.sleep(0.1)
    pytest.fail("No worker process answered.")


def test_the_thread_does_what_a_worker_cannot(tmp_path):
    set_locale(Locale("zh"))
    with Workers(partial(obey, os.getpid()), [tmp_path] * FEWEST_FILES, Control()) as workers:
        assert once_a_worker_answers(workers, "work") == "zh"
        with pytest.raises(KeyError):
            workers("fail")
        assert workers("work")[0] != os.getpid()
        assert workers("die")[0] == workers("work")[0] == os.getpid()


def test_processes_started_early_are_the_next_jobs(tmp_path):
    paths = [tmp_path] * FEWEST_FILES
    worker_processes.start_early(paths, "engine.workflows.batch")
    (early,) = multiprocessing.active_children()
    with Workers(partial(obey, os.getpid()), paths, Control()) as workers:
        once_a_worker_answers(workers, "work")
        assert workers("work")[0] == early.pid and multiprocessing.active_children() == [early]


def test_a_cancel_does_not_wait_for_a_worker(tmp_path):
    control = Control()
    with Workers(partial(obey, os.getpid()), [tmp_path] * FEWEST_FILES, control) as workers:
        once_a_worker_answers(workers, "work")
        control.cancel()
        with pytest.raises(Cancelled):
            workers("hang")


@pytest.mark.parametrize(("allow", "files"), [(False, FEWEST_FILES), (True, FEWEST_FILES - 1)])
def test_neither_a_script_nor_a_short_job_starts_one(tmp_path, monkeypatch, allow, files):
    monkeypatch.setattr(worker_processes, "_allowed", allow)
    with Workers(partial(obey, os.getpid()), [tmp_path] * files, Control()) as workers:
        workers("work")
        assert not multiprocessing.active_children()


def test_a_worker_gives_the_same_diagnosis(tmp_path, model):
    np.save(tmp_path / "a.npy", simulate(Specimen("inner", 1.5), seconds=1))
    source = Source(tmp_path / "a.npy", Setup(None, 12_000, 1800, "6205", "g"))
    with Workers(partial(diagnosed, model), [tmp_path] * FEWEST_FILES, Control()) as workers:
        own, theirs = workers(source)[1], once_a_worker_answers(workers, source)
    assert own.opinion and own.findings.location == "inner"
    assert to_json(replace(theirs, diagnosed_at=own.diagnosed_at)) == to_json(own)
