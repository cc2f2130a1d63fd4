import json
import os
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.errors import InputError, OpenQuestion
from engine.core.folders import data_folder
from engine.core.recording import Setup
from engine.endurance.levels import Levels
from engine.endurance.settings import TrendSettings
from engine.endurance.whole_run import trend_of
from engine.presentation.json_output.trend import trend_json
from engine.presentation.reports.content import Figure, Letterhead
from engine.presentation.reports.trend import trend_report
from engine.presentation.reports.webpage import write_html
from engine.presentation.trend.summary import summary_of
from engine.presentation.trend.text import trend_text
from engine.reading.load import open_file
from engine.simulation.signal import Specimen, simulate
from engine.workflows import trend as workflow
from engine.workflows.trend import measure_folder, trend
from tests.endurance import SETUP, failing_run, snapshot, write_run

LEVELS_ONLY = Setup(sample_rate_hz=12_000)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return measure_folder(failing_run(tmp_path_factory.mktemp("run")), SETUP, None, Control())


def states(result):
    return [row.state for row in result.leading.rows]


def test_finds_the_onset_and_the_stopped_rig(run):
    result = trend_of(run, TrendSettings())
    assert states(result) == ["baseline"] * 8 + ["normal"] * 2 + ["warning"] + ["alarm"] * 2 + ["stopped"]
    answer = json.loads(json.dumps(trend_json(result), allow_nan=False))
    assert (answer["onset"], answer["location"]) == ("run11.npy", "outer")
    assert answer["recordings"][0]["velocity_rms"] > 0
    assert "stopped rig. That is not a recovery" in trend_text(result)
    assert np.isnan(result.leading.y("rms")[-1])


def test_the_user_picks_the_baseline_or_types_levels(run):
    assert states(trend_of(run, TrendSettings((3, 6))))[:7] == ["run_in"] * 2 + ["baseline"] * 4 + ["normal"]
    strict = trend_of(run, TrendSettings(typed={"": {"rms": Levels(0.01, 0.02)}}))
    assert strict.leading.onset.number == 1
    for wrong in (TrendSettings((5, 5)), TrendSettings(typed={"": {"rms": Levels(2, 1)}})):
        with pytest.raises(InputError):
            trend_of(run, wrong)


def test_stated_times_outrank_names(run):
    backwards = [replace(each, recorded_at=datetime(2020, 1, 20 - at)) for at, each in enumerate(run.points)]
    rows = trend_of(replace(run, points=backwards), TrendSettings()).leading.rows
    assert (rows[0].name, rows[0].time) == ("run14.npy", datetime(2020, 1, 7))


def test_times_in_names_order_the_run(tmp_path):
    for name in ("b_2024-03-01_10-00-00", "a_20240302T0900"):
        np.save(tmp_path / f"{name}.npy", snapshot(0))
    rows = trend(tmp_path, LEVELS_ONLY, None, Control()).leading.rows
    assert [row.time for row in rows] == [datetime(2024, 3, 1, 10), datetime(2024, 3, 2, 9)]


def test_one_loud_file_is_no_onset(tmp_path):
    write_run(tmp_path, [snapshot(seed) * (3 if seed in (8, 10) else 1) for seed in range(11)])
    result = trend(tmp_path, LEVELS_ONLY, None, Control())
    assert states(result)[8:] == ["warning", "normal", "warning"]
    assert trend_json(result)["onset"] is None
    assert "not yet for longer than a knock" in trend_text(result)


def test_a_bearing_damaged_from_the_start_is_not_called_normal(tmp_path):
    write_run(tmp_path, [snapshot(seed, 1.5, "inner") for seed in range(9)])
    channel = trend(tmp_path, SETUP, None, Control()).leading
    assert (summary_of(channel).headline, channel.source) == ("Already damaged: inner race", True)


def test_every_channel_is_trended_unless_one_is_named(tmp_path):
    pairs = [np.column_stack([snapshot(seed), snapshot(50 + seed, 4 * (seed > 8))]) for seed in range(11)]
    (write_run(tmp_path, pairs) / "broken.npy").write_bytes(b"no")
    result = trend(tmp_path, LEVELS_ONLY, None, Control())
    assert [each.onset and each.onset.name for each in result.channels] == [None, "run10.npy"]
    assert trend_json(result)["onset"] == "run10.npy"
    assert [path.name for path in result.skipped] == ["broken.npy"]
    assert trend(tmp_path, replace(LEVELS_ONLY, channel="1"), None, Control()).leading.onset is None


def test_says_what_is_missing(tmp_path):
    with pytest.raises(InputError, match="no recordings"):
        trend(tmp_path, SETUP, None, Control())
    write_run(tmp_path, [snapshot(0)])
    with pytest.raises(OpenQuestion, match="sample rate"):
        trend(tmp_path, Setup(), None, Control())
    with pytest.raises(InputError, match="not in the catalogue"):
        trend(tmp_path, replace(SETUP, bearing="nonesuch"), None, Control())


def test_report_answers_first_and_lists_every_file(run):
    report = trend_report(trend_of(run, TrendSettings()), Letterhead())
    assert report.blocks[0].headline == "Alarm: outer race"
    assert len(report.sheets[0].rows) == 14
    rms, waterfall, *others = (block for block in report.blocks if isinstance(block, Figure))
    assert report.blocks[1:3] == [rms, waterfall]
    assert [series.colour for series in waterfall.series] == [0] * 10 + ["danger"] * 3
    assert [str(each.title) for each in others] == ["Outer race score", "Kurtosis"]


@pytest.mark.parametrize("bearing", ["6205", None])
def test_overload_in_the_newest_files_is_not_a_sound_bearing(tmp_path, bearing):
    signals = [snapshot(seed) for seed in range(12)]
    signals[10][5] = signals[11][7] = 9.9e37
    (write_run(tmp_path, signals) / "notes.txt").write_text("Oil changed")
    channel = trend(tmp_path, replace(SETUP, bearing=bearing), None, Control()).leading
    assert (channel.state, channel.unread) == ("unreadable", 2)
    assert summary_of(channel).advice.code == "trend_unreadable_remedy"


def test_logged_temperatures_and_loads_go_with_their_channels(tmp_path):
    for number in range(12):
        load = 4 + 4 * (number > 8)
        pair = [load / 4 * snapshot(seed)[:2000] for seed in (number, 50 + number)]
        table = np.column_stack([*pair, *np.full((2000, 3), (40 + number, 212, load)).T])
        header = "A (g),B (g),Temp A (°C),Temp B (°F),Load (kN)"
        np.savetxt(
            tmp_path / f"{number}.csv", table, "%.5f", ",", header=header, comments="", encoding="utf-8"
        )
    settings = TrendSettings(typed={"B (g)": {"temperature": Levels(80, 90)}})
    one, other = trend(tmp_path, LEVELS_ONLY, None, Control(), settings).channels
    assert one.y("temperature").tolist() == list(range(40, 52))
    assert (one.duties, one.alarm) == (2, None)
    assert (other.y("temperature")[0], other.alarm.causes) == (100, ("temperature",))


@pytest.mark.parametrize("signals", [[snapshot(0)], [np.zeros(999)] * 2, [snapshot(0), np.zeros(999)]])
@pytest.mark.parametrize("baseline", [None, (5, 9)])
def test_a_run_with_little_to_judge_is_reported_as_that(tmp_path, signals, baseline):
    result = trend(write_run(tmp_path / "run", signals), SETUP, None, Control(), TrendSettings(baseline))
    write_html(trend_report(result, Letterhead()), tmp_path / "run.html", Control())
    summary = summary_of(result.leading)
    assert summary.tone != "good" and summary.headline in (tmp_path / "run.html").read_text("utf-8")
    assert json.loads(json.dumps(trend_json(result), allow_nan=False))["onset"] is None


def test_dates_in_doubt_are_asked_about(tmp_path):
    for name in ("12-01-2024_10-00", "01-02-2024_10-00"):
        np.save(tmp_path / f"{name}.npy", snapshot(len(name)))
    with pytest.raises(InputError, match="--dates day-first or --dates month-first"):
        trend(tmp_path, LEVELS_ONLY, None, Control())
    rows = trend(tmp_path, LEVELS_ONLY, None, Control(), TrendSettings(dates="day-first")).leading.rows
    assert [row.time.month for row in rows] == [1, 2]


def sped_up(folder, severity):
    """Nine files at the stated speed, then eight at 2,400 rpm, louder by the square of that."""
    later = Specimen("outer" if severity else "healthy", severity)
    faster = [simulate(later, 2400, seconds=1, seed=seed) * (2400 / 1730) ** 2 for seed in range(8)]
    return write_run(folder, [*map(snapshot, range(9)), *faster])


@pytest.mark.parametrize("setup", [SETUP, LEVELS_ONLY])
def test_an_unrecorded_change_of_speed_is_no_damage(tmp_path, setup):
    channel = trend(sped_up(tmp_path, 0), setup, None, Control()).leading
    assert (channel.alarm, channel.duties) == (None, 2)
    assert channel.rows[-1].rpm == pytest.approx(2400, rel=0.01)


def test_damage_still_alarms_at_an_unrecorded_speed(tmp_path):
    channel = trend(sped_up(tmp_path, 1.5), SETUP, None, Control()).leading
    assert (channel.alarm.onset, channel.location) == (10, "outer")


def test_tones_that_come_beside_the_old_ones_are_no_change_of_speed(tmp_path):
    louder = [
        snapshot(seed) + 3 * simulate(Specimen("healthy"), 2400, seconds=1, seed=seed) for seed in range(6)
    ]
    folder = write_run(tmp_path, [*map(snapshot, range(9)), *louder])
    channel = trend(folder, LEVELS_ONLY, None, Control()).leading
    assert (channel.alarm.onset, channel.duties) == (10, 1)


def test_a_run_opened_again_reads_only_what_changed(tmp_path, monkeypatch):
    folder, read = write_run(tmp_path / "run", map(snapshot, range(4))), []
    for path in folder.iterdir():
        os.utime(path, (1e9, 1e9))
    monkeypatch.setattr(
        workflow, "open_file", lambda path, control: read.append(path.name) or open_file(path)
    )

    def opened(setup=LEVELS_ONLY):
        read.clear()
        return trend_json(trend(folder, setup, None, Control())), sorted(read)

    first, _ = opened()
    assert opened() == (first, [])
    if os.name == "posix":  # Windows keeps no time of a file's last change
        np.save(folder / "run3.npy", 3 * snapshot(2))
        os.utime(folder / "run3.npy", (1e9, 1e9))
        assert opened()[1] == ["run3.npy"]
    np.save(folder / "run2.npy", 2 * snapshot(1))
    # A file that was written just now may change again and keep its date.
    for answer, names in (opened(), opened()):
        assert names == ["run2.npy"]
        assert answer["recordings"][1]["rms"] == pytest.approx(2 * first["recordings"][1]["rms"])
    assert len(opened(replace(LEVELS_ONLY, unit="g"))[1]) == 4
    next(data_folder().rglob("measured.json")).write_text("{")
    assert len(opened(replace(LEVELS_ONLY, unit="g"))[1]) == 4


def test_a_change_of_speed_that_the_analysis_misses_shows_in_the_tones(tmp_path):
    run = measure_folder(sped_up(tmp_path, 0), LEVELS_ONLY, None, Control())
    channel = trend_of(
        replace(run, points=[replace(each, rpm=None) for each in run.points]), TrendSettings()
    ).leading
    assert not channel.alarm and "1.39 times as fast" in summary_of(channel).reason
