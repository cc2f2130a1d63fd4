"""RMS velocity in each band, and the peak and crest factor of the velocity across all three."""

import math

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq

from engine.core.control import Control
from engine.core.notice import Notice, notice
from engine.core.recording import Signal
from engine.dsp.indicators import TO_VELOCITY, velocity_of
from engine.dsp.resample import USABLE_BAND
from engine.dsp.spectrum import HANN_BINS, mean_power
from engine.dsp.tapers import tukey
from engine.inspection.grading.bands import BANDS_HZ, SHORTEST_S

_SEGMENT_S = 0.5
_STOP_BELOW, _STOP_ABOVE = 0.8, 1.6  # times the outer band edges; steep enough below to block shaft tones
_PIECE_S, _FADE_S = 2.0, 0.1
_OVERSAMPLING = 4  # a peak lies between samples
_RATE_TOLERANCE = 0.99


def velocities(signal: Signal, control: Control, scale: float = 1) -> tuple[dict[str, float], list[Notice]]:
    """Return the measurable quantities, and notices on why others are missing. `scale` scales the bands."""
    rate = signal.sample_rate_hz
    if signal.unit not in TO_VELOCITY:
        return {}, [notice("grade_needs_unit", channel=signal.name, unit=signal.unit)]
    if len(signal.samples) < int(SHORTEST_S * rate):
        return {}, [notice("grade_too_short", seconds=signal.seconds, needed=SHORTEST_S)]
    bands = {name: (scale * low, scale * high) for name, (low, high) in BANDS_HZ.items()}
    held = {name: band for name, band in bands.items() if _RATE_TOLERANCE * band[1] <= USABLE_BAND * rate}
    length = int(_SEGMENT_S * rate)
    # The segments overlap by 75 %, so that every moment weighs the same.
    power = mean_power(signal.samples, length, 4 * len(signal.samples) // length - 3) / HANN_BINS
    hz, values = rfftfreq(length, 1 / rate), {}
    for name, (low, high) in held.items():
        inside = (hz >= low) & (hz < high)
        values[name] = 1000 * velocity_of(power[inside], hz[inside], signal.unit)
    if len(held) < len(bands):
        high, needed = [*bands.values()][len(held)][1], bands["high"][1] / USABLE_BAND
        return values, [notice("grade_rate_too_low", rate=rate, high=high, needed=needed)]
    return values | _peak_and_crest(signal, bands["low"][0], bands["high"][1], control), []


def _peak_and_crest(signal: Signal, low: float, high: float, control: Control) -> dict[str, float]:
    """Return the velocity's peak and crest factor.

    Each piece's ends are faded and left out, since integrating an abrupt cut would make a false peak.
    """
    samples, rate = signal.samples, signal.sample_rate_hz
    length, fade = min(len(samples), int(_PIECE_S * rate)), int(_FADE_S * rate)
    size, taper = next_fast_len(length, real=True), tukey(length, 2 * fade / length)
    hz = rfftfreq(size, 1 / rate)
    ramp = np.interp(hz, (_STOP_BELOW * low, low, high, _STOP_ABOVE * high), (0, 1, 1, 0))
    scale, exponent = TO_VELOCITY[str(signal.unit)]
    to_um_s = 1000 * scale * (2j * np.pi * np.maximum(hz, 1)) ** exponent
    gain = np.sin(np.pi / 2 * ramp) ** 2 * to_um_s * _OVERSAMPLING
    count = math.ceil((len(samples) - 2 * fade) / (length - 2 * fade))
    peak = power = 0.0
    for start in np.linspace(0, len(samples) - length, count).astype(int):
        control.check()
        piece = samples[start : start + length]
        velocity = irfft(rfft((piece - piece.mean()) * taper, size) * gain, _OVERSAMPLING * size)
        kept = velocity[_OVERSAMPLING * fade : _OVERSAMPLING * (length - fade)]
        peak, power = max(peak, float(np.abs(kept).max())), power + float(np.mean(kept**2)) / count
    return {"peak": peak, "crest": peak / math.sqrt(power) if power else 0.0}
