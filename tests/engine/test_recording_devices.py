"""Recording. What goes through PortAudio runs in a process of its own, which reads ALSA's settings once."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.recording import Setup, Source, Wiring
from engine.inspection.acquisition import devices, stream
from engine.inspection.acquisition.naming import free_path, next_serial, safe_name
from engine.inspection.acquisition.plan import inputs_in
from engine.reading.load import load
from engine.workflows.record import plan_for, record_at_interval
from engine.workflows.trend import trend
from tests.in_memory import codes
from tests.sound_cards import (
    CARD,
    RATE,
    file_card,
    frames_in,
    needs_alsa,
    needs_card,
    needs_pulse,
    noise,
    real_time_card,
    take_of,
    wait_for,
)

MAIN = Path(__file__).parents[2] / "main.py"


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


@needs_card
def test_a_real_driver_records_on_another_thread_than_the_one_that_listed_its_devices(tmp_path, monkeypatch):
    if sys.platform == "win32":  # Wine offers exclusive use of a device only to a stream that polls
        audio = devices.portaudio()
        (polling := audio.WasapiSettings(exclusive=True))._streaminfo.flags |= audio._lib.paWinWasapiPolling
        monkeypatch.setattr(audio, "WasapiSettings", lambda exclusive: polling)
    for job in (
        lambda: devices.list_devices(look_again=True),
        lambda: take_of(tmp_path, Wiring(CARD), seconds=3),
    ):
        with ThreadPoolExecutor(1) as thread:
            take = thread.submit(job).result()
    assert not take.broke_off and len(frames_in(take.path)) == 3 * take.rate


def test_a_killed_recording_opens(tmp_path):
    path = tmp_path / "a.wav"
    with recording({}, path, "--device", "simulated", "--seconds", 50):
        wait_for(lambda: path.exists() and path.stat().st_size > 4 * RATE)
    read = load(Source(path))
    assert 0.9 < read.seconds < 50 and codes(read.notices) == ["simulated_recording"]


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
