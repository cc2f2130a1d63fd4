from dataclasses import replace
from datetime import timedelta
from itertools import product

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.recording import Setup, Source
from engine.diagnosis.analyse import analyse
from engine.diagnosis.analysis import AnalysisOptions
from engine.endurance.logged import Logged
from engine.endurance.measuring import point_of
from engine.endurance.points import Run
from engine.endurance.settings import TrendSettings
from engine.endurance.whole_run import trend_of
from engine.presentation.json_output.trend import trend_json
from engine.workflows.trend import trend
from tests.endurance import FOLDER, START, alarms_in, sound_run, whole_run
from tests.in_memory import recorded
from tests.validation.cases import cases_of

STAGES = [None, "early", "advancing", "severe"]


def replayed(run):
    result = trend_of(run, TrendSettings())
    for channel in result.channels:
        stages = [STAGES.index(row.severity) for row in channel.judged]
        assert stages == sorted(stages)
        assert alarms_in(channel) == 1
    assert result.leading.severity == "severe"
    return result


@pytest.mark.parametrize("rate", [20_480, 20_000])
def test_ims_outer_race(data, rate):
    result = trend(data / "ims", Setup("1", rate, 2000, "ZA-2115"), None, Control())
    answer, rows = trend_json(result), result.leading.rows
    assert "2004.02.15" < answer["onset"] <= "2004.02.16.06.32.39"
    assert answer["location"] == "outer"
    assert {row.state for row in rows if row.name < "2004.02.16"} == {"baseline", "normal"}
    assert [row.state for row in rows[-3:]] == ["alarm", "stopped", "stopped"]


@pytest.mark.parametrize("run", ["Bearing1_1", "Bearing1_4"])
def test_femto_alarms_before_the_last_file(data, run):
    horizontal, vertical = trend(data / "femto" / run, Setup(), None, Control()).channels
    for channel in (horizontal, vertical):
        assert channel.onset.number < len(channel.rows)
        assert all(row.usable for row in channel.rows)


def test_ims_bearing_1_alone_is_the_source(data):
    answer = trend_json(trend(data / "ims", Setup(None, 20_480, 2000, "ZA-2115"), None, Control()))
    assert [each["source"] for each in answer["channels"]] == [True, False, False, False]
    assert [each["carries"] for each in answer["channels"][1:]] == [answer["channel"]] * 3


def test_the_whole_ims_run(data):
    channel = replayed(whole_run(data, "ims-2")).leading
    assert 520 <= channel.alarm.onset <= channel.alarm.confirmed <= 550
    assert channel.location == "outer"
    # Six files to the hour: an hour before the end, and two days before that.
    assert (channel.rows[975].severity, channel.rows[975 - 288].severity) == ("severe", "early")


@pytest.mark.parametrize(("name", "first", "last"), [("xjtu-1_2", 30, 34), ("xjtu-1_3", 58, 76)])
def test_the_whole_xjtu_runs(data, name, first, last):
    channel = replayed(whole_run(data, name)).leading
    assert first <= channel.alarm.onset <= last
    assert channel.location == "outer"


@pytest.mark.parametrize(
    ("name", "share"), [("1_1", 0.35), ("1_2", 0.8), ("2_2", 0.2), ("3_1", 0.8), ("3_2", 0.8)]
)
def test_the_whole_femto_runs(data, name, share):
    run = whole_run(data, f"femto-{name}")
    for channel in replayed(run).channels:
        assert share * len(channel.rows) < channel.alarm.onset <= channel.alarm.confirmed < len(channel.rows)
    # A lab may record less often, and may begin in the middle of the run-in.
    times = sorted({point.recorded_at for point in run.points})
    for every, skipped in product((1, 2, 3, 5), (0.02, 0.05, 0.1)):
        kept = set(times[int(skipped * len(times)) :: every])
        thinned = replace(run, points=[point for point in run.points if point.recorded_at in kept])
        onset = trend_of(thinned, TrendSettings()).leading.onset
        assert times.index(onset.time) > (share - 0.03) * len(times)


def ten_minutes_apart(case, stated, first):
    samples, rate = case.samples, case.recording.sample_rate_hz
    length = max(int(rate), len(samples) // 10)
    for at, start in enumerate(np.linspace(0, len(samples) - length, 10).astype(int), first):
        recording = recorded(samples[start : start + length], stated, rate)
        recording = replace(recording, sha256=str(at), recorded_at=START + timedelta(minutes=10 * at))
        analysis = analyse(recording, AnalysisOptions(case.bearing), Control())
        yield point_of(analysis, Source(FOLDER / f"{at}.npy", Setup(rpm=stated)), "x", Logged())


@pytest.mark.parametrize("told", [True, False], ids=["the first speed stated", "none stated"])
@pytest.mark.parametrize(
    ("rig", "before", "after"),
    [
        ("uestc", 800, 1200),
        ("uestc", 800, 1400),
        ("uestc", 1000, 1400),
        ("adi", 600, 3000),
        ("adi", 600, 1800),
        ("hit", 900, 1200),
    ],
)
def test_an_unrecorded_change_of_speed_is_no_damage(data, rig, before, after, told):
    sound = {
        round(case.recording.rpm): case for case in cases_of(data, rig)[::-1] if case.location == "healthy"
    }
    stated = before if told else None
    points = [*ten_minutes_apart(sound[before], stated, 0), *ten_minutes_apart(sound[after], stated, 10)]
    channel = trend_of(Run(FOLDER, points), TrendSettings()).leading
    assert channel.alarm is None
    assert channel.rows[-1].pace in (1, pytest.approx(after / before, rel=0.08))


def test_twenty_simulated_sound_runs_of_3000_files():
    assert sum(alarms_in(trend_of(sound_run(seed), TrendSettings()).leading) for seed in range(20)) <= 1
