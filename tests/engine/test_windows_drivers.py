"""Recording through a mock of PortAudio, with the devices and mishaps of Windows."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from engine.core import awake
from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.recording import BenchProfile, Setup, Source, Wiring
from engine.inspection.acquisition import stream
from engine.inspection.acquisition.devices import find_device, list_devices
from engine.inspection.acquisition.gaps import BLOCK_S, BrokenOff, GapFinder
from engine.reading.load import load
from engine.workflows.record import plan_for, record_at_interval
from tests.in_memory import codes
from tests.sound_cards import RATE, frames_in, noise, take_of

INTERFACES = ["MME", "Windows WASAPI", "Windows WDM-KS"]
ACCELEROMETER = "333D01 10000423310064900260105"
BLOCK = round(BLOCK_S * RATE)
FED = noise(12 * RATE)


def arrivals(buffer_s=0.5, lost=(0, 0), stall=(0, 0), speed=1.0, seconds=12):
    """Yield the first frame of each block and its time. The driver hands over one whole buffer at a time.

    `lost` and `stall` each give a time and a length in seconds.
    """
    jitter, buffer, latest = np.random.default_rng(0), round(buffer_s * RATE), 0
    for delivered in range(0, round((seconds - lost[1]) * RATE) - BLOCK, BLOCK):
        first = delivered + (round(lost[1] * RATE) if delivered >= lost[0] * RATE else 0)
        full = -(-(first + BLOCK) // buffer) * buffer / RATE / speed
        due = sum(stall) if stall[0] < full < sum(stall) else full
        yield first, (latest := max(latest + 1e-4, due + jitter.exponential(0.004)))


class Driver:
    """As in PortAudio, a WASAPI stream starts only on the thread that started COM."""

    PortAudioError = OSError
    WasapiSettings = dict

    def __init__(self):
        self.timing, self.flags_at, self.runs_at, self.clock, self.closed = {}, None, None, 0, False
        self.com_thread = None
        self.plug_in(ACCELEROMETER, "USB Audio")

    def plug_in(self, *names):
        self.devices = [
            {"name": f"Line ({name})"[: 99 if api else 31], "hostapi": api, "default_samplerate": RATE}
            for api in range(len(INTERFACES))
            for name in names
        ]

    def _initialize(self):
        self.com_thread = threading.current_thread()

    def _terminate(self):
        self.com_thread = None

    def query_hostapis(self):
        return [{"name": name} for name in INTERFACES]

    def query_devices(self):
        return [{**each, "index": at, "max_input_channels": 2} for at, each in enumerate(self.devices)]

    def InputStream(self, device, samplerate, callback, **rest):
        def start():
            wasapi = INTERFACES[self.devices[device]["hostapi"]] == "Windows WASAPI"
            if wasapi and threading.current_thread() is not self.com_thread:
                raise OSError("Unanticipated host error")
            for first, self.clock in arrivals(**self.timing):  # noqa: B020
                status = SimpleNamespace(input_overflow=first == self.flags_at, input_underflow=False)
                callback(FED[first : first + BLOCK], BLOCK, None, status)

        def close():
            self.closed = True

        return SimpleNamespace(samplerate=self.runs_at or samplerate, start=start, close=close)


@pytest.fixture
def driver(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", driver := Driver())
    monkeypatch.setattr(stream, "now", lambda: driver.clock)
    return driver


def test_wasapi_records_on_another_job_than_the_one_that_listed_the_devices(driver, tmp_path):
    with ThreadPoolExecutor(1) as lister:
        lister.submit(list_devices, look_again=True).result()
    take = take_of(tmp_path, Wiring("Line (USB Audio) (Windows WASAPI)"))
    assert np.array_equal(frames_in(take.path), FED[: RATE // 2, :1])


def test_a_file_ends_where_the_driver_flags_a_loss(driver, tmp_path):
    driver.flags_at = RATE
    take = take_of(tmp_path, Wiring("USB Audio"), seconds=2)
    assert take.broke_off.code == "samples_lost" and driver.closed
    assert np.array_equal(frames_in(take.path), FED[:RATE, :1])


@pytest.mark.parametrize("buffer_s", [0.01, 0.125, 0.5013])
@pytest.mark.parametrize("lost", [(1, 3), (1.3, 0.5), (2.9, 0.08), (2, 5)])
def test_samples_lost_with_no_flag_never_get_into_a_file(driver, tmp_path, buffer_s, lost):
    driver.timing = {"buffer_s": buffer_s, "lost": lost}
    take = take_of(tmp_path, Wiring("USB Audio"), seconds=3)
    assert take.broke_off.code == "samples_lost"
    assert lost[0] - buffer_s - 0.05 <= take.frames / RATE <= lost[0]
    assert np.array_equal(frames_in(take.path), FED[: take.frames, :1])


@pytest.mark.parametrize("buffer_s", [0.01, 0.5013])
def test_samples_that_are_only_late_are_all_kept(driver, tmp_path, buffer_s):
    driver.timing = {"buffer_s": buffer_s, "stall": (1, 3)}
    take = take_of(tmp_path, Wiring("USB Audio"), seconds=3)
    assert not take.broke_off and np.array_equal(frames_in(take.path), FED[: 3 * RATE, :1])


@pytest.mark.parametrize("speed", [0.9991, 1.001])
def test_a_crystal_that_drifts_is_no_gap_and_hides_none(speed):
    gaps, frames = GapFinder(RATE), 0
    with pytest.raises(BrokenOff):
        for _, arrived in arrivals(0.5013, lost=(900, 0.1), speed=speed, seconds=910):
            frames += BLOCK * len(gaps.proven(FED[:BLOCK], arrived))
    assert 899 < frames / RATE <= 900


def test_a_device_at_another_rate_is_refused_and_leaves_no_file(driver, tmp_path):
    driver.runs_at = 44_100
    with pytest.raises(InputError, match="44100 Hz"):
        take_of(tmp_path, Wiring("USB Audio"))
    assert list(tmp_path.iterdir()) == [] and driver.closed


@pytest.mark.parametrize(
    ("name", "g_per_count"),
    [
        (ACCELEROMETER, 1 / 64_900 / 9.80665),
        ("633A01 10000423310064900260105", 1 / 64_900 / 9.80665),
        ("485B39 200004208388600836000260105", 10 / 836_000),
        ("SDC011 300004200419430041000260105", 10 * 0.05 / 41_000),
    ],
)
def test_every_digiducer_is_calibrated_from_its_name(driver, tmp_path, name, g_per_count):
    driver.plug_in(name)
    take = take_of(tmp_path, Wiring(name[:4], inputs=(2,), full_scale_v=5), Setup(sensitivity_mv_per_g=100))
    signal = load(Source(take.path)).signals[0]
    assert signal.unit == "g" and take.remarks == ()
    assert np.allclose(signal.samples, FED[: RATE // 2, 1] / 256 * g_per_count)


def test_a_signal_conditioner_with_no_sensitivity_records_volts(driver, tmp_path):
    driver.plug_in("485B39 200004208388600836000260105")
    take = take_of(tmp_path, Wiring("485b"))
    assert load(Source(take.path)).signals[0].unit == "V" and codes(take.remarks) == ["no_calibration"]


@pytest.mark.parametrize("interface", INTERFACES[1:])
@pytest.mark.parametrize(("then", "now"), [("", "2- "), ("2- ", ""), ("2- ", "13- ")])
@pytest.mark.parametrize("name", [ACCELEROMETER, "USB Audio"])
def test_a_saved_device_is_found_in_another_port(driver, name, then, now, interface):
    driver.plug_in(now + name, "Other")
    assert find_device(f"Line ({then}{name}) ({interface})").name == f"Line ({now}{name}) ({interface})"


def test_a_sensor_is_found_after_a_new_calibration_and_another_is_not_taken_for_it(driver):
    saved = find_device("333D").name
    assert saved == f"Line ({ACCELEROMETER}) (Windows WDM-KS)"
    driver.plug_in("333D01 10000423300064000270105", "333D01 10000433310064900260105")
    assert find_device(saved).calibration.full_scales[0] == 2**23 / 33_000
    with pytest.raises(InputError, match="Several"):
        find_device("333D")
    driver.plug_in("333D01 10000433310064900260105")
    with pytest.raises(InputError, match="no device"):
        find_device(saved)


def test_two_cards_of_one_make_are_told_apart_only_by_their_full_names(driver):
    driver.plug_in("USB Audio", "2- USB Audio")
    assert find_device("Line (2- USB Audio) (Windows WASAPI)").index == 3
    assert find_device("2- usb audio").name == "Line (2- USB Audio) (Windows WDM-KS)"
    for unclear in ("USB Audio", "Line (3- USB Audio) (Windows WASAPI)"):
        with pytest.raises(InputError, match="Several"):
            find_device(unclear)


def test_a_bench_lends_no_unit_or_tacho_to_a_file_that_says_how_it_was_made(driver, tmp_path):
    take = take_of(tmp_path, Wiring("USB Audio", inputs=(1, 2)))
    read = load(Source(take.path), BenchProfile("Other", Setup("1", 12_000, 600, None, "g", tacho="2")))
    assert [signal.unit for signal in read.signals] == [None, None] and read.rpm == 600
    assert codes(take.remarks) == ["no_calibration"]


def test_the_pc_stays_awake_during_and_between_recordings_and_no_longer(driver, tmp_path, monkeypatch):
    states, seen = [awake.ES_CONTINUOUS], []
    monkeypatch.setattr(awake, "set_execution_state", lambda flags: states.append(flags) or states[-2])
    control, stop = Control(lambda event: seen.append(states[-1])), threading.Event()
    for _ in record_at_interval(plan_for(Wiring("333D"), Setup()), 0.1, 1, tmp_path, control, stop):
        seen.append(states[-1])
        stop.set()
    assert set(seen) == {awake.ES_CONTINUOUS | awake.ES_SYSTEM_REQUIRED} and states[-1] == awake.ES_CONTINUOUS
    take_of(tmp_path, Wiring("333D"))
    assert states[-2:] == [seen[0], awake.ES_CONTINUOUS]


@pytest.mark.skipif(sys.platform != "win32", reason="asks Windows itself")
def test_windows_takes_the_request_to_stay_awake():
    with awake.awake():
        held = awake.set_execution_state(awake.ES_CONTINUOUS | awake.ES_SYSTEM_REQUIRED)
    assert held & awake.ES_SYSTEM_REQUIRED
