"""The signs of how far damage has gone that one recording gives, with no baseline."""

import numpy as np

from engine.core.bearings.bearing import Bearing
from engine.core.curve import Array
from engine.core.recording import Signal
from engine.diagnosis.damage.severity import Sign
from engine.dsp.indicators import TO_VELOCITY, velocity_of
from engine.dsp.spectrum import HANN_BINS, amplitude_spectrum
from engine.dsp.statistics import median

_IMPACTS_FROM_HZ = 500  # above unbalance and misalignment
_IMPACTS_G = (1.0, 3.0)  # where damage is advancing and severe, at the usual speed and size
_USUAL_RPM, _USUAL_PITCH_MM = 1800, 40
_LEAST_SCALE = 0.25  # a slow bench still has the noise of its drive and its sensor
_LINES_MM_S = (1.1, 2.8)
_LINES_SHARE = (0.25, 0.4)
_HARMONICS, _REVOLUTIONS, _MOST_SAMPLES = 5, 32, 2**20


def signs_of(
    signal: Signal, rpm: float | None, bearing: Bearing | None, hz: float | None
) -> tuple[Sign, ...]:
    """Return the signs that the signal's unit allows. `hz` is the fault frequency, if lines were found.

    A small pit only makes the housing ring. A growing spall raises that level and the floor with it, and
    at last moves the shaft, so that its lines reach the plain spectrum.
    """
    rate, shaft_hz = signal.sample_rate_hz, (rpm or _USUAL_RPM) / 60
    first = max(0, len(signal.samples) - _MOST_SAMPLES) // 2
    lines = 2 ** round(np.log2(max(_REVOLUTIONS / 2 * rate / shaft_hz, 64)))
    spectrum = amplitude_spectrum(signal.samples[first : first + _MOST_SAMPLES], rate, lines)
    frequencies, power = spectrum.x, spectrum.y**2 / HANN_BINS
    signs = []
    if signal.unit == "g" and rpm:
        # Impacts grow with the rolling speed, and with the size to the power of the shock pulse method.
        pitch_mm = bearing.geometry.pitch_mm if bearing and bearing.geometry else _USUAL_PITCH_MM
        scale = max(rpm / _USUAL_RPM * (pitch_mm / _USUAL_PITCH_MM) ** 0.6, _LEAST_SCALE)
        level = float(np.sqrt(power[frequencies >= _IMPACTS_FROM_HZ].sum()))
        signs.append(Sign("impacts", level, _IMPACTS_G[0] * scale, _IMPACTS_G[1] * scale))
    if not hz:
        return tuple(signs)
    centres = hz * np.arange(1, _HARMONICS + 1)
    excess = np.array([_line_power(frequencies, power, each, shaft_hz) for each in centres])
    if signal.unit in TO_VELOCITY:
        signs.append(Sign("line_velocity", velocity_of(excess, centres, signal.unit), *_LINES_MM_S))
    if signal.unit not in ("mm/s", "µm"):  # in these, low lines dominate even a sound bearing's spectrum
        signs.append(Sign("line_share", float(np.sqrt(excess.sum() / (power.sum() or 1))), *_LINES_SHARE))
    return tuple(signs)


def _line_power(frequencies: Array, power: Array, hz: float, shaft_hz: float) -> float:
    """Return a line's power over the floor, or 0 where a shaft harmonic could account for it."""
    distance, reach = np.abs(frequencies - hz), max(0.004 * hz, 2 * frequencies[1])
    inside = distance <= reach
    if not inside.any() or abs(hz - shaft_hz * round(hz / shaft_hz)) < frequencies[1]:
        return 0.0
    return max(0.0, float(np.sum(power[inside] - median(power[distance <= 6 * reach]))))
