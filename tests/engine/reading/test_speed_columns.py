"""A simulated tacho, encoder or logged speed beside the vibration."""

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.notice import notice
from engine.core.recording import BenchProfile, Setup, Source
from engine.reading.datasets.scan import answered, questions, reading, scan
from engine.reading.load import load
from tests.engine.reading.conftest import codes

RATE = 20_000
TIME = np.arange(4 * RATE) / RATE
NOISE = np.random.default_rng(3).normal(size=len(TIME))
STEADY = np.full(len(TIME), 1500.0)
RUN_UP = 900 + 300 * TIME
MOMENTS = np.linspace(0.3, 3.7, 30)


def pulses(rpm, per_rev=1, missed=(), doubled=(), width=0.2):
    phase = np.cumsum(rpm) / 60 / RATE * per_rev + 0.4
    number, part = np.divmod(phase, 1)
    high = (part < width) & ~np.isin(number, missed) | (abs(part - 0.5) < 0.08) & np.isin(number, doubled)
    return 5.0 * high + 0.05 * NOISE[::-1]


@pytest.fixture
def rig(tmp_path):
    def save(**columns):
        np.savez(tmp_path / "run.npz", accel=NOISE, fs=RATE, **columns)
        return tmp_path / "run.npz"

    return save


@pytest.mark.parametrize("rpm", [STEADY, RUN_UP, RUN_UP[::-1]], ids=["steady", "up", "down"])
@pytest.mark.parametrize("per_rev", [1, 2.5, 60])
@pytest.mark.parametrize("polarity", [1, -1])
def test_pulses_give_the_speed_over_time(rig, read, rpm, per_rev, polarity):
    recording = read(rig(key=polarity * pulses(rpm, per_rev)), tacho="key", pulses_per_rev=per_rev)
    assert (recording.speed.source, recording.speed.is_steady) == ("tacho", rpm is STEADY)
    assert recording.speed.at(MOMENTS) == pytest.approx(np.interp(MOMENTS, TIME, rpm), rel=0.005)
    assert not recording.notices


@pytest.mark.parametrize("per_rev", [1, 24])
@pytest.mark.parametrize(
    ("missed", "doubled"), [((20,), ()), ((), (30,)), ((20, 21, 50), (30, 60)), ((2,), (4,)), ((), (30, 31))]
)
def test_missed_and_doubled_pulses_are_mended_and_counted(rig, read, per_rev, missed, doubled):
    recording = read(rig(tacho=pulses(RUN_UP, per_rev, missed, doubled)), pulses_per_rev=per_rev)
    assert recording.speed.at(MOMENTS) == pytest.approx(np.interp(MOMENTS, TIME, RUN_UP), rel=0.005)
    assert recording.notices == (notice("pulses_mended", missed=len(missed), extra=len(doubled)),)


def test_a_stretch_has_its_own_speed_and_a_tacho_its_own_rate(rig):
    path = rig(key=pulses(RUN_UP)[::4])
    recording = load(Source(path, Setup(tacho="key", pulses_per_rev=1), 2, 4))
    assert recording.speed.at(np.array([0.5, 1.5])) == pytest.approx([1650, 1950], rel=0.005)


def test_a_named_tacho_is_no_vibration_channel_whatever_it_looks_like(rig, read):
    path = rig(ch2=np.sin(2 * np.pi * 25 * TIME))
    for channel in (None, "all"):
        recording = read(path, channel=channel, tacho="ch2", pulses_per_rev=1)
        assert [each.name for each in recording.signals] == ["accel"]
        assert recording.rpm == pytest.approx(1500, rel=1e-3)


def test_a_missing_count_is_said_and_a_tacho_that_nobody_names_is_not_used(rig, read):
    path = rig(key=pulses(STEADY))
    assumed = read(path, tacho="key", rpm=1470)
    assert assumed.rpm == pytest.approx(1500, rel=1e-3) and codes(assumed) == ["one_pulse_assumed"]
    assert read(path).speed is None


def test_a_missing_count_is_not_assumed_against_the_stated_speed(rig, refusal):
    assert "60 times" in str(refusal(rig(key=pulses(STEADY, 60)), tacho="key", rpm=1500).cause)


@pytest.mark.parametrize("per_rev", [1, 2, 3, 4, 6, 60])
def test_a_missing_count_is_asked_for_where_no_speed_is_stated(rig, refusal, per_rev):
    assert "pulses per revolution" in str(refusal(rig(key=pulses(STEADY, per_rev)), tacho="key").remedy)


@pytest.mark.parametrize(("rpm", "stated"), [(STEADY, 1800), (RUN_UP, 1500), (RUN_UP, 2000)])
def test_two_pulses_do_not_pass_for_one_beside_a_rough_speed(rig, refusal, rpm, stated):
    assert "pulses per revolution" in str(refusal(rig(key=pulses(rpm, 2)), tacho="key", rpm=stated).remedy)


def test_a_tacho_outranks_a_stated_speed_and_says_so(rig, read):
    recording = read(rig(key=pulses(STEADY)), tacho="key", pulses_per_rev=1, rpm=1200)
    assert recording.rpm == pytest.approx(1500, rel=1e-3) and codes(recording) == ["tacho_overrules"]


@pytest.mark.parametrize(
    ("columns", "setup", "cause"),
    [
        ({"key": pulses(STEADY)}, {"tacho": "encoder"}, "no tacho channel “encoder”"),
        ({}, {"pulses_per_rev": 60}, "no tacho channel."),
        ({"k1": pulses(STEADY), "k2": pulses(STEADY, 8)}, {"pulses_per_rev": 8}, "Several"),
        ({"key": pulses(STEADY)}, {"tacho": "accel"}, "irregular"),
        ({"tacho": 0 * TIME}, {"tacho": "tacho"}, "too few"),
        ({"tacho": 0.01 * NOISE[::-1]}, {"tacho": "tacho"}, "irregular"),
        ({"key": pulses(STEADY)}, {"tacho": "key", "pulses_per_rev": 0}, "not a positive"),
        ({"key": pulses(STEADY)}, {"tacho": "key", "pulses_per_rev": 1024}, "no bench"),
    ],
)
def test_a_tacho_that_gives_no_speed_is_refused_by_cause(rig, refusal, columns, setup, cause):
    assert cause in str(refusal(rig(**columns), **setup).cause)


def test_a_benchs_tacho_may_be_absent_from_a_file(rig):
    bench = BenchProfile("B", Setup(rpm=900, tacho="key", pulses_per_rev=60))
    assert load(Source(rig()), bench).rpm == 900
    assert load(Source(rig(key=pulses(STEADY, 60))), bench).rpm == pytest.approx(1500, rel=1e-3)


def test_a_scan_offers_the_tacho_and_foresees_a_wrong_name(rig):
    source = Source(rig(key=pulses(STEADY, 8)))
    found = scan(source.path, Control())
    asked = questions([(found, source)])
    assert asked.tachos == ("key",) and {"tacho", "pulses_per_rev"} <= asked.open
    assert load(answered(found, source, Setup(tacho="key", pulses_per_rev=8))).speed.source == "tacho"
    assert "no tacho" in str(reading(found, Source(source.path, Setup(tacho="enc")), None).problem.cause)


@pytest.mark.parametrize(
    "logged",
    [RUN_UP + 3 * NOISE, np.repeat(RUN_UP[1000::2000], 2000), RUN_UP[100::200], -RUN_UP],
    ids=["noisy", "held", "slower", "backwards"],
)
def test_a_logged_speed_is_followed(rig, read, logged):
    speed = read(rig(rpm=logged)).speed
    assert speed.source == "logged"
    assert speed.at(MOMENTS) == pytest.approx(np.interp(MOMENTS, TIME, RUN_UP), rel=0.015)


def test_a_log_that_drops_out_or_starts_late_keeps_its_speed(rig, read):
    speed = read(rig(rpm=np.where((TIME < 0.3) | (abs(TIME - 2) < 0.1), 0, STEADY))).speed
    assert speed.is_steady and speed.mean_rpm == pytest.approx(1500)


def test_a_stated_speed_within_a_run_up_leaves_it_alone_and_another_rescales_it(rig, read):
    path = rig(rpm=RUN_UP)
    assert read(path, rpm=2000).rpm == pytest.approx(1500, rel=1e-3)
    geared = read(path, rpm=3000)
    assert geared.speed.at(np.array([1.0])) == pytest.approx(2400, rel=0.01)
    assert codes(geared) == ["log_overruled"]


@pytest.mark.parametrize(
    ("name", "value", "rpm"),
    [
        ("Speed (rpm)", 1500, 1500),
        ("Motor speed [1/min]", 1500, 1500),
        ("Ch3 (rpm)", 1500, 1500),
        ("Shaft frequency (Hz)", 25, 1500),
        ("主轴转速(r/min)", 1500, 1500),
        ("Housing (K)", 313, None),
        ("Mains (Hz)", 50, None),
        ("Inverter frequency (Hz)", 50, None),
        ("Fan speed (rpm)", 2800, None),
        ("Cage (rpm)", 600, None),
        ("Speed limit (rpm)", 3000, None),
        ("Belt speed (m/s)", 3, None),
        ("Speed", 25, None),
        ("Speed (rpm)", 2e6, None),
        ("Speed (rpm)", 0.5, None),
    ],
)
def test_only_a_column_that_is_plainly_the_shafts_gives_a_speed(rig, read, name, value, rpm):
    assert read(rig(**{name: value * (1 + 1e-4 * NOISE)})).rpm == (rpm and pytest.approx(rpm, rel=1e-3))
