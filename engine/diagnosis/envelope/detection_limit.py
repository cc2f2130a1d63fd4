"""How weak a defect's impacts could have been, and still been found."""

import math

import numpy as np

from engine.diagnosis.envelope.spectra import Spectra

_BANDS = 8
# Impacts must stand so far over a band's own vibration to be told from a sound bearing's faint lines, and
# further in a short recording. Both are set so that real faults, mixed into sound records, are found.
_OVER_BACKGROUND, _OVER_CHANCE = 4.0, 40.0


def detection_limit_db(spectra: Spectra, shaft_hz: float) -> float:
    """Return the impacts' RMS against the recording's, if they ring in the band that hides them best."""
    # Whitening takes the tones out of a band, so only its noise hides anything.
    noise = (spectra.density * np.minimum(spectra.tonality, 1)).reshape(len(spectra.density), _BANDS, -1)
    loudest = noise[..., 1:].mean(axis=-1).max() / _BANDS
    revolutions = shaft_hz / spectra.bin_hz
    return 10 * math.log10(loudest * (_OVER_BACKGROUND + _OVER_CHANCE / math.sqrt(revolutions)) + 1e-6)
