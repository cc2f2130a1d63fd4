import os
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from joblib import parallel_config

from engine.core.control import Control
from engine.core.errors import Cancelled, InputError, OpenQuestion
from engine.core.language.choice import Locale, language, set_locale
from engine.core.recording import Setup, Source
from engine.records.encoding import to_json
from engine.simulation.signal import Specimen, simulate
from engine.workflows import many_files
from engine.workflows.batch import diagnosed
from engine.workflows.many_files import each_file
from engine.workflows.trend import measure_files
from tests.obedient import obey


@pytest.fixture(params=["from a checkout", "stand-alone"])
def sources(request, monkeypatch, tmp_path):
    """Enough to be given to processes."""
    monkeypatch.setenv("BEARINGLAB_THREADS", "2")
    monkeypatch.setattr(many_files, "FEWEST_FOR_PROCESSES", 4)
    if request.param == "stand-alone":
        monkeypatch.setattr(many_files, "sys", type(sys)("frozen"))
        many_files.sys.frozen = True
    np.save(tmp_path / "a.npy", simulate(Specimen("inner", 1.5), seconds=1))
    return [Source(tmp_path / "a.npy", Setup(None, 12_000, 1800, "6205", "g"), at / 100) for at in range(6)]


def results(order, sources, control=None):
    return [each for some in each_file(partial(obey, order), sources, control or Control()) for each in some]


def test_processes_keep_the_order_and_the_language(sources):
    set_locale(Locale("zh"))
    done = results("work", sources)
    assert [each.source for each in done] == sources
    assert {each.language for each in done} == {language()} and os.getpid() not in {each.pid for each in done}


def test_a_workers_failure_is_reported(sources):
    with pytest.raises(KeyError):
        results("fail", sources)
    with pytest.raises(InputError, match="worker process"):
        results("die", sources)


def test_a_cancel_ends_the_batch(sources):
    control = Control()
    coming = each_file(partial(obey, "work"), sources * 50, control)
    next(coming)
    control.cancel()
    with pytest.raises(Cancelled):
        list(coming)


def test_a_process_gives_the_same_diagnosis_and_the_same_question(sources, model):
    theirs = next(diagnosed(sources, model, None, Control()))[0]
    [[own]] = diagnosed(sources[:1], model, None, Control())
    assert own.opinion and own.findings.location == "inner"
    assert to_json(replace(theirs, diagnosed_at=own.diagnosed_at)) == to_json(own)
    [asked] = measure_files([sources[0].path] * 5, Setup(), None, Control()).values()
    assert isinstance(asked, OpenQuestion) and (asked.question, asked.path) == (
        "sample_rate_hz",
        sources[0].path,
    )


def test_a_short_job_stays_in_this_process_unless_joblib_is_told_otherwise(tmp_path):
    few = [Source(tmp_path)] * 3
    assert {each.pid for each in results("work", few)} == {os.getpid()}
    with parallel_config(backend="loky", n_jobs=2):
        assert os.getpid() not in {each.pid for each in results("work", few)}
