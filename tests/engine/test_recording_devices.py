"""Recording. What goes through PortAudio runs in a process of its own, which reads ALSA's settings once."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.recording import BenchProfile, Setup, Source, Wiring
from engine.inspection.acquisition import devices, stream
from engine.inspection.acquisition.naming import free_path, next_serial, safe_name
from engine.inspection.acquisition.plan import inputs_in
from engine.reading.load import load
from engine.workflows.record import plan_for, record, record_at_interval
from engine.workflows.trend import trend
from tests.in_memory import codes
from tests.sound_cards import RATE, file_card, needs_alsa, needs_pulse, noise, real_time_card, wait_for

MAIN = Path(__file__).parents[2] / "main.py"
DIGIDUCER = "333D01 10000423310064900260105"


@contextmanager
def recording(settings, path, *options, **how):
    command = [sys.executable, MAIN, "record", "--rate", RATE, "-o", path, "--json", *options]
    with subprocess.Popen(
        map(str, command), env=os.environ | settings, stdout=subprocess.PIPE, **how
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def answer(process):
    return json.loads(process.communicate(timeout=60)[0])["recordings"][0], process.returncode


def frames_in(path):
    return soundfile.read(path, dtype="int32", always_2d=True)[0]


def take_of(folder, wiring, setup=None, seconds=0.5):
    plan = plan_for(wiring, setup or Setup())
    return record(plan, seconds, free_path(folder, "take"), Control(), threading.Event())


@needs_alsa
def test_a_recording_equals_what_was_fed_in_bit_for_bit_and_opens_in_g(tmp_path):
    fed, path = noise(2 * RATE, 3), tmp_path / "轴承.wav"
    options = (
        "--device rig --inputs 3,1 --seconds 1.5 --full-scale 2 --sensitivity 100 --rpm 900 --bearing 6205"
    )
    with recording(file_card(tmp_path, fed), path, *options.split()) as process:
        assert answer(process)[1] == 0
    kept = fed[: 3 * RATE // 2, [2, 0]]
    assert np.array_equal(frames_in(path), kept)
    read = load(Source(path))
    assert (read.rpm, read.setup.bearing, read.sample_rate_hz) == (900, "6205", RATE)
    assert [signal.unit for signal in read.signals] == ["g", "g"] and read.recorded_at
    assert np.allclose(read.signals[1].samples, kept[:, 1] / 2**31 * 20)
    assert codes(read.notices) == ["may_be_resampled"]


@needs_alsa
def test_a_full_disk_is_reported_and_keeps_what_fitted(tmp_path):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_001, 500_001))

    fed, path = noise(2 * RATE), tmp_path / "a.wav"
    settings = file_card(tmp_path, fed) | {"PYTHONDONTWRITEBYTECODE": "1"}
    with recording(settings, path, "--device", "rig", "--channels", 2, preexec_fn=small_disk) as process:
        take, status = answer(process)
    assert (status, take["broke_off"]) == (1, "disk_refused") and take["frames"] > RATE
    assert np.array_equal(frames_in(path), fed[: take["frames"]])


@needs_alsa
@needs_pulse
def test_a_pulled_cable_is_reported_and_keeps_what_came_before(tmp_path):
    path = tmp_path / "a.wav"
    with (
        real_time_card() as (server, settings),
        recording(settings, path, "--device", "rig", "--seconds", 50) as process,
    ):
        wait_for(lambda: path.exists() and path.stat().st_size > RATE)
        server.kill()
        take, status = answer(process)
    assert (status, take["broke_off"]) == (1, "device_lost")
    assert len(frames_in(path)) == take["frames"] > RATE / 5


def test_a_killed_recording_opens(tmp_path):
    path = tmp_path / "a.wav"
    with recording({}, path, "--device", "simulated", "--seconds", 50):
        wait_for(lambda: path.exists() and path.stat().st_size > 4 * RATE)
    read = load(Source(path))
    assert 0.9 < read.seconds < 50 and codes(read.notices) == ["simulated_recording"]


@pytest.fixture
def card(monkeypatch):
    """A PortAudio with devices and mishaps that ALSA cannot stand in for."""

    class Stream:
        def __init__(self, samplerate, channels, callback, **rest):
            self.samplerate, self.channels, self.callback = fake.runs_at or samplerate, channels, callback

        def start(self):
            for number, block in enumerate(np.split(noise(RATE, self.channels), 20)):
                lost = number == fake.loses_at
                self.callback(
                    block, len(block), None, SimpleNamespace(input_overflow=lost, input_underflow=False)
                )

        def close(self):
            fake.closed = True

    names = ((0, DIGIDUCER), (1, DIGIDUCER[:20]), (0, "Line in"))
    fake = SimpleNamespace(
        runs_at=None,
        loses_at=None,
        closed=False,
        InputStream=Stream,
        PortAudioError=OSError,
        query_hostapis=lambda: [{"name": "Windows WDM-KS"}, {"name": "MME"}],
        query_devices=lambda: [
            {"name": name, "hostapi": api, "index": at, "max_input_channels": 2, "default_samplerate": RATE}
            for at, (api, name) in enumerate(names)
        ],
    )
    monkeypatch.setitem(sys.modules, "sounddevice", fake)
    return fake


def test_a_digiducer_is_calibrated_from_its_name_and_never_reached_through_the_mixer(card, tmp_path):
    take = take_of(tmp_path, Wiring("333D", inputs=(2,), full_scale_v=5), Setup(sensitivity_mv_per_g=10))
    signal = load(Source(take.path)).signals[0]
    assert signal.unit == "g" and take.remarks == ()
    assert np.allclose(signal.samples, noise(RATE)[: RATE // 2, 1] / 256 / 64_900 / 9.80665)


def test_a_file_ends_where_samples_were_lost(card, tmp_path):
    card.loses_at = 4
    take = take_of(tmp_path, Wiring("Line in"))
    assert take.broke_off.code == "samples_lost" and card.closed
    assert np.array_equal(frames_in(take.path), noise(RATE)[: RATE // 5, :1])


def test_samples_that_a_sound_server_drops_in_silence_are_missed_by_the_clock(card, tmp_path, monkeypatch):
    times = (1e9 + 0.05 * block + 14 * (block >= 4) for block in range(20))
    monkeypatch.setattr(stream, "time", SimpleNamespace(time=lambda: next(times)))
    take = take_of(tmp_path, Wiring("Line in"))
    assert (take.broke_off.code, take.frames) == ("samples_lost", RATE // 5)


def test_a_device_at_another_rate_is_refused_and_leaves_no_file(card, tmp_path):
    card.runs_at = 44_100
    with pytest.raises(InputError, match="44100 Hz"):
        take_of(tmp_path, Wiring("Line in"))
    assert list(tmp_path.iterdir()) == [] and card.closed


def test_a_bench_lends_no_unit_or_tacho_to_a_file_that_says_how_it_was_made(card, tmp_path):
    take = take_of(tmp_path, Wiring("Line in", inputs=(1, 2)))
    read = load(Source(take.path), BenchProfile("Other", Setup("1", 12_000, 600, None, "g", tacho="2")))
    assert [signal.unit for signal in read.signals] == [None, None] and read.rpm == 600
    assert codes(take.remarks) == ["no_calibration"]


def test_with_no_audio_library_the_simulated_rig_still_records_with_its_tacho(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    with pytest.raises(InputError, match="libportaudio2"):
        devices.find_device("Line in")
    wiring = Wiring("Simulated rig: outer", inputs=(2,), tacho_input=1)
    read = load(Source(take_of(tmp_path, wiring, Setup(rpm=1500, pulses_per_rev=4)).path))
    assert (read.speed.source, len(read.signals)) == ("tacho", 1) and read.rpm == pytest.approx(
        1500, rel=2e-3
    )


def test_recordings_at_an_interval_make_a_trend_with_no_questions(tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "_SIMULATED_S", 1)
    stop, plan = threading.Event(), plan_for(Wiring("simulated"), Setup())
    for number, _ in enumerate(record_at_interval(plan, 0.5, 1, tmp_path, Control(), stop), 1):
        if number == 3:
            stop.set()
    (channel,) = trend(tmp_path, Setup(), None, Control()).channels
    assert [row.rpm for row in channel.judged] == pytest.approx([1800] * 3, rel=0.01)


@pytest.mark.parametrize(
    ("wiring", "seconds", "cause"),
    [
        (Wiring("simulated", inputs=(3,)), 1, "inputs 1 to 2"),
        (Wiring("simulated", tacho_input=1), 1, "named twice"),
        (Wiring("simulated", 48), 1, "48 Hz"),
        (Wiring("simulated"), 1e6, "cannot last"),
        (Wiring("simulated"), float("nan"), "cannot last"),
    ],
)
def test_what_cannot_be_recorded_is_refused(tmp_path, wiring, seconds, cause):
    with pytest.raises(InputError, match=cause):
        take_of(tmp_path, wiring, seconds=seconds)


def test_serials_step_and_make_safe_names(tmp_path):
    serials = ("6205-0099", "A9b", "lot", "")
    assert [*map(next_serial, serials)] == ["6205-0100", "A10b", "lot 2", "2"]
    assert [*map(safe_name, ("../a:b", "CON", " "))] == ["_a_b", "_CON", "recording"]
    (tmp_path / "7.wav").touch()
    assert free_path(tmp_path, "7").name == "7 (2).wav"
    assert inputs_in("1 - 3; 6,") == (1, 2, 3, 6)
