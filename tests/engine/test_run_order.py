from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from engine.endurance.settings import TrendSettings
from engine.endurance.whole_run import trend_of
from engine.presentation.trend.summary import summary_of
from tests.endurance import FOLDER, run_of

TIMES = [datetime(2024, 1, 30, 18, 32) + timedelta(hours=6 * step) for step in range(12)]


def judged(names, skipped=(), settings=None, **fields):
    run = run_of([1] * len(names), names=names, **fields)
    run = replace(run, points=run.points[::-1], skipped={FOLDER / name: "" for name in skipped})
    return trend_of(run, settings or TrendSettings())


def order(result):
    return [row.point.source.path.relative_to(FOLDER).as_posix() for row in result.leading.rows]


@pytest.mark.parametrize(
    "spelling",
    [
        "%d.%m.%Y_%H-%M.npy",
        "%d-%m-%Y %H.%M.%S.csv",
        "%m-%d-%Y %I-%M-%S %p.csv",
        "%Y-%m-%d %I.%M%p.csv",
        "%d.%m.%y_%H-%M.npy",
        "%d%m%Y_%H%M.npy",
        "rig2 %d-%b-%Y %Hh%M 2000rpm.wav",
        "%B %d, %Y %H%M.wav",
        "%Y.%m.%d.%H.%M.%S",
        "6205_%Y%m%d%H%M%S.npy",
        "%Y%m%dT%H%M.npy",
        "%d.%m.%Y/%H-%M-%S.npy",
        "%Y/%m/%d/ch1_%H%M.npy",
    ],
)
def test_times_in_names_and_folders(spelling):
    result = judged([time.strftime(spelling) for time in TIMES])
    assert [row.time for row in result.leading.rows] == TIMES


@pytest.mark.parametrize(
    "names",
    [
        [f"{day}/run{number}.npy" for day in ("31.01.2024", "01.02.2024") for number in (1, 2, 10)],
        [f"20240131_{number:04}.npy" for number in range(55, 65)],
        ["old/run1.npy", "run2.npy", "done/run3.npy", "run10.npy"],
        ["day1/run1.npy", "day1/run2.npy", "day2/run1.npy"],
    ],
)
def test_counted_files_are_in_order_but_have_no_times(names):
    result = judged(names)
    assert order(result) == names
    assert result.leading.axes == ["number"]


def test_dates_are_in_doubt_only_where_the_order_depends_on_them():
    assert not judged(["01-02-2024_10-00.npy", "02-02-2024_10-00.npy"]).readings
    names = ["12-01-2024_10-00.npy", "01-02-2024_10-00.npy"]
    assert (judged(names).readings, judged(names).channels) == (("day-first", "month-first"), ())
    assert order(judged(names, settings=TrendSettings(dates="month-first"))) == names[::-1]


@pytest.mark.parametrize("stray", ["calibration.npy", "zero.npy"])
@pytest.mark.parametrize(
    "names", [[f"{time:%d.%m.%Y_%H-%M}.npy" for time in TIMES], ["m1.npy", "m2.npy", "m3.npy"]]
)
def test_a_stray_file_is_listed_and_reorders_nothing(names, stray):
    result = judged([*names, stray])
    assert (order(result), list(result.skipped)) == (names, [FOLDER / stray])


@pytest.mark.parametrize("slip", [None, datetime(2000, 1, 1), datetime(2031, 1, 1)])
@pytest.mark.parametrize("at", [0, 5, 11])
def test_one_file_with_no_time_or_a_wrong_one_keeps_its_place(slip, at):
    names = [f"run{number}.npy" for number in range(12)]
    result = judged(names, recorded_at=[*TIMES[:at], slip, *TIMES[at + 1 :]])
    assert order(result) == names
    assert 60 <= result.leading.rows[-1].hours <= 66


def test_many_files_without_a_place_are_no_ground_to_keep_running():
    result = judged([*(f"{time:%d.%m.%Y_%H-%M}.npy" for time in TIMES), "new1.npy", "new2.npy", "new3.npy"])
    assert summary_of(result.leading).advice.code == "trend_unplaced_remedy"


def test_only_an_unreadable_file_at_the_end_of_the_run_blinds_it():
    *names, last = [f"{time:%d.%m.%Y_%H-%M}.npy" for time in TIMES]
    assert judged(names, [last]).leading.state == "unreadable"
    assert judged([*names[1:], last], [names[0], "notes.txt"]).leading.state == "normal"
    assert judged([f"acc_{number}.csv" for number in range(12)], ["temp_1.csv"]).leading.state == "normal"


def test_hours_and_revolutions_leave_out_stops_but_not_a_change_of_pace():
    minutes = [*range(0, 300, 10), *range(3000, 3300, 10), *range(3300, 5101, 60)]
    run = run_of([1] * len(minutes), recorded_at=[TIMES[0] + timedelta(minutes=each) for each in minutes])
    last = trend_of(run, TrendSettings()).leading.rows[-1]
    assert (last.hours, last.revolutions) == pytest.approx((40, 40 * 60 * 1800))
    idle = run_of([1] * 10 + [0.01] * 6 + [1] * 3, None)
    assert trend_of(idle, TrendSettings(interval_s=3600)).leading.rows[-1].hours == 12
