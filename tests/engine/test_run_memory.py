"""A watched bench that keeps no files: what the run remembers, and when its silence is noticed."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from engine.core.control import Control
from engine.endurance.arrivals import Arrivals, Pace
from engine.records.trend import Ledger, forget_removed
from engine.workflows.watch import watch
from tests.endurance import SETUP, failing_run, snapshot, write_run

QUICK = Pace(poll=0.01, settle=0.05, first=0.05, patience=60)


def caught_up(folder, setup, count):
    updates = watch(folder, setup, None, None, Control(), pace=QUICK)
    update = next(each for each in updates if not each.run.backlog and each.trend.channels)
    updates.close()
    assert len(update.trend.leading.rows) == count
    return update.trend


@pytest.mark.parametrize("repeats_itself", [False, True])
def test_a_bench_that_overwrites_one_file_is_missed_when_it_stops(tmp_path, repeats_itself):
    folder = write_run(tmp_path / "bench", [])
    updates = watch(folder, SETUP, None, None, Control(), pace=replace(QUICK, grace=0.5))
    for seed in range(3):
        np.save(folder / "latest.npy", snapshot(seed))
        next(each for each in updates if len(each.run.points) == seed + 1)
    assert next(each for each in updates if each.run.silent_s).trend.leading.state == "silent"
    if repeats_itself:
        np.save(folder / "latest.npy", snapshot(2))
    else:
        updates.close()
        updates = islice(watch(folder, SETUP, None, None, Control(), pace=replace(QUICK, grace=0.5)), 1, None)
    assert next(updates).trend.leading.state == "silent"


def test_a_file_that_never_rests_is_reported_but_one_that_grows_is_not():
    for size_at, expected in ((lambda now: 900 + now % 3, Path("only")), (lambda now: now, None)):
        arrivals = Arrivals(Pace())
        for now in range(1, 200):
            assert not arrivals.finished({Path("only"): (size_at(now), now * 10**9, 0)}, now)
        assert arrivals.restless(200) == expected


@pytest.mark.parametrize(
    ("change", "gain", "location"),
    [({"unit": "m/s2"}, 1 / 9.80665, "outer"), ({"bearing": "6203"}, 1, None)],
)
def test_a_change_of_setup_keeps_the_files_that_are_gone(tmp_path, change, gain, location):
    folder = failing_run(tmp_path / "bench")
    before = caught_up(folder, SETUP, 14).leading
    for number in range(1, 13):
        (folder / f"run{number}.npy").unlink()
    trend = caught_up(folder, replace(SETUP, **change), 14)
    after = trend.leading
    assert after.y("rms") == pytest.approx(gain * before.y("rms"), nan_ok=True)
    assert (after.baseline, after.duties, len(trend.passed_over)) == (before.baseline, 1, 2)
    assert after.rows[11].point.location == location and ("outer" in after.rows[0].point.values) == bool(
        location
    )
    assert after.rows[12].state in ("warning", "alarm")
    assert caught_up(folder, SETUP, 14).leading.alarm == before.alarm
    forget_removed(folder)
    caught_up(folder, replace(SETUP, **change), 2)


def test_a_corrected_speed_does_not_split_the_run(tmp_path):
    caught_up(folder := write_run(tmp_path / "bench", map(snapshot, range(3))), replace(SETUP, rpm=900), 3)
    (folder / "run1.npy").unlink()
    channel = caught_up(folder, SETUP, 3).leading
    assert (channel.duties, channel.rows[0].point.rpm) == (1, 1730) and "outer" not in channel.rows[
        0
    ].point.values


def test_another_sensor_is_no_baseline(tmp_path):
    pairs = [np.column_stack([snapshot(seed), snapshot(9 + seed)]) for seed in range(3)]
    caught_up(folder := write_run(tmp_path / "bench", pairs), replace(SETUP, channel="1"), 3)
    (folder / "run1.npy").unlink()
    caught_up(folder, replace(SETUP, channel="2"), 2)


def test_an_earlier_test_that_was_kept_apart_by_its_setup_stays_apart(tmp_path, monkeypatch):
    caught_up(folder := write_run(tmp_path / "bench", map(snapshot, range(3))), SETUP, 3)
    (folder / "run3.npy").unlink()
    other = replace(SETUP, bearing="6203")
    with monkeypatch.context() as patch:  # as an earlier release watched it
        patch.setattr(Ledger, "earlier", lambda ledger: {})
        caught_up(write_run(folder, map(snapshot, (7, 8))), other, 2)
    caught_up(folder, other, 2)
