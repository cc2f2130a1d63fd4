"""Which channel is vibration, at what rate and in what unit."""

import numpy as np
import pytest

from engine.core.errors import InputError, OpenQuestion
from engine.core.recording import BenchProfile, Setup, Source
from engine.presentation.json_output.diagnosis import inspection_json
from engine.presentation.wording.notices import say
from engine.reading.load import load
from engine.workflows.inspect import inspect
from tests.engine.reading.conftest import codes

COUNT = np.arange(2000)
TIME = COUNT / 10_000
NOISE = np.random.default_rng(2).normal(size=2000)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", COUNT),
        ("Tacho", 5.0 * (COUNT % 200 < 10) + 0.02 * NOISE),
        ("Key", 1.0 * (COUNT % 90 < 45)),
        ("Temperature", 40 + COUNT / 1500 + 0.01 * NOISE),
        ("rpm", np.rint(1797 + 2 * NOISE)),
        ("Load", np.full(2000, 2.5)),
    ],
)
def test_other_columns_are_never_taken_for_vibration(table, read, signal, header, name, values):
    recording = read(table({"t": TIME, name: values, "x": signal}, header))
    assert recording.signals[0].samples == pytest.approx(signal) and recording.sample_rate_hz == 10_000


@pytest.mark.parametrize("name", ["X105_DE_time", "outer_1800rpm", "temp"])
def test_a_name_does_not_outweigh_a_plain_waveform(table, read, signal, name):
    assert read(table({name: signal}), sample_rate_hz=1000).signals[0].name == name


def test_a_dead_sensor_or_one_large_impact_does_not_hand_the_choice_to_its_neighbour(table, refusal, signal):
    for other in (0 * signal, NOISE * 0.01 + 50 * (COUNT == 900), np.nan * signal):
        assert refusal(table({"t": TIME, "a": other, "b": signal})).options == ("a", "b")


def test_a_flat_signal_loads_so_that_it_can_be_called_flat(table, read):
    assert np.ptp(read(table({"t": TIME, "a": np.full(2000, 2.5)})).signals[0].samples) == 0


@pytest.mark.parametrize("wanted", ["X105_FE_time", "3", "fe", "FE_time", "_fe_T"])
def test_a_channel_is_chosen_by_name_number_or_part(table, read, signal, wanted):
    path = table({"t": TIME, "X105_DE_time": NOISE, "X105_FE_time": signal})
    assert read(path, channel=wanted).signals[0].name == "X105_FE_time"


@pytest.mark.parametrize("wanted", [None, "X105", "BA", "1", "9"])
def test_an_unclear_channel_is_asked_for(table, refusal, signal, wanted):
    error = refusal(table({"t": TIME, "X105_DE_time": NOISE, "X105_FE_time": signal}), channel=wanted)
    assert (error.question, error.options) == ("channel", ("X105_DE_time", "X105_FE_time"))


def test_the_user_outranks_the_file_and_the_file_the_bench(table, signal):
    path = table({"t": TIME, "a (m/s2)": signal, "Speed (rpm)": 1500 + NOISE})
    bench = BenchProfile("B", Setup("other", 48_000, 900, "6205", "g"))
    usual = load(Source(path), bench)
    assert (usual.sample_rate_hz, round(usual.rpm), usual.setup.bearing) == (10_000, 1500, "6205")
    assert usual.signals[0].samples == pytest.approx(signal / 9.80665)
    told = load(Source(path, Setup(sample_rate_hz=20_000, rpm=600, unit="g")), bench)
    assert (told.sample_rate_hz, told.rpm) == (20_000, 600)
    assert codes(told) == ["file_rate_overruled", "file_unit_overruled", "log_overruled"]
    assert told.signals[0].samples == pytest.approx(signal)


@pytest.mark.parametrize(
    ("unit", "factor", "sensitivity"),
    [("m/s²", 9.80665, None), ("mg", 1e3, None), ("Volts", 0.1, 100), ("mV", 10.2, 10.2)],
)
def test_every_unit_gives_the_same_samples(table, read, signal, unit, factor, sensitivity):
    recording = read(table({"t": TIME, "a": signal * factor}), unit=unit, sensitivity_mv_per_g=sensitivity)
    assert recording.signals[0].unit == "g" and recording.signals[0].samples == pytest.approx(signal)


@pytest.mark.parametrize(
    "times", [COUNT * 0.0390625, COUNT, TIME**1.3], ids=["seconds or milliseconds", "a counter", "slowing"]
)
def test_a_rate_is_never_guessed(table, refusal, signal, times):
    error = refusal(table({"Time": times, "a": signal}))
    assert isinstance(error, OpenQuestion) and error.question == "sample_rate_hz"


@pytest.mark.parametrize("rate", [12_000, 25_600, 48_000, 65_536])
@pytest.mark.parametrize("decimals", [3, 4, 5, 6])
def test_rounded_times_give_the_rate_with_no_false_gap(table, read, rate, decimals):
    count = np.arange(20_000)
    recording = read(table({"t": np.round(count / rate, decimals), "a": np.resize(NOISE, 20_000)}))
    assert recording.sample_rate_hz == pytest.approx(rate, rel=1e-3) and not recording.notices


@pytest.mark.parametrize("lost", [1, 500])
def test_a_gap_is_reported_and_does_not_bend_the_rate(table, read, signal, lost):
    recording = read(table({"t": TIME + (COUNT >= 1200) * lost / 10_000, "a": signal}))
    assert recording.sample_rate_hz == 10_000
    assert "gap" in say(recording.notices[0]) and "row 1202" in say(recording.notices[0])


def test_jitter_is_reported(table, read, signal):
    recording = read(table({"t": TIME + 1e-5 * NOISE, "a": signal}))
    assert recording.sample_rate_hz == 10_000 and "uneven" in say(recording.notices[0])


def test_a_clock_in_four_columns_may_pass_midnight(table, read, signal):
    micros = np.rint((86_399.96 + COUNT / 25_600) * 1e6) % 86_400e6
    clock = {"h": micros // 3600e6, "m": micros // 60e6 % 60, "s": micros // 1e6 % 60, "u": micros % 1e6}
    recording = read(table(clock | {"a": signal}, header=False))
    assert (recording.signals[0].name, recording.sample_rate_hz) == ("Column 5", 25_600)


@pytest.mark.parametrize(
    ("columns", "header", "cause"),
    [
        ({"Frequency (Hz)": COUNT * 2.5, "Amplitude (g)": abs(NOISE)}, True, "spectrum"),
        ({"f": COUNT * 2.5, "a": abs(NOISE) + COUNT / 20 * (COUNT % 300 == 7)}, False, "spectrum"),
        ({"t": TIME, "a": np.rint(900 * NOISE)}, True, "raw counts"),
        ({"t (s)": COUNT / 2, "a": 40 + NOISE}, True, "too slow"),
        ({"t": TIME, "Temp (°C)": 40 + NOISE}, True, "temperature"),
    ],
)
def test_what_is_no_waveform_is_refused_by_cause(table, refusal, columns, header, cause):
    assert cause in str(refusal(table(columns, header)).cause)


def test_whole_numbers_need_a_unit_from_the_user_not_the_bench(table, read):
    path = table({"t": TIME, "a": np.rint(900 * NOISE)})
    assert read(path, unit="mg").signals[0].samples == pytest.approx(np.rint(900 * NOISE) / 1000)
    with pytest.raises(InputError, match="raw counts"):
        load(Source(path), BenchProfile("B", Setup(unit="g")))


def test_inspect_lists_each_vibration_channel(table, signal):
    found = inspect(Source(table({"n": COUNT, "a (m/s2)": 2 * np.sin(COUNT * np.pi / 10), "b": signal})))
    sine, noise = inspection_json(found)["channels"]
    assert (sine["sample_rate_hz"], sine["unit"], sine["samples"]) == (None, "m/s2", 2000)
    assert (sine["rms"], sine["kurtosis"]) == pytest.approx((2**0.5, 1.5))
    assert noise["kurtosis"] == pytest.approx(3, abs=0.3)
    assert "Left out: n (a running count)" in found.as_text()


def test_all_channels_are_every_vibration_channel_each_in_g(table, read, signal):
    path = table({"t": TIME, "a (g)": signal, "Temp (°C)": 40 + NOISE, "b (m/s2)": 9.80665 * NOISE})
    recording = read(path, channel="all")
    assert [(each.name, each.unit) for each in recording.signals] == [("a (g)", "g"), ("b (m/s2)", "g")]
    for again in (recording, load(Source(path, recording.setup))):
        assert np.array([each.samples for each in again.signals]) == pytest.approx(np.array([signal, NOISE]))
    assert len(load(Source(path), BenchProfile("B", Setup("all"))).signals) == 2


def test_all_channels_must_be_sound_and_equally_long(tmp_path, table, refusal, signal):
    with_a_hole = table({"t": TIME, "a": signal, "b": np.where(COUNT == 7, np.nan, NOISE)})
    assert "row 9" in str(refusal(with_a_hole, channel="all").cause)
    np.savez(tmp_path / "a.npz", a=signal, b=NOISE[:1000], fs=1000)
    assert "differ in length" in str(refusal(tmp_path / "a.npz", channel="all").cause)
