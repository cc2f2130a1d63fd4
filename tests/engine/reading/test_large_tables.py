"""Only the columns that are used are parsed, with the same result. The sizes are scaled down."""

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.recording import BenchProfile, Setup, Source
from engine.reading.datasets.scan import reading, scan
from engine.reading.datasets.survey import survey_all
from engine.reading.load import load, open_for
from engine.workflows.inspect import inspect

COUNT = np.arange(6000)
NOISE = np.random.default_rng(4).normal(size=(5, 6000)).round(4)
COLUMNS = {"t": COUNT / 2000, **dict(zip("pqxyz", NOISE, strict=True))}
COLUMNS |= {"Speed (rpm)": 900 + COUNT / 10, "pickup": np.sin(COUNT * np.pi / 40).round(4)}


@pytest.fixture(autouse=True)
def small_is_large(monkeypatch):
    monkeypatch.setattr("engine.reading.formats.dispatch._LARGE_TEXT_BYTES", 0)
    monkeypatch.setattr("engine.core.spill.MOST_HELD_VALUES", 0)
    monkeypatch.setattr("engine.reading.tables.text_blocks._BLOCK_CHARACTERS", 50_000)


@pytest.mark.parametrize(("old", "new"), [(",", ","), (",", "\t"), ("\n", ",\r\n"), ("\n", "\n\n")])
def test_only_the_channel_and_its_time_and_speed_are_parsed(write, table, old, new):
    source = Source(write(table(COLUMNS).read_text().replace(old, new)), Setup("y"))
    file = open_for(source, None, None)
    assert [each.name for each in file.channels if not each.unread] == ["t", "y", "Speed (rpm)"]
    assert {len(each.values) + each.unread for each in file.channels} == {6000}
    assert file.serves(source, None) and not file.serves(Source(source.path, Setup("x")), None)
    recording = load(source)
    assert np.array_equal(recording.signals[0].samples, COLUMNS["y"])
    assert (recording.sample_rate_hz, round(recording.rpm)) == (2000, 1200)


def test_a_benchs_channel_and_tacho_and_all_channels_are_read_to_their_end(table):
    source = Source(table(COLUMNS))
    recording = load(source, BenchProfile("B", Setup("all", tacho="pickup", pulses_per_rev=1)))
    assert np.array_equal([each.samples for each in recording.signals], NOISE)
    assert recording.rpm == pytest.approx(1500, rel=1e-3)


def test_a_scan_and_an_inspection_cover_every_channel(table):
    path = table(COLUMNS)
    found = reading(scan(path, Control()), Source(path, Setup("z")), None)
    assert (found.seconds, round(found.setup.rpm)) == (3, 1200)
    assert [each.mean for each in inspect(Source(path)).channels[:5]] == pytest.approx(NOISE.mean(axis=1))


@pytest.mark.parametrize(("damage", "cause"), [(",7,8,9", "Row 5002 has more"), ("e", "row 5002")])
def test_a_late_flaw_is_still_found(write, table, refusal, damage, cause):
    lines = table(dict(list(COLUMNS.items())[:4])).read_text().splitlines()
    lines[5001] += damage
    assert cause in str(refusal(write("\n".join(lines)), channel="x").cause)


def test_a_second_sensor_late_in_the_file_is_still_split_off(table, read):
    columns = {"t": COUNT % 3000 / 2000, "Sensor": 1 + COUNT // 3000, "x": NOISE[0], "y": NOISE[1]}
    assert np.array_equal(read(table(columns), channel="2/y").signals[0].samples, NOISE[1, 3000:])


@pytest.mark.parametrize(
    "where",
    [
        "engine.reading.tables.body._extended",
        "engine.reading.load.converted",
        "engine.reading.datasets.survey.mended",
    ],
)
def test_running_out_of_memory_is_that_files_error(table, monkeypatch, where):
    monkeypatch.setattr(where, lambda *_: np.empty(2**58))
    source = Source(table(COLUMNS), Setup("x"))
    [error] = survey_all([source], None, Control(), None)
    assert error.path == source.path and "memory" in str(error.cause)
