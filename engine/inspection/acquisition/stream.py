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
from engine.inspection.acquisition.devices import IN_USE, on_driver_thread, portaudio
from engine.inspection.acquisition.gaps import BLOCK_S, PATIENCE_S, BrokenOff, GapFinder, now
from engine.inspection.acquisition.plan import SIMULATED_FULL_SCALE_G, Plan
from engine.simulation.rig import SAMPLE_RATE_HZ
from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate, tacho

FULL_SCALE = 2**31
Blocks = Generator[Array, None, None]  # int32, a column for each kept input

_DRIVER_BUFFER_S = 0.5  # rides out a busy moment of the window
_QUEUED_S = 20  # rides out a slow disk
_SIMULATED_S = 10  # seconds simulated at a time


def blocks_of(plan: Plan, control: Control) -> Blocks:
    """Yield blocks without end. The device is open from the first block until the generator is closed."""
    columns = [number - 1 for number in plan.wiring.kept]
    source, held = (_simulated, nullcontext()) if plan.device.simulates else (_from_device, IN_USE)
    with held, closing(source(plan, control)) as blocks:
        for block in blocks:
            yield block[:, columns]


def _from_device(plan: Plan, control: Control) -> Blocks:
    audio, closed = portaudio(), threading.Event()
    arrivals: queue.SimpleQueue[tuple[Array, float, bool]] = queue.SimpleQueue()
    gaps = GapFinder(plan.rate)

    # A callback is used because Windows' WDM-KS offers no other way to read.
    def receive(block: Array, frames: int, times: object, status: Any) -> None:
        arrivals.put((block.copy(), now(), status.input_overflow or status.input_underflow))
        while arrivals.qsize() > _QUEUED_S / BLOCK_S and not closed.wait(0.01):
            pass  # if this wait costs samples, the gap is found like any other

    stream = on_driver_thread(lambda: _started(audio, plan, receive))
    try:
        waited = 0.0
        while True:
            control.check()
            try:
                (block, arrived, flagged), waited = arrivals.get(timeout=BLOCK_S), 0
            except queue.Empty:
                if (waited := waited + BLOCK_S) > PATIENCE_S:
                    raise BrokenOff("device_lost") from None
                continue
            if flagged:
                raise BrokenOff("samples_lost")
            yield from gaps.proven(block, arrived)
    finally:
        closed.set()
        on_driver_thread(stream.close)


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
            blocksize=round(BLOCK_S * plan.rate),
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
        for block in np.array_split((shares * (FULL_SCALE - 1)).astype(np.int32), round(seconds / BLOCK_S)):
            due = (due or time.monotonic()) + len(block) / rate
            control.sleep(max(0, due - time.monotonic()))
            yield block
