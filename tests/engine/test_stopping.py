"""A stop level is always announced, and an alarm outlives its files."""

import sys
from argparse import ArgumentParser
from dataclasses import replace

import numpy as np
import pytest

from engine.command_line.options.levels import add_levels, check_unit, levels_of
from engine.command_line.options.recording import add_setup
from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.recording import BenchProfile, Setup, Source
from engine.endurance.arrivals import Arrivals, Pace
from engine.endurance.command import try_command
from engine.endurance.duty import duties_of
from engine.endurance.levels import Levels
from engine.endurance.settings import TrendSettings
from engine.endurance.whole_run import trend_of
from engine.presentation.trend.summary import summary_of
from engine.reading.load import load
from engine.records.trend import forget_removed
from engine.workflows import announce
from engine.workflows.trend import measure_folder, trend
from engine.workflows.watch import watch
from tests.endurance import SETUP, failing_run, run_of, snapshot, write_run

QUICK = Pace(poll=0.002, settle=0.002, first=0.002)
SOUND = [snapshot(seed)[:4000] for seed in range(4)]


class Bench:
    """A watcher, and the program that it calls."""

    def __init__(self, folder, monkeypatch, **settings):
        self.folder, self.heard, self.refused, self.written = folder, [], (), 0
        self.settings = TrendSettings(command=("stop",), **settings)
        monkeypatch.setattr(announce, "run_command", self._hear)
        self.updates = self._start()

    def _hear(self, command, event, **facts):
        if event in self.refused:
            raise InputError("It failed.", "Check it.")
        self.heard.append(event)

    def _start(self):
        setup = replace(SETUP, bearing=None)
        return watch(self.folder, setup, None, None, Control(), lambda: self.settings, QUICK)

    def restart(self):
        self.updates.close()
        self.updates = self._start()
        return next(self.updates).trend.leading

    def write(self, name, rms):
        self.written += 1
        samples = SOUND[self.written % 4]
        np.save(self.folder / name, samples * (rms + 1e-6 * self.written) / samples.std())
        return next(each for each in self.updates if len(each.run.points) == self.written).trend.leading


@pytest.mark.parametrize("seed", range(6))
def test_whatever_the_bench_does_a_stop_is_announced_and_an_alarm_stands(tmp_path, monkeypatch, seed):
    rng, folder = np.random.default_rng(seed), write_run(tmp_path / "bench", [])
    bench = Bench(folder, monkeypatch, stop_rms=2.0, baseline=(20, 30) if seed % 2 else None)
    levels = [0.1] * rng.integers(1, 12) + [3.0] * rng.integers(4, 7) + [0.1] * 10
    over, latched, acknowledged, rewriting = 0, False, False, rng.choice([0, 0.4, 1])
    for number, rms in enumerate(levels, 1):
        bench.refused = [(), ("alarm",), ("alarm", "worse", "stop_level")][
            rng.integers(3) if number < len(levels) else 0
        ]
        there = sorted(folder.iterdir())
        name = rng.choice(there).name if there and rng.random() < rewriting else f"run{number:03}.npy"
        channel = bench.write(name, rms)
        if rng.random() < 0.3:
            for path in there[: rng.integers(len(there) + 1)]:
                path.unlink()
        if rng.random() < 0.3:
            channel = bench.restart()
        over += rms > 2
        if over >= 4 and "stop_level" not in bench.refused:
            assert bench.heard.count("stop_level") == 1
        assert channel.alarm or acknowledged or not latched
        latched |= bool(channel.alarm)
        if "stop_level" in bench.heard and rng.random() < 0.05:
            bench.settings, acknowledged = replace(bench.settings, acknowledged=(number,)), True
    assert latched and (acknowledged or bench.heard.count("alarm") == 1)


def test_an_alarm_outlives_its_files_until_a_new_run_is_started(tmp_path):
    folder = failing_run(tmp_path / "bench")
    updates = watch(folder, SETUP, None, None, Control(), pace=QUICK)
    next(each for each in updates if len(each.run.points) == 14)
    updates.close()
    for number in range(1, 13):
        (folder / f"run{number}.npy").unlink()
    opened = trend(folder, SETUP, None, Control())
    assert (opened.leading.onset.name, opened.passed_over[0].code) == ("run11.npy", "trend_remembers")
    forget_removed(folder)
    assert len(trend(folder, SETUP, None, Control()).leading.rows) == 2


def test_typed_levels_hold_before_a_chosen_baseline():
    run = run_of([0.1] * 4 + [5] * 14)
    stopped = trend_of(run, TrendSettings((20, 60), stop_rms=2.5)).leading
    assert [(row.number, row.events) for row in stopped.rows if row.events] == [(8, ("alarm", "stop_level"))]
    assert "2.5 g" in summary_of(stopped).reason
    typed = trend_of(run, TrendSettings((20, 60), {"": {"rms": Levels(0.2, 0.4)}})).leading
    assert (typed.alarm.onset, typed.rows[0].state) == (5, "run_in")


def parsed(*words):
    add_levels(parser := ArgumentParser())
    add_setup(parser)
    return parser.parse_args(words)


def test_a_level_is_in_its_own_unit_or_else_in_that_of_the_recordings():
    typed, stop = levels_of(parsed("--unit", "m/s2", "--stop-rms", "9.80665", "--level", "kurtosis=4:6"))
    assert (typed, stop) == ({"kurtosis": Levels(4, 6)}, pytest.approx(1))
    typed, stop = levels_of(parsed("--unit", "m/s2", "--stop-rms", "3g", "--level", "rms=200:4e2 mg"))
    assert (typed, stop) == ({"rms": Levels(0.2, 0.4)}, 3)
    with pytest.raises(InputError, match="given in mm/s, but RMS is in g"):
        check_unit(parsed("--stop-rms", "3mm/s"), trend_of(run_of([1]), TrendSettings()))


def test_the_command_can_be_tried_beforehand():
    try_command((sys.executable, "-c", "import sys; sys.exit(sys.argv[1] != 'event=test')"))
    with pytest.raises(InputError, match="status 3"):
        try_command((sys.executable, "-c", "raise SystemExit(3)"))


def test_a_run_damaged_from_the_start_is_not_left_running_for_want_of_a_bearing(tmp_path):
    write_run(tmp_path, [snapshot(seed, 1.5) for seed in range(9)])
    channel = trend(tmp_path, Setup(sample_rate_hz=12_000), None, Control()).leading
    assert summary_of(channel).finding.code == "trend_impacts"


@pytest.mark.parametrize(("severity", "alarms"), [(0, False), (2, True)])
def test_a_rig_that_starts_after_idle_files_is_no_damage(tmp_path, severity, alarms):
    idle = 0.005 * np.random.default_rng(0).standard_normal((10, 12_000))
    write_run(tmp_path, [*idle, *(snapshot(seed, severity) for seed in range(9))])
    assert bool(trend(tmp_path, SETUP, None, Control()).leading.alarm) == alarms


@pytest.mark.parametrize(
    ("name", "rpm", "load"),
    [
        ("1,500rpm_000.npy", 1500, None),
        ("1500 rpm_001.npy", 1500, None),
        ("6205_rpm_1200.npy", 1200, None),
        ("6205N_001.npy", 1800, None),
        ("30205N_6310N.npy", 1800, None),
        ("1497.5rpm_6000N.npy", 1497.5, 6000),
    ],
)
def test_speeds_and_loads_in_names(tmp_path, name, rpm, load):
    write_run(tmp_path, [SOUND[0][:2000]], name)
    run = measure_folder(tmp_path, Setup(sample_rate_hz=12_000), BenchProfile("", Setup(rpm=1800)), Control())
    (duty,) = duties_of(run.points, tmp_path)
    assert (duty.rpm, duty.load) == (rpm, load)


@pytest.mark.parametrize(
    ("name", "stated", "bare", "rpm"),
    [
        ("a_1500rpm", None, False, 1500),
        ("a_1500rpm", 1730, False, 1730),
        ("IR2_600", None, False, 1800),
        ("IR2_600", None, True, 600),
        ("IR2_1797", None, True, 1797),
    ],
)
def test_a_speed_in_a_name_ranks_below_a_stated_one_and_above_the_bench(tmp_path, name, stated, bare, rpm):
    write_run(tmp_path, SOUND[:1], name)
    bench = BenchProfile("", SETUP, speeds_in_names=bare)
    bench = replace(bench, setup=replace(SETUP, rpm=1800))
    recording = load(Source(tmp_path / f"{name}.npy", Setup(rpm=stated)), bench)
    assert recording.rpm == rpm
    assert ("speed_from_name" in [each.code for each in recording.notices]) == (rpm in (1500, 600, 1797))


def test_a_bench_that_overwrites_one_file_can_fall_silent(tmp_path):
    arrivals = Arrivals(Pace())
    arrivals.finished({tmp_path: (9, 10**9, 0)}, 1)
    assert arrivals.silence(50, 10) is None
    assert arrivals.silence(101, 10) == 100
