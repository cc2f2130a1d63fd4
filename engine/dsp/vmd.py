"""Variational mode decomposition as a real-valued loop over the signal's DCT coefficients.

With no dual ascent (tau = 0), the mirrored signal's spectrum is its DCT-II times a fixed phase and every
update multiplies by a real filter, so the phase never has to be carried.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.fft import dct, idct

from engine.core.curve import Array
from engine.dsp.vmd_loop import iterate

# This is vmdpy's stopping rule, applied at unit variance so that the signal's unit does not matter.
TOLERANCE = 1e-7
MAX_ITERATIONS = 499


@dataclass(frozen=True, eq=False)
class Decomposition:
    modes: Array  # K x N, by rising centre frequency, in the signal's unit and without its mean
    centres: Array  # cycles per sample
    iterations: int
    converged: bool


def vmd(
    signal: Array,
    modes: int,
    alpha: float,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> Decomposition:
    """Split `signal` into `modes` bands, each filtered by 1 / (1 + alpha df^2), df in cycles per sample."""
    samples = np.ascontiguousarray(signal, dtype=np.float64)
    if modes < 1 or not 0 < alpha < np.inf:
        raise ValueError("VMD needs at least one mode and a positive, finite alpha")
    if samples.ndim != 1 or len(samples) < 2 * modes:
        raise ValueError("VMD needs a one-dimensional signal with at least two samples per mode")
    # Measured from the first sample, a constant signal is exactly zero whatever its level.
    with np.errstate(invalid="ignore"):
        centred = samples - samples[0]
        centred -= centred.sum() / len(centred)
        deviation = math.sqrt(centred @ centred / len(centred))
    if not math.isfinite(deviation):
        raise ValueError("VMD needs finite samples, but the signal holds NaN or infinity")
    if deviation == 0:
        raise ValueError("VMD cannot decompose a flat signal")
    spectra, centres, iterations, converged = iterate(
        dct((centred / deviation).astype(np.float32)),
        int(modes),
        float(alpha),
        float(tolerance),
        int(max_iterations),
    )
    waves = np.multiply(idct(spectra, overwrite_x=True), deviation, dtype=float)
    return Decomposition(waves, centres, iterations, converged)
