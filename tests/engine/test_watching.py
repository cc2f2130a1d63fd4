import json
import os
import shutil
import sys
import time
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.errors import Cancelled, InputError
from engine.core.notice import notice
from engine.core.recording import BenchProfile, Setup, Source
from engine.endurance.arrivals import Arrivals, Pace
from engine.endurance.command import command_text, parse_command
from engine.endurance.levels import Levels
from engine.endurance.settings import TrendSettings
from engine.endurance.whole_run import trend_of
from engine.presentation.trend.summary import summary_of
from engine.presentation.trend.text import update_text
from engine.records import history
from engine.records.formats import TREND_ANNOUNCED, TREND_CHOICES, TREND_LEDGER
from engine.records.trend import Choices, Handled, Ledger, load_choices
from engine.records.versioned import read_versioned
from engine.workflows import diagnose as diagnosing
from engine.workflows import trend as measuring
from engine.workflows.announce import Announcer
from engine.workflows.watch import watch
from tests.endurance import SETUP, failing_run, run_of, snapshot, write_run

QUICK = Pace(poll=0.01, settle=0.05, first=0.05, patience=60)
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def work(monkeypatch):
    """The files that are opened, and the recordings that are analysed, by any workflow."""
    done = {"open_file": [], "load": [], "analyse": []}

    def spy(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda first, *rest: (done[name].append(first), real(first, *rest))[1]
        )

    for module, name in (
        (measuring, "open_file"),
        (measuring, "analyse"),
        (diagnosing, "load"),
        (diagnosing, "analyse"),
    ):
        spy(module, name)
    return done


def test_a_growing_or_undersized_file_is_waited_for():
    arrivals, whole, half = Arrivals(Pace()), Path("whole"), Path("half")

    def look(now, size):
        return arrivals.finished({whole: (1000, 0, 0), half: (size, 100 * 10**9, 0)}, now)

    assert look(100, 300) == []
    assert look(103, 500) == look(120, 500) == [whole]
    assert look(121, 990) == [whole]
    assert look(123, 990) == [whole, half]
    assert look(124, 600) == [whole]
    assert look(131, 600) == [whole, half]


def watching(folder, control=None, pace=QUICK, **settings):
    return watch(folder, SETUP, None, None, control or Control(), lambda: TrendSettings(**settings), pace)


def printed(update):
    return update_text(update.trend, update.fresh, update.run.backlog, update.trouble)


def until(updates, count):
    return next(update for update in updates if len(update.run.points) == count)


def kept():
    return sorted(record.path.name for record in history.search(history.Search(), 100))


def test_watching_diagnoses_each_finished_file_once_across_restarts(tmp_path):
    folder = write_run(tmp_path / "bench", [snapshot(0), snapshot(1, 2)])
    content = (folder / "run1.npy").read_bytes()
    (folder / "run3.npy").write_bytes(content[:-100])
    updates = watching(folder)
    update = until(updates, 2)
    assert update.run.points[1].verdict == "fault"
    assert not update.run.skipped
    (folder / "run3.npy").write_bytes(content)
    assert [path.name for path in next(updates).fresh] == ["run3.npy"]
    with pytest.raises(InputError, match="Another BearingLab"):
        next(watching(folder))
    updates.close()

    os.utime(folder / "run1.npy", (time.time() - 9, time.time() - 9))
    shutil.copy(folder / "run2.npy", folder / "run4.npy")
    control = Control()
    updates = watching(folder, control)
    assert len(next(updates).run.points) == 3
    assert "run4.npy" in printed(until(updates, 4))
    assert kept() == ["run1.npy", "run2.npy", "run3.npy", "run4.npy"]
    control.cancel()
    with pytest.raises(Cancelled):
        next(updates)


@pytest.mark.parametrize("after_history", [False, True])
def test_a_crash_around_the_diagnosis_neither_loses_nor_repeats_it(tmp_path, monkeypatch, after_history):
    folder, note = write_run(tmp_path / "bench", [snapshot(0, 2)]), Ledger.note

    def crashing(ledger, handled):
        if handled.begun_at:
            note(ledger, handled)
        if bool(handled.begun_at) != after_history:
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Ledger, "note", crashing)
        until(watching(folder), 1)
    assert next(watching(folder)).run.points[0].verdict == "fault"
    assert kept() == ["run1.npy"]


def test_watching_outlasts_a_folder_that_goes_away(tmp_path):
    folder = tmp_path / "share"
    folder.mkdir()
    updates = watching(folder)
    assert printed(next(updates)) == "Waiting for recordings."
    folder.rmdir()
    assert "no such folder" in next(updates).trouble
    write_run(folder, [snapshot(0)])
    assert not until(updates, 1).trouble


def test_each_file_is_read_once_and_each_channel_analysed_once(tmp_path, work):
    folder = write_run(
        tmp_path / "bench", [np.column_stack([snapshot(n), snapshot(9 + n, 2)]) for n in range(3)]
    )
    update = until(watching(folder), 6)
    assert [point.verdict for point in update.run.points] == ["inconclusive", "fault"] * 3
    assert sorted(work["open_file"]) == sorted(folder.iterdir())
    assert (len(work["analyse"]), work["load"]) == (6, [])


@pytest.mark.parametrize("restart", [False, True])
def test_a_file_moved_to_a_subfolder_is_not_a_new_point(tmp_path, restart):
    folder = write_run(tmp_path / "bench", [snapshot(seed) for seed in range(3)])
    until(updates := watching(folder), 3)
    (folder / "done").mkdir()
    (folder / "run2.npy").rename(folder / "done" / "run2.npy")
    np.save(folder / "run4.npy", snapshot(4))
    if restart:
        updates.close()
        updates = watching(folder)
    rows = next(each for each in updates if each.fresh).trend.leading.rows
    assert [row.name for row in rows] == kept() == ["run1.npy", "run2.npy", "run3.npy", "run4.npy"]
    assert all(row.point.source.path.exists() for row in rows)


def test_a_silent_bench_is_a_state_of_its_own_and_runs_no_command(tmp_path):
    folder = write_run(tmp_path / "bench", [snapshot(seed) for seed in range(9)])
    for number in range(1, 10):
        os.utime(folder / f"run{number}.npy", (written := time.time() - 9000 + 600 * number, written))
    stopped = tmp_path / "stopped"
    updates = watching(folder, command=(sys.executable, "-c", f"open({str(stopped)!r}, 'w')"))
    silent = next(each for each in updates if each.run.silent_s)
    assert silent.trend.leading.state == "silent" and not stopped.exists()
    assert summary_of(silent.trend.leading).advice.code == "trend_silent_remedy"
    np.save(folder / "run10.npy", snapshot(10))
    assert until(updates, 10).trend.leading.state == "normal"


def test_silence_goes_by_the_pace_of_the_run_and_by_our_own_clock():
    arrivals, stamps = Arrivals(Pace()), {Path(str(at)): (9, at * 600 * 10**9, 0) for at in range(5)}
    arrivals.finished(stamps, 2400)
    assert [arrivals.silence(now, None) for now in (4200, 4300)] == [None, 1900]
    assert arrivals.silence(4300, 3600) is None
    arrivals.finished(stamps | {Path("with a slow clock"): (9, 3000 * 10**9, 0)}, 9000)
    arrivals.note_arrival(Path("with a slow clock"))
    assert arrivals.silence(9100, None) is None


def test_changed_settings_are_judged_without_a_new_file(tmp_path):
    folder, chosen = write_run(tmp_path / "bench", [snapshot(0), snapshot(1)]), [TrendSettings()]
    updates = watch(folder, SETUP, None, None, Control(), lambda: chosen[-1], QUICK)
    assert not until(updates, 2).trend.leading.alarm
    chosen.append(TrendSettings(typed={"": {"rms": Levels(0.01, 0.02)}}))
    assert next(updates).trend.leading.alarm


def test_benches_whose_folders_share_a_name_get_a_specimen_each(tmp_path):
    for count in (1, 2):  # the second round is a restart, with one more file
        for seed, (parent, name) in enumerate((("a", "data"), ("b", "Data"))):
            (tmp_path / parent).mkdir(exist_ok=True)
            signals = [snapshot(10 * seed + number) for number in range(count)]
            updates = watching(write_run(tmp_path / parent / name, signals))
            until(updates, count)
            updates.close()
    records = history.search(history.Search(), 100)
    filed = sorted((each.path.parts[-3], each.specimen) for each in records)
    assert filed == [("a", "data")] * 2 + [("b", f"b{os.sep}Data")] * 2


def test_a_run_joins_the_specimen_that_was_recorded_under_its_name(tmp_path):
    np.save(single := tmp_path / "0001.npy", snapshot(9))
    history.keep([diagnosing.diagnose(Source(single, SETUP), None, None, Control())], ["0001"])
    until(watching(write_run(tmp_path / "0001", [snapshot(0)])), 1)
    first, second = history.search(history.Search(), 100)
    assert first.owner == second.owner


def test_an_alarm_runs_the_command_once_with_facts_and_no_shell(tmp_path):
    folder, log = failing_run(tmp_path / "a b; $(x) & y"), tmp_path / "log"
    script = "import json, sys; print(json.dumps(sys.argv[2:]), file=open(sys.argv[1], 'a'))"
    command = parse_command(command_text([sys.executable, "-c", script, str(log)]))
    for _ in range(2):
        updates = watching(folder, command=command, names={"signal": "`Drive` end"})
        assert not until(updates, 14).trouble
        updates.close()
    (facts,) = map(json.loads, log.read_text().splitlines())
    assert facts == [
        *("event=alarm", "severity=early", "channel=`Drive` end", "location=outer"),
        *(f"file={folder / 'run12.npy'}", f"folder={folder}"),
    ]


def test_no_event_is_hidden_by_a_later_one(tmp_path):
    log = tmp_path / "log"
    command = (sys.executable, "-c", "import sys; print(sys.argv[2], file=open(sys.argv[1], 'a'))", str(log))
    run = run_of([1] * 40 + [1.7] * 5 + [1.9] * 3 + [5] * 5)
    assert not Announcer(tmp_path).announce(trend_of(run, TrendSettings(stop_rms=1.8)), command)
    assert log.read_text().split() == ["event=alarm", "event=stop_level", "event=worse"]


def test_a_command_that_fails_is_reported_and_an_acknowledged_alarm_runs_none(tmp_path):
    folder, command = failing_run(tmp_path / "bench"), (sys.executable, "-c", "raise SystemExit(3)")
    assert "status 3" in until(watching(folder, command=command), 14).trouble
    assert not until(watching(folder, command=command, acknowledged=(14,)), 14).trouble


def test_a_command_that_cannot_run_is_refused_at_once(tmp_path):
    (batch := tmp_path / "stop.bat").touch(0o755)
    for text, cause in (("no-such-program", "not a program"), ("'open", "quote"), (f"'{batch}'", "shell")):
        with pytest.raises(InputError, match=cause):
            parse_command(text)


def test_what_the_first_release_watched_is_measured_again_but_not_kept_twice(tmp_path, home, work):
    folder = write_run(tmp_path.resolve() / "bench", [snapshot(0), snapshot(1, 2), np.zeros(12_000)])

    def named(path):  # as that release did
        return sha256(os.fsencode(path)).hexdigest()[:16]

    stored = shutil.copytree(FIXTURES / "watched-1", home / "trends" / named(folder))
    for entry in list(stored.glob("*/*.json")):
        path, content = folder / f"{entry.stem}.npy", json.loads(entry.read_text())
        content["content"]["points"][0]["source"]["path"] = str(path)
        content["content"]["points"][0]["sha256"] = sha256(path.read_bytes()).hexdigest()
        entry.rename(entry.with_stem(named(path))).write_text(json.dumps(content))
        os.utime(path, ns=(10**18, 10**18))
    choices = load_choices(folder)
    assert choices == Choices(SETUP, TrendSettings((2, 9), {"x": {"rms": Levels(0.2, 0.4)}}))
    np.save(folder / "run4.npy", snapshot(4))
    updates = watch(folder, Setup(), BenchProfile("", SETUP), None, Control(), pace=QUICK)
    stale = Ledger(folder, measuring.conditions_of(Setup(), BenchProfile("", SETUP))).entries()
    sound, damaged, flat = (stale[key].points[0] for key in sorted(stale))
    assert (sound.verdict, damaged.verdict, damaged.location) == ("inconclusive", "fault", "outer")
    assert (damaged.values["outer"], len(damaged.spectrum)) == (pytest.approx(20.4278, 1e-5), 513)
    assert flat.problem == notice("verbatim", text="The signal is flat: every sample has the same value.")
    until(updates, 4)
    assert (len(work["open_file"]), kept()) == (4, ["run4.npy"])


def test_version_1_opens():
    choices = read_versioned(FIXTURES / "trend-choices-1.json", Choices, TREND_CHOICES)
    assert choices == Choices(SETUP, TrendSettings((2, 9), {"x": {"rms": Levels(0.2, 0.4)}}))
    point = read_versioned(FIXTURES / "trend-file-1.json", Handled, TREND_LEDGER).points[0]
    assert (point.location, point.verdict, len(point.spectrum)) == ("outer", "fault", 9)


def test_todays_versions_open():
    settings = read_versioned(
        FIXTURES / f"trend-choices-{TREND_CHOICES.version}.json", Choices, TREND_CHOICES
    ).settings
    typed = {"x": {"rms": Levels(0.2, 0.4)}}
    assert settings == TrendSettings(
        (2, 9), typed, (12,), 1.5, {"x": "Drive end"}, "day-first", 10, ("stop", "now")
    )
    for version, arrival in ((2, 0), (TREND_LEDGER.version, 7)):
        (point,) = read_versioned(FIXTURES / f"trend-file-{version}.json", Handled, TREND_LEDGER).points
        assert (point.problem, point.load, point.arrival) == (notice("few_samples", count=9), 4, arrival)
    announced = FIXTURES / f"trend-announced-{TREND_ANNOUNCED.version}.json"
    assert read_versioned(announced, list[str], TREND_ANNOUNCED) == ["alarm x run1.npy 0"]
