"""What the meters and plots show while a device is open."""

import time
from dataclasses import dataclass

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array, Curve, outline, peaks_kept
from engine.dsp.spectrum import amplitude_spectrum
from engine.inspection.acquisition.plan import Plan
from engine.inspection.acquisition.stream import FULL_SCALE

_CLIPS = 0.999  # of full scale: a 16-bit converter's last step falls short of it
_SHOWN_S, _EVERY_S, _POINTS = 0.25, 0.1, 600


@dataclass(frozen=True, eq=False)
class Live:
    peaks: dict[int, float]  # by input, as shares of full scale, since the previous `Live`
    clipped: list[int]  # the inputs that have clipped since the device was opened
    waveform: Curve  # of the first input
    spectrum: Curve
    unit: str | None


class Meter:
    """A level meter that emits a `Live` about ten times a second."""

    def __init__(self, plan: Plan, control: Control) -> None:
        self.clipped: list[int] = []
        self._plan, self._control = plan, control
        self._recent, self._peaks = np.empty(0), np.zeros(len(plan.wiring.kept))
        self._due = 0.0

    def take(self, block: Array) -> None:
        plan, shares = self._plan, block / FULL_SCALE
        self._peaks = np.maximum(self._peaks, np.abs(shares).max(axis=0))
        peaks = dict(zip(plan.wiring.kept, self._peaks.tolist(), strict=True))
        # A tacho's pulses may clip.
        self.clipped = [each for each in plan.wiring.inputs if each in self.clipped or peaks[each] >= _CLIPS]
        self._recent = np.append(self._recent, shares[:, 0])[-round(_SHOWN_S * plan.rate) :]
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _EVERY_S
            self._peaks.fill(0)
            scale, unit = plan.shown_scale
            samples = scale * self._recent
            spectrum = amplitude_spectrum(samples, plan.rate, 1024)
            curves = outline(samples, plan.rate, _POINTS), peaks_kept(spectrum.x, spectrum.y, _POINTS)
            self._control.emit(Live(peaks, self.clipped, *curves, unit))
