"""The Python API: every example in its docstrings and its page, and what it promises besides."""

import doctest
import inspect
import os
import subprocess
import sys

import bearinglab
import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from engine.presentation.manual import DOCS

SAMPLES = bearinglab.simulate("outer", seconds=1).samples


def test_every_public_name_has_an_example_that_runs(tmp_path, monkeypatch, home):
    monkeypatch.chdir(tmp_path)
    public = [getattr(bearinglab, name) for name in bearinglab.__all__]
    # Later examples use the model and the run of earlier ones.
    public.sort(key=lambda each: each not in (bearinglab.train, bearinglab.trend))
    runner, known = doctest.DocTestRunner(), {"bearinglab": bearinglab, "np": np, "os": os}
    for each in (*public, bearinglab.Recording.from_array):
        text = inspect.getdoc(each)
        assert ">>>" in text and (inspect.isclass(each) or ("Args:" in text and "Returns:" in text)), each
        test = doctest.DocTestParser().get_doctest(text, known, each.__name__, None, 0)
        runner.run(test, clear_globs=False)
        known = test.globs
    assert runner.failures == 0
    assert not list(home.iterdir())


def test_the_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (DOCS / "reference" / "python.md").read_text("utf-8").replace("```", "\n")
    page = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(page)
    assert outcome.attempted > 5 and outcome.failed == 0


@pytest.mark.parametrize(
    "given",
    [SAMPLES, SAMPLES[:, None], SAMPLES[None], SAMPLES.tolist(), pd.Series(SAMPLES), SAMPLES.astype("f4")],
)
def test_an_array_of_any_usual_shape(given):
    assert bearinglab.diagnose(given, 6205, rate=12_000, rpm=1800).location == "outer"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"x": np.append(SAMPLES, np.nan)}, "index 12000 is NaN"),
        ({"x": np.zeros((2, 2, 99))}, "shape"),
        ({"x": SAMPLES + 0j}, "complex"),
        ({"x": []}, "shape"),
        ({"rpm": 0}, "speed"),
        ({"rate": np.inf}, "sample rate"),
        ({"rate": "fast"}, "sample rate"),
        ({"unit": "furlongs"}, "unit"),
    ],
)
def test_a_recording_checks_what_it_is_given(changes, cause):
    with pytest.raises(bearinglab.InputError, match=cause):
        bearinglab.Recording.from_array(**{"x": SAMPLES, "rate": 12_000} | changes)


def test_a_folder_gives_a_table_and_one_bad_file_raises(tmp_path):
    np.save(tmp_path / "a.npy", SAMPLES)
    (tmp_path / "b.npy").write_text("no array")
    found = bearinglab.diagnose(tmp_path, "6205", rate=12_000, rpm=1800)
    assert found.to_frame()["verdict"].tolist() == ["fault", "error"]
    assert "outer race" in repr(found)
    with pytest.raises(bearinglab.InputError, match=r"b\.npy"):
        bearinglab.diagnose(tmp_path / "b.npy", "6205")
    with pytest.raises(TypeError, match="rpms"):
        bearinglab.read(tmp_path / "a.npy", rpms=1800)


def test_the_callers_blas_is_left_as_it_was(model):
    with threadpool_limits(2, "blas"):
        bearinglab.diagnose(bearinglab.simulate(), model=bearinglab.Model(model))
        assert {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"} == {2}


def test_a_diagnosis_without_a_model_compiles_nothing(tmp_path):
    np.save(tmp_path / "a.npy", SAMPLES)
    script = """
import sys, bearinglab, main
assert bearinglab.diagnose(sys.argv[1], "6205", rate=12_000).location == "outer"
main.main(["diagnose", sys.argv[1], "--rate", "12000", "--bearing", "6205"])
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.npy"], check=True)
