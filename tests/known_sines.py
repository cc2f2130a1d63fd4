"""How far each of the analyst's views reads from a sine of known size."""

import numpy as np

from engine.core.control import Control
from engine.core.recording import Signal
from engine.core.speed import Speed
from engine.diagnosis.views.conversion import in_unit
from engine.diagnosis.views.excerpt import Excerpt
from engine.diagnosis.views.maps import time_map

RATE, SECONDS = 25_600, 4
TIME = np.arange(RATE * SECONDS) / RATE
RUN_UP = Speed("tacho", np.array([0.0, SECONDS]), np.array([1500.0, 2100.0]))
_PEAK_G, _DEPTH = 0.7, 0.4


def errors(hz, unit):
    """As shares of the true value."""
    control, turns = Control(), 25 * TIME + 5 * TIME**2 / SECONDS

    def shown(samples, speed=None):
        return Excerpt(in_unit(Signal("1", _PEAK_G * samples, RATE, "g"), unit), speed)

    def rms(at_hz):
        return _PEAK_G / np.sqrt(2) * {"g": 1, "m/s²": 9.80665, "mm/s": 9806.65 / (2 * np.pi * at_hz)}[unit]

    steady = shown(np.sin(2 * np.pi * hz * TIME + 1))
    # Of one size in the unit shown, while its frequency rises with the speed.
    growth = RUN_UP.at(TIME) / 1800 if unit == "mm/s" else 1
    swept = shown(growth * np.sin(2 * np.pi * hz / 30 * turns), RUN_UP)
    beating = shown((1 + _DEPTH * np.sin(2 * np.pi * hz / 20 * TIME)) * np.sin(2 * np.pi * 7000.3 * TIME))
    in_view = (1, 3), (0, 2 * hz)
    read = {
        "waveform": np.abs(steady.signal.samples[RATE:-RATE]).max() / np.sqrt(2),
        "spectrum": steady.spectrum(False, 0, control).y.max(),
        "averaged spectrum": steady.spectrum(False, 2, control).y.max(),
        "order spectrum": swept.spectrum(True, 0, control).y.max(),
        "spectrogram": np.median(time_map(steady, False, *in_view, control).values.max(axis=1)),
        "order map": np.median(time_map(swept, True, *in_view, control).values.max(axis=1)),
    }
    envelope = beating.envelope_spectrum((6000, 8000), "real", 0, control).y.max()
    return {view: value / rms(hz) - 1 for view, value in read.items()} | {
        "envelope spectrum": envelope / (_DEPTH * rms(7000.3)) - 1
    }
