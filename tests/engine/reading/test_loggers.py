"""Simulated files as loggers, oscilloscopes and data systems lay them out."""

import pickle
import struct
import subprocess
import sys

import h5py
import numpy as np
import pytest
import scipy.io
from nptdms import ChannelObject, TdmsWriter

from engine.core.control import Control
from engine.core.recording import BenchProfile, Setup, Source
from engine.endurance.series import measurements_in
from engine.reading.datasets.discovery import find_recordings
from engine.reading.load import load
from engine.simulation.signal import Specimen, simulate
from engine.workflows.trend import trend
from tests.engine.reading.conftest import codes
from tests.engine.reading.test_instrument_formats import OTHER, RATE, is_in_g, set_58

COUNT = np.arange(2000)


def lines(*columns, separator=","):
    return [separator.join(map(str, row)) for row in zip(*columns, strict=True)]


def padded(rows):
    """As a spreadsheet saves them."""
    width = max(row.count(",") for row in rows)
    return [row + "," * (width - row.count(",")) for row in rows]


@pytest.mark.parametrize("burst", [1, 4, 25])
@pytest.mark.parametrize(("key", "names"), [("who", ("left", "right")), ("Node", (3, 7))])
def test_sensors_that_take_turns_are_never_one_signal(write, read, refusal, signal, burst, key, names):
    turn = np.arange(4000) // burst
    values = np.stack([signal.reshape(-1, burst), OTHER.reshape(-1, burst)], axis=1).ravel()
    times = (
        1.7e9 + (turn // 2 + 0.3 * (turn % 2)) * burst / 400 + 2e-4 * (np.arange(4000) % burst > 0)
    ).round(6)
    path = write("\n".join([f"{key},timestamp,AccX", *lines(np.take(names, turn % 2), times, values)]))
    assert refusal(path).options == tuple(map(str, names))
    [first] = read(path, channel=str(names[0])).signals
    assert np.array_equal(first.samples, signal) and first.sample_rate_hz == pytest.approx(400, rel=1e-3)


def test_a_state_beside_one_sensor_splits_nothing(write, read, signal):
    states = np.where(COUNT // 30 % 2, "HIGH", "LOW")
    path = write("\n".join(["Time (s),State,Accel (g)", *lines(COUNT / RATE, states, signal)]))
    assert is_in_g(read(path), signal)


@pytest.mark.parametrize("separator", [" ", "\n", ","])
@pytest.mark.parametrize("clock_first", [False, True])
def test_values_that_alternate_with_their_clock(write, read, signal, separator, clock_first):
    pairs = np.c_[signal, 5 + COUNT / RATE][:, :: -1 if clock_first else 1]
    assert is_in_g(read(write(separator.join(map(str, pairs.ravel())), "a.txt"), unit="g"), signal)


@pytest.mark.parametrize("saved", [list, padded])
@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("dates_last", [False, True])
def test_a_scopes_header_with_its_own_time_row(write, read, signal, saved, timed, count, dates_last):
    def row(key, value):
        return f'"{key}"' + f",{value}" * count

    dates = [row("Date", '"2024/03/05"'), row("Time", '"10:20:30.123456"')]
    facts = [row("BlockSize", 2000), row("VUnit", '"g"'), row("HResolution", 1 / RATE), row("HUnit", '"s"')]
    header = ['"Header Size",15', '"Model Name","DLM2000"', '"TraceName"' + ',"CH1","CH2"'[: 6 * count]]
    header += facts + dates if dates_last else dates + facts
    body = lines(COUNT / RATE if timed else [""] * 2000, *(signal, OTHER)[:count])
    recording = read(write("\n".join(saved(header + body))), channel="CH1")
    assert is_in_g(recording, signal) and not recording.notices
    assert recording.recorded_at.hour == 10


@pytest.mark.parametrize("saved", [list, padded])
def test_a_loggers_closing_notes(write, read, signal, saved):
    notes = ["#BeginMark,3", "Channel,Comment,Value,Unit,Date,Fraction", "#EndMark"]
    recording = read(write("\n".join(saved(["Time (s),Accel (g)", *lines(COUNT / RATE, signal), *notes]))))
    assert is_in_g(recording, signal) and codes(recording) == ["footer_taken_as_notes"]


MICROSECONDS = 900_000 + 100 * COUNT
SECOND, REST = 30 + MICROSECONDS // 10**6, MICROSECONDS % 10**6
STAMPS = [f"2024/03/05 10:20:{second}" for second in SECOND]


@pytest.mark.parametrize(
    ("heading", "columns"),
    [
        ("Time,us", (STAMPS, REST)),
        ("Date/Time,Time (µs)", (STAMPS, REST)),
        ("Time,ms,us", (STAMPS, REST // 1000, REST % 1000)),
        ("secs,nsecs", (SECOND + 1_700_000_000, REST * 1000)),
        ("time_s,time_us", (SECOND, REST)),
        ("Time,Fraction", (STAMPS, REST)),
        ("Time,ms", (STAMPS, REST // 1000)),
    ],
)
def test_a_clock_in_several_columns(write, read, signal, heading, columns):
    recording = read(write("\n".join([f"{heading},Accel (g)", *lines(*columns, signal)])))
    assert recording.sample_rate_hz == 10_000 and not recording.notices
    assert np.array_equal(recording.signals[0].samples, signal)


@pytest.mark.parametrize("saved", [list, padded])
@pytest.mark.parametrize("key", ["CH{}", "{}", "Ch 0{}"])
def test_names_and_units_from_a_table_of_channels(write, read, refusal, signal, saved, key):
    header = [
        "AMP settings",
        "CH,Signal name,Range,Unit",
        f"{key.format(1)},Fan,1V,V",
        f"{key.format(2)},Drive,1V,g",
    ]
    header += ["Position", "CH,Position", "CH1,50%", "Data", "Time (s),CH1,CH2"]
    path = write("\n".join(saved(header + lines(COUNT / RATE, OTHER, signal))))
    assert refusal(path).options == ("Fan", "Drive")
    assert is_in_g(read(path, channel="Drive"), signal) and is_in_g(read(path, channel="CH2"), signal)


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "cp932"])
@pytest.mark.parametrize("in_bytes", [True, False])
@pytest.mark.parametrize("unit", ["mm/s", "g"])
def test_uff_names_in_any_script(write, read, signal, encoding, in_bytes, unit):
    name, label = ("駆動側", "振動の加速度") if encoding == "cp932" else ("驱动端", "振动加速度")

    def wide(text, width):
        return text + " " * (width - len(text.encode(encoding) if in_bytes else text))

    rows = set_58(signal, point="@", kind=0, label=unit)
    rows[7] = rows[7].replace("@".ljust(10), wide(name, 10))
    rows[10] = rows[10].replace("NONE".ljust(20), wide(label, 20))
    [found] = read(write("\n".join(rows), "a.uff", encoding)).signals
    assert (found.name, found.unit) == (f"{name} +Z", unit)
    assert np.allclose(found.samples, signal)


def tdms(path, *segments):
    with TdmsWriter(str(path)) as writer:
        for values, rate in segments:
            writer.write_segment(
                [ChannelObject("Log", "A", values, {"wf_increment": 1 / rate, "unit_string": "g"})]
            )
    return path


def test_tdms_at_two_rates_is_asked_about(tmp_path, read, refusal, signal):
    path = tdms(tmp_path / "a.tdms", (signal[:1000], 2 * RATE), (signal[1000:], RATE))
    assert refusal(path).question == "sample_rate_hz"
    assert codes(read(path, sample_rate_hz=RATE)) == ["rate_changes"]


@pytest.mark.parametrize(("first", "cut"), [(1, 1000), (RATE + 5, 1000), (2 * RATE, 2000)])
def test_a_later_tdms_rate_may_only_correct_the_first(tmp_path, read, signal, first, cut):
    assert is_in_g(read(tdms(tmp_path / "a.tdms", (signal[:cut], first), (signal[cut:], RATE))), signal)


def test_a_tdms_file_that_was_never_closed(tmp_path, read, refusal, signal):
    content = tdms(path := tmp_path / "a.tdms", (signal[:1000], RATE), (signal[1000:], RATE)).read_bytes()
    last = content.rindex(b"TDSm") + 12
    path.write_bytes(content[:last] + struct.pack("<q", -1) + content[last + 8 :])
    assert is_in_g(read(path), signal) and codes(read(path)) == ["never_closed"]
    path.write_bytes(content[:-100])
    assert "shorter than it declares" in str(refusal(path))


@pytest.mark.parametrize("key", ["gain", "Multiplier"])
def test_a_gain_that_was_not_applied_costs_the_unit(tmp_path, read, signal, key):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("accel", data=signal).attrs.update({key: 0.01, "units": "g", "fs": RATE})
    assert read(tmp_path / "a.h5").signals[0].unit is None


def test_a_level_that_no_bearing_gives_is_asked_about(table, read, refusal, signal):
    path = table({"Time (s)": COUNT / RATE, "Accel (g)": 1000 * signal})
    assert refusal(path).question == "unit"
    assert is_in_g(read(path, unit="mg"), signal)
    assert is_in_g(load(Source(path), BenchProfile("", Setup(unit="mg"))), signal)
    assert codes(read(path, unit="g")) == ["verbatim"]


@pytest.mark.parametrize("layout", ["fixed", "table"])
def test_pandas_frames(tmp_path, read, signal, layout):
    times, values = 1_700_000_000 * 10**9 + COUNT * 78_125, np.c_[OTHER, signal]
    with h5py.File(tmp_path / "a.h5", "w") as file:
        group = file.create_group("df")
        group.attrs.update(pandas_type=np.bytes_("frame"), nblocks=1)
        if layout == "fixed":
            group.update(axis1=times, block0_items=np.array([b"Fan", b"Drive"]), block0_values=values)
            group["axis1"].attrs["kind"] = np.bytes_("datetime64[ns]")
        else:
            rows = np.zeros(2000, [("index", "i8"), ("values_block_0", "f8", 2)])
            rows["index"], rows["values_block_0"] = times, values
            facts = {"index_kind": b"datetime64", "values_block_0_kind": pickle.dumps(["Fan", "Drive"], 0)}
            group.create_dataset("table", data=rows).attrs.update({k: np.bytes_(v) for k, v in facts.items()})
    assert is_in_g(read(tmp_path / "a.h5", channel="Drive", unit="g"), signal)


def test_hdf5_names_a_missing_filter_and_a_writer_that_holds_it(tmp_path, refusal):
    with h5py.File(path := tmp_path / "a.h5", "w") as file:
        file.create_dataset("accel", (2000,), "f4", compression=32_001, allow_unknown_filter=True)
    assert "compressed with" in str(refusal(path))
    script = "import h5py, sys; file = h5py.File(sys.argv[1], 'a'); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script, path], stdin=-1, stdout=-1) as bench:
        bench.stdout.readline()
        cause = str(refusal(path))
        bench.communicate(b"\n")
    assert "still open" in cause


@pytest.mark.parametrize("name", ["tach", "tacho_times", "pulse_times", "tach_ms"])
@pytest.mark.parametrize("times", [np.arange(1, 8) / 50, np.arange(1, 8) * 256.0, 900 + np.arange(1, 8) / 50])
def test_a_tacho_as_the_times_of_its_pulses(tmp_path, read, signal, name, times):
    times = (times / RATE if times[0] == 256 else times) * 1000 if name.endswith("ms") else times
    scipy.io.savemat(tmp_path / "a.mat", {"vibration": signal, name: times, "fs": RATE})
    assert read(tmp_path / "a.mat", pulses_per_rev=1).rpm == pytest.approx(3000, rel=0.01)


@pytest.mark.parametrize("count", [3, 70, 300])
@pytest.mark.parametrize("layout", ["rows", "columns", "cells"])
def test_each_measurement_has_its_own_rate_and_speed(tmp_path, read, refusal, count, layout):
    rows = np.random.default_rng(0).normal(size=(count, 200))
    cells = np.empty(count, object)
    cells[:] = list(rows)
    settings = {
        "samplingRate": 5000.0 + np.arange(count),
        "RPM": 1000.0 + np.arange(count),
        "label": rows[:, 0],
    }
    stored = {"rows": rows, "columns": rows.T, "cells": cells}[layout]
    scipy.io.savemat(path := tmp_path / "a.mat", {"DS": {"rawData": stored, **settings}})
    last = read(path, channel=str(count))
    assert (last.sample_rate_hz, last.rpm) == (4999 + count, 999 + count)
    assert np.array_equal(last.signals[0].samples, rows[-1])
    assert read(path, channel="2", rpm=1800).rpm == 1800
    assert "Choose one" in str(refusal(path, channel="all"))


def test_a_speed_for_each_sample_is_still_a_trace(tmp_path, read, signal):
    scipy.io.savemat(tmp_path / "a.mat", {"x": np.c_[signal, OTHER], "rpm": 900.0 + COUNT / 4, "fs": 2000})
    recording = read(tmp_path / "a.mat", channel="1", rpm=1000)
    assert not recording.speed.is_steady and codes(recording) == ["log_overrules"]


def test_a_file_of_measurements_is_a_run(tmp_path):
    specimens = [Specimen("healthy")] * 12 + [Specimen("outer", 3)] * 6
    rows = np.array([simulate(each, 1730, seconds=0.6, seed=at) for at, each in enumerate(specimens)])
    days = np.array([f"2024-03-{day:02} 10:00:00" for day in range(1, 19)], object)
    sensors = {"DS": rows, "FS": rows[[*range(12), *range(6)]] * 0.5}
    settings = {"RPM": np.full(18, 1730.0), "fs": np.full(18, 12_000.0), "time": days}
    scipy.io.savemat(
        path := tmp_path / "a.mat", {name: {"raw": each, **settings} for name, each in sensors.items()}
    )
    drive, fan = trend(path, Setup(bearing="6205"), None, Control()).channels
    assert (drive.name, drive.onset.name, drive.location, drive.rows[-1].hours) == (
        "DS.raw",
        "a.mat #13",
        "outer",
        408,
    )
    assert fan.alarm is None
    assert [each.name for each in trend(path, Setup("FS"), None, Control()).channels] == ["FS.raw"]


def test_a_number_in_a_name_may_be_the_sensors():
    names = [f"run{run}/ch{channel}" for run in (10, 2, 1) for channel in (1, 2)]
    assert measurements_in(names)["run10/ch2"] == ("run/ch2", 3)
    assert measurements_in(["x 1", "x 2", "x 3"])["x 2"] == ("x", 2)


@pytest.mark.parametrize("version", ["3.30", "4.10"])
def test_mdf_with_two_rasters_and_a_conversion(tmp_path, read, refusal, signal, version):
    asammdf = pytest.importorskip("asammdf")
    counts, times = np.rint(signal * 10_000).astype("i2"), COUNT / RATE
    with asammdf.MDF(version=version) as file:
        file.append(
            [
                asammdf.Signal(counts, times, "g", "Drive", conversion={"a": 1e-4, "b": 0.0}),
                asammdf.Signal(counts, times, "g", "Fan", conversion={"formula": "X / 10000"}),
            ]
        )
        file.append([asammdf.Signal(np.full(125, 1800.0), times[::16], "rpm", "Speed")])
        path = file.save(tmp_path / "a.mf4")
    recording = read(path, channel="Drive")
    assert is_in_g(recording, signal) and recording.rpm == pytest.approx(1800)
    assert "scale" in str(refusal(path, channel="Fan"))


def test_formats_with_no_reader_say_what_to_export(tmp_path, write, refusal, monkeypatch):
    write("{}", "DeviceConfig.json")
    monkeypatch.setitem(sys.modules, "engine.reading.formats.dewesoft", None)
    files = {
        "catman": ("a.bin", b"\x94\x13\0\x80\0\0"),
        "STWIN": ("b.dat", b"\1\0"),
        "Dewesoft": ("c.dxd", b"PK"),
    }
    (tmp_path / "firmware.bin").write_bytes(b"\1" * 99)
    for kind, (name, start) in files.items():
        (tmp_path / name).write_bytes(start + bytes(200))
        error = refusal(tmp_path / name)
        assert kind in str(error.cause) and "Export it" in str(error.remedy)
    assert [path.name for path in find_recordings([tmp_path])] == ["a.bin", "b.dat", "c.dxd"]


@pytest.mark.parametrize("date", ["15 Jan 2026", "January 15 2026", "15. März 2026"])
def test_a_clock_with_a_month_s_name_is_no_sensor_s_name(tmp_path, read, signal, date):
    rows = (f"{date} 10:00:{n // 200:02},{n % 200 * 5},{x:.5f}\n" for n, x in enumerate(signal[:600]))
    (path := tmp_path / "a.csv").write_text("Time,ms,Drive (g)\n" + "".join(rows), encoding="utf-8")
    recording = read(path)
    assert (recording.sample_rate_hz, recording.seconds) == (200, 3)
