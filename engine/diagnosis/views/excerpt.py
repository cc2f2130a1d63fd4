"""A stretch of one signal, with the transforms that its views share."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.fft import next_fast_len, prev_fast_len, rfft

from engine.core.control import Control
from engine.core.curve import Array, Curve
from engine.core.recording import Signal
from engine.core.speed import Speed
from engine.diagnosis.views.conversion import at_mean_speed, fade
from engine.diagnosis.views.spectrum import LONGEST, line_spectrum
from engine.dsp.envelope import band_envelopes, whitened
from engine.dsp.mending import mended
from engine.dsp.noise_floor import over_floor

# "real" is the envelope in the signal's unit. The others are its square over the noise floor, as in verdicts.
EnvelopeKind = Literal["real", "floor", "whitened"]

_ENVELOPE_TOP_HZ, _ENVELOPE_TOP_ORDER = 2000, 100
_FLOOR_LINES = 128
_KEPT_BLOCKS = 3


class Excerpt:
    """A stretch of one signal. Creating it is cheap, but its methods belong in a background job."""

    def __init__(self, signal: Signal, speed: Speed | None, start_s: float = 0) -> None:
        self.signal, self.speed, self.start_s = signal, speed, start_s
        self.shaft_hz = speed.mean_rpm / 60 if speed else None
        self.course = speed if speed and not speed.is_steady else None
        self._blocks: dict[int, Array] = {}
        self._in_angle: Signal | None = None

    @property
    def envelope_top_hz(self) -> float:
        wanted = max(_ENVELOPE_TOP_HZ, _ENVELOPE_TOP_ORDER * (self.shaft_hz or 0))
        return min(wanted, self.signal.sample_rate_hz / 2)

    def in_angle(self, control: Control) -> Signal:
        if self._in_angle is None:
            self._in_angle = at_mean_speed(self.signal, self.course, control) if self.course else self.signal
        return self._in_angle

    def spectrum(self, orders: bool, resolution_hz: float, control: Control) -> Curve:
        """Return the spectrum against Hz. With `orders`, it is order-tracked and in Hz at the mean speed."""
        return line_spectrum(self.in_angle(control) if orders else self.signal, control, resolution_hz)[0]

    def envelope_spectrum(
        self, band_hz: tuple[float, float], kind: EnvelopeKind, resolution_hz: float, control: Control
    ) -> Curve:
        """Return the envelope spectrum against Hz at the mean speed. Pops are bridged, as for a verdict."""
        envelope = self._envelope(band_hz, kind, control)
        if self.course:
            envelope = at_mean_speed(envelope, self.course, control)
        whole, averages = line_spectrum(envelope, control, resolution_hz)
        # An envelope has no frequency higher than the width of its band.
        kept = max(2, int(np.searchsorted(whole.x, min(self.envelope_top_hz, band_hz[1] - band_hz[0]))))
        hz, heights = whole.x[:kept], whole.y[:kept]
        if kind == "real":
            return Curve(hz, heights)
        power = np.square(heights[None] / (heights.max() or 1))
        width = min(kept, max(_FLOOR_LINES, int(np.searchsorted(hz, self.shaft_hz or 0))))
        return Curve(hz, over_floor(power.astype(np.float32), width, float(averages))[0])

    def _envelope(self, band_hz: tuple[float, float], kind: EnvelopeKind, control: Control) -> Signal:
        count = math.ceil(len(self.signal.samples) / LONGEST)
        length = prev_fast_len(len(self.signal.samples) // count, real=True)
        seconds = length / self.signal.sample_rate_hz
        low, high = (round(hz * seconds) for hz in band_hz)
        kept = math.ceil(self.envelope_top_hz * seconds)
        # There must be enough points that rectifying aliases little into the range shown.
        points = next_fast_len(max(high - low + kept, 3 * kept, 16), real=True)
        envelope = np.empty(count * points, np.float32)
        for block, piece in enumerate(envelope.reshape(count, points)):
            control.check()
            lines = self._transformed(block, length)
            part = whitened(lines[low:high]) if kind == "whitened" else lines[low:high]
            piece[:] = band_envelopes(part, [slice(None)], points)[0]
        envelope *= 2 * points / length if kind == "real" else 1 / (envelope.max() or 1)
        if kind != "real":
            np.square(envelope, out=envelope)
        return replace(self.signal, samples=envelope, sample_rate_hz=points / seconds)

    def _transformed(self, block: int, length: int) -> Array:
        """Return one block's transform. A few are kept, so that a dragged band is followed at once."""
        if (lines := self._blocks.get(block)) is None:
            piece = self._mended[block * length : (block + 1) * length]
            centred = (piece - piece.mean()).astype(np.float32)
            fade(centred, min(length // 200, 256))
            lines = rfft(centred)
            if block < _KEPT_BLOCKS:
                self._blocks[block] = lines
        return lines

    @cached_property
    def _mended(self) -> Array:
        return mended(self.signal)[0].samples
