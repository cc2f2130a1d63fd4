"""The levels that are compared with good bearings. Models store them, so they must never change."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import uniform_filter1d

from engine.core.control import Control
from engine.core.curve import Array
from engine.dsp.resample import USABLE_BAND
from engine.dsp.spectrum import amplitude_spectrum

OCTAVES = 6  # down from the top of the usable band; below them lie the shaft's own tones
LEVEL, BANDS, IMPULSIVENESS = 0, slice(1, 1 + OCTAVES), 1 + OCTAVES
COLUMNS = OCTAVES + 2
SHAPE_POINTS = 100
_IMPACT_OCTAVES = 3


@dataclass(frozen=True, eq=False)
class ChannelLevels:
    """The levels and spectral shape of one channel."""

    windows: Array  # a row each, in dB: the level, each octave from the lowest, and the kurtosis
    shape: Array  # the spectrum's peaks and troughs, which are the bench's resonances

    @cached_property
    def mean(self) -> Array:
        return self.windows.mean(axis=0)


def octave_hz(octave: int, sample_rate_hz: float) -> tuple[float, float]:
    high = USABLE_BAND * sample_rate_hz / 2 ** (OCTAVES - 1 - octave)
    return high / 2, high


def levels_of(samples: Array, window: int, control: Control) -> ChannelLevels:
    """Return each window's levels, using every sample. `samples` are at the model's rate, with zero mean."""
    edges = np.linspace(0, len(samples), len(samples) // window + 1).astype(int)

    def means(values: Array) -> Array:
        control.check()
        return np.add.reduceat(values, edges[:-1]) / np.diff(edges) + 1e-100

    def squares(low: float, high: float) -> Array:
        from scipy.signal import butter, sosfilt  # slow to import, and other models do not need it

        return sosfilt(butter(3, (low, high), "bandpass", fs=1, output="sos"), samples) ** 2

    bands = [means(squares(*octave_hz(octave, 1))) for octave in range(OCTAVES)]
    impacts = squares(USABLE_BAND / 2**_IMPACT_OCTAVES, USABLE_BAND)
    kurtosis = means(impacts**2) / means(impacts) ** 2
    return ChannelLevels(
        10 * np.log10(np.column_stack([np.sum(bands, axis=0), *bands, kurtosis])), _shape(samples)
    )


def _shape(samples: Array) -> Array:
    spectrum = amplitude_spectrum(samples, 1, lines=128)
    at = np.linspace(0.02, 1, SHAPE_POINTS) * USABLE_BAND
    decibels = 20 * np.log10(np.interp(at, spectrum.x, spectrum.y) + 1e-100)
    return decibels - uniform_filter1d(decibels, SHAPE_POINTS // 5)
