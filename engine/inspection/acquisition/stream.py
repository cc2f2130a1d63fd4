"""A device's samples, block by block, as its converter gave them."""

import queue
import threading
import time
from collections.abc import Generator
from contextlib import closing, nullcontext
from types import ModuleType
from typing import Any

import numpy as np
from scipy.signal import resample

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.inspection.acquisition.devices import IN_USE, portaudio
from engine.inspection.acquisition.plan import SIMULATED_FULL_SCALE_G, Plan
from engine.simulation.rig import SAMPLE_RATE_HZ
from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate, tacho

FULL_SCALE = 2**31
Blocks = Generator[Array, None, None]  # int32, a column for each kept input

_BLOCK_S = 0.05
_DRIVER_BUFFER_S = 0.5  # rides out a busy moment of the window
_QUEUED_S = 20  # rides out a slow disk
_SILENT_S = 4
_SLOW_CLOCK = 1.001  # no converter's crystal is further off
_SIMULATED_S = 10  # seconds simulated at a time


class BrokenOff(Exception):
    """The stream cannot go on without a gap in the samples."""

    def __init__(self, code: str) -> None:
        self.code = code  # of a notice


class _Clock:
    """Detects lost samples by the clock, since a sound server or a sleeping computer drops them silently."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._reached: float | None = None  # the time of day that the samples so far account for

    def keeps_up(self, frames: int) -> bool:
        now = time.time()
        self._reached = min(now, (self._reached or now) + _SLOW_CLOCK * frames / self._rate)
        return now - self._reached < _SILENT_S


def blocks_of(plan: Plan, control: Control) -> Blocks:
    """Yield blocks without end. The device is open from the first block until the generator is closed."""
    columns = [number - 1 for number in plan.wiring.kept]
    source, held = (_simulated, nullcontext()) if plan.device.simulates else (_from_device, IN_USE)
    with held, closing(source(plan, control)) as blocks:
        for block in blocks:
            yield block[:, columns]


def _from_device(plan: Plan, control: Control) -> Blocks:
    audio, closed = portaudio(), threading.Event()
    arrived: queue.SimpleQueue[Array | None] = queue.SimpleQueue()  # None where samples were lost
    clock = _Clock(plan.rate)

    # A callback is used because Windows' WDM-KS offers no other way to read.
    def receive(block: Array, frames: int, times: object, status: Any) -> None:
        while arrived.qsize() > _QUEUED_S / _BLOCK_S and not closed.wait(0.01):
            pass  # the driver says so if this wait costs samples
        lost = status.input_overflow or status.input_underflow or not clock.keeps_up(frames)
        arrived.put(None if lost else block.copy())

    stream = _started(audio, plan, receive)
    try:
        waited = 0.0
        while True:
            control.check()
            try:
                block, waited = arrived.get(timeout=_BLOCK_S), 0
            except queue.Empty:
                if (waited := waited + _BLOCK_S) > _SILENT_S:
                    raise BrokenOff("device_lost") from None
                continue
            if block is None:
                raise BrokenOff("samples_lost")
            yield block
    finally:
        closed.set()
        stream.close()


def _started(audio: ModuleType, plan: Plan, receive: object) -> Any:
    device, stream, unconverted = plan.device, None, None
    if device.interface == "Windows WASAPI":  # not shown
        unconverted = audio.WasapiSettings(exclusive=True)
    elif device.interface == "Core Audio":  # not shown
        unconverted = audio.CoreAudioSettings(change_device_parameters=True, fail_if_conversion_required=True)
    try:
        stream = audio.InputStream(
            device=device.index,
            samplerate=plan.rate,
            # Asked for one channel, a driver may mix the first two.
            channels=max(*plan.wiring.kept, 2 if device.direct and device.inputs > 1 else 1),
            dtype="int32",
            blocksize=round(_BLOCK_S * plan.rate),
            latency=_DRIVER_BUFFER_S,
            dither_off=True,
            extra_settings=unconverted,
            callback=receive,
        )
        if abs(stream.samplerate / plan.rate - 1) > 1e-4:
            raise audio.PortAudioError(phrase("it runs at {rate:g} Hz", rate=stream.samplerate))
        stream.start()
    except audio.PortAudioError as error:
        if stream:
            stream.close()
        raise InputError(
            phrase(
                "“{device}” cannot record at {rate:,} Hz ({why}).",
                device=device.name,
                rate=plan.rate,
                why=error.args[0],
            ),
            phrase(
                "Check its cable and that no other program uses it. Its usual rate is {usual_rate_hz:,} Hz.",
                usual_rate_hz=device.usual_rate_hz,
            ),
        ) from error
    return stream


def _simulated(plan: Plan, control: Control) -> Blocks:
    """Yield simulated blocks in real time, with pulses on the input that is wired as the tacho."""
    setup, rate, rpm, condition = plan.setup, plan.rate, plan.setup.rpm, plan.device.simulates
    assert condition and rpm
    bearing, seeds = plan.bearing or SIMULATED_BEARING, np.random.default_rng()
    seconds = np.ceil(_SIMULATED_S * rpm / 60) * 60 / rpm  # whole turns, so that the tacho runs on

    def vibration() -> Array:
        """Simulate at the rig's rate and resample, so the resonances stay where the rig's model expects."""
        seed = int(seeds.integers(2**32))
        made = simulate(Specimen(condition, 1.5), rpm, SAMPLE_RATE_HZ, seconds, bearing, seed)
        return resample(made, round(seconds * rate))

    due = None
    while True:
        columns = [
            tacho(rpm, rate, seconds, round(setup.pulses_per_rev or 1))
            if number == plan.wiring.tacho_input
            else vibration()
            for number in range(1, max(plan.wiring.kept) + 1)
        ]
        shares = np.clip(np.column_stack(columns) / SIMULATED_FULL_SCALE_G, -1, 1)
        for block in np.array_split((shares * (FULL_SCALE - 1)).astype(np.int32), round(seconds / _BLOCK_S)):
            due = (due or time.monotonic()) + len(block) / rate
            control.sleep(max(0, due - time.monotonic()))
            yield block
