"""The detection limit: the weakest impacts that the envelope analysis would still have found."""

import math

import numpy as np

from engine.diagnosis.envelope.spectra import Spectra

_BANDS = 8
# Impacts must exceed a band's own vibration by the first factor to be told from a sound bearing's faint
# lines. The second adds more for short recordings. Both are set to find real faults mixed into sound records.
_OVER_BACKGROUND, _OVER_CHANCE = 4.0, 40.0


def detection_limit_db(spectra: Spectra, shaft_hz: float) -> float:
    """Return the RMS of the weakest detectable impacts in the noisiest band, in dB re the recording's."""
    # Whitening takes the tones out of a band, so only its noise hides anything.
    noise = (spectra.density * np.minimum(spectra.tonality, 1)).reshape(len(spectra.density), _BANDS, -1)
    loudest = noise[..., 1:].mean(axis=-1).max() / _BANDS
    revolutions = shaft_hz / spectra.bin_hz
    return 10 * math.log10(loudest * (_OVER_BACKGROUND + _OVER_CHANCE / math.sqrt(revolutions)) + 1e-6)
