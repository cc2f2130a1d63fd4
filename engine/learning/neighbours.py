"""How alike whole recordings are, for a map of a data set and for a check of its labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.curve import Array, Curve
from engine.core.recording import Signal
from engine.core.spill import in_turn
from engine.dsp.resample import USABLE_BAND
from engine.dsp.spectrum import amplitude_spectrum

_LINES, _BANDS, _MOST_SAMPLES = 64, 48, 2**18
_LEVEL_WEIGHT = 0.3  # the level follows the speed as much as the condition
_NEARER = 1.6  # how many times nearer than its own class two neighbours must be, to contradict a label


@dataclass(frozen=True, eq=False)
class Fingerprint:
    """A recording's coarse spectrum and its kurtosis, both in dB and averaged over its channels."""

    spectrum: Curve
    kurtosis_db: float

    @classmethod
    def of(cls, signals: Sequence[Signal]) -> "Fingerprint":
        spectra, kurtoses = [], []
        for signal in in_turn(signals):
            spectra.append(amplitude_spectrum(signal.samples, signal.sample_rate_hz, _LINES))
            squares = np.diff(signal.samples[:_MOST_SAMPLES]).astype(float) ** 2 + 1e-100
            kurtoses.append(10 * np.log10(np.mean((squares / squares.mean()) ** 2)))
        # A density, unlike an amplitude, can be compared between sample rates.
        density = np.array([each.y for each in spectra]) ** 2 / spectra[0].x[1] + 1e-100
        return cls(Curve(spectra[0].x, 10 * np.log10(density).mean(axis=0)), float(np.mean(kurtoses)))


def positions(fingerprints: Sequence[Fingerprint]) -> Array:
    """Return a row for each recording, such that the distance between two rows is in dB."""
    top_hz = 2 * USABLE_BAND * min(each.spectrum.x[-1] for each in fingerprints)
    hz = np.linspace(0, top_hz, _BANDS + 1)[1:]
    spectra = np.array([np.interp(hz, each.spectrum.x, each.spectrum.y) for each in fingerprints])
    levels = spectra.mean(axis=1, keepdims=True)
    kurtoses = [each.kurtosis_db for each in fingerprints]
    return np.column_stack([(spectra - levels) / np.sqrt(_BANDS), _LEVEL_WEIGHT * levels, kurtoses])


def flattened(rows: Array) -> Array:
    """Return each row's place along the two directions in which the rows differ most."""
    centred = rows - rows.mean(axis=0)
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]


def strays(rows: Array, classes: Array, families: Array) -> dict[int, int]:
    """Return the rows that lie among another class, each with its nearest neighbour there.

    Rows of one family share a signal, so they are not each other's neighbours.
    """
    found = {}
    for at, row in enumerate(rows):
        distances = np.where(families == families[at], np.inf, np.linalg.norm(rows - row, axis=1))
        own = distances[classes == classes[at]].min()
        nearest = np.argsort(distances)[:2]
        if _NEARER * distances[nearest[-1]] < own < np.inf and not np.ptp(classes[nearest]):
            found[at] = int(nearest[0])
    return found
