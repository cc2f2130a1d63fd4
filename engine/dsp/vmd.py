"""Variational mode decomposition as a real-valued loop over the signal's DCT coefficients.

With no dual ascent (tau = 0), the mirrored signal's spectrum is its DCT-II times a fixed phase and every
update multiplies by a real filter, so the phase never has to be carried.
"""

from dataclasses import dataclass

import numpy as np
from scipy.fft import dct, idct

from engine.curve import Array
from engine.dsp.compiled import kernel

# vmdpy's stopping rule, applied to the signal at unit variance so that the unit does not matter.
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
    standard, deviation = _standardised(samples)
    if not np.isfinite(deviation):
        raise ValueError("VMD needs finite samples, but the signal holds NaN or infinity")
    if deviation == 0:
        raise ValueError("VMD cannot decompose a flat signal")
    spectra, centres, iterations, converged = _iterate(
        dct(standard, overwrite_x=True), int(modes), float(alpha), float(tolerance), int(max_iterations)
    )
    waves = _in_unit(idct(spectra, overwrite_x=True), deviation)
    return Decomposition(waves, centres, iterations, converged)


@kernel
def _standardised(samples: Array) -> tuple[Array, float]:
    # Measured from the first sample, a constant signal is exactly zero whatever its level.
    centred = samples - samples[0]
    centred -= centred.mean()
    deviation = np.sqrt(np.mean(centred * centred))
    return (centred / deviation).astype(np.float32), deviation


@kernel
def _in_unit(waves: Array, deviation: float) -> Array:
    return waves * deviation


@kernel
def _iterate(
    coefficients: Array, count: int, alpha: float, tolerance: float, max_iterations: int
) -> tuple[Array, Array, int, bool]:
    size = len(coefficients)
    # Frequencies are scaled by sqrt(alpha), which takes one multiplication out of the inner loop.
    root = np.sqrt(alpha)
    work = _aligned_rows(count + 2, size)
    frequencies, residual = work[count], work[count + 1]
    for i in range(size):
        frequencies[i] = root * i / (2 * size)
        residual[i] = coefficients[i]
    centres = np.arange(count) * (0.5 * root / count)
    limit = tolerance * 2 * size
    changes = np.zeros(count)
    iterations, converged, liveliest = 0, False, 0
    while iterations < max_iterations and not converged:
        # While one mode alone changes by more than the limit, the change of the others need not be measured.
        measure_all = changes[liveliest] < 1.2 * limit
        for k in range(count):
            centre = np.float32(centres[k])
            shift, changes[k] = _update(
                work[k, :size], residual, frequencies, centre, measure_all or k == liveliest
            )
            centres[k] = np.float64(centre) + shift
        iterations += 1
        if measure_all:
            converged, liveliest = changes.sum() <= limit, int(changes.argmax())
    order = np.argsort(centres)
    spectra = np.empty((count, size), np.float32)
    for k in range(count):
        for i in range(size):
            spectra[k, i] = work[order[k], i]
    return spectra, centres[order] / root, iterations, converged


@kernel
def _aligned_rows(rows: int, size: int) -> Array:
    """Zeroed rows that start on a cache line. The padding keeps them from sharing a cache set."""
    width = (size + 63) // 64 * 64 + 80
    memory = np.zeros(rows * width + 16, np.float32)
    start = (64 - np.int64(memory.ctypes.data) % 64) % 64 // 4
    return memory[start : start + rows * width].reshape((rows, width))


@kernel
def _update(
    mode: Array, residual: Array, frequencies: Array, centre: np.float32, measure: bool
) -> tuple[np.floating, np.floating]:
    """One Wiener step of one mode. Gives the move of its centre and, if asked, its squared change."""
    power = moment = change = np.float32(0)
    for i in range(len(mode)):
        offset = frequencies[i] - centre
        old = mode[i]
        share = residual[i] + old
        new = share / (np.float32(1) + offset * offset)
        mode[i] = new
        residual[i] = share - new
        energy = new * new
        power += energy
        moment += energy * offset
        if measure:
            change += (new - old) * (new - old)
    return (moment / power if power > 0 else np.float32(0)), change
