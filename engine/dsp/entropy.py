"""Entropies of one mode. Lower means more structure."""

import math

import numpy as np
from scipy.fft import rfft

from engine.core.curve import Array
from engine.dsp.compiled import kernel
from engine.dsp.envelope import band_envelopes


def sample_entropy(signal: Array) -> float:
    """Return the sample entropy (m = 2, r = 0.2 SD), or infinity if no three-sample template repeats."""
    samples = np.ascontiguousarray(signal, dtype=np.float64)
    if samples.ndim != 1 or len(samples) < 4:
        raise ValueError("Sample entropy needs a one-dimensional signal of at least four samples")
    pairs, triples, radius = _matches(samples, np.argsort(samples[:-2]))
    if not math.isfinite(radius):
        raise ValueError("Sample entropy needs finite samples, but the signal holds NaN or infinity")
    if radius == 0:
        raise ValueError("Sample entropy is undefined for a flat signal")
    return -math.log(triples / pairs) if triples else math.inf


def envelope_entropy(signal: Array) -> float:
    """Return the Shannon entropy, 0 to 1, of the envelope as a distribution over time. Impacts lower it."""
    envelope = band_envelopes(rfft(signal), [slice(None)], len(signal))[0]
    share = envelope / envelope.sum()
    return float(-np.sum(share * np.log(share + 1e-30)) / np.log(len(share)))


@kernel
def _matches(samples: Array, order: Array) -> tuple[int, int, float]:
    """Return the counts of matching two-sample and three-sample templates, and the radius r.

    Sorting templates by first value puts all possible matches in one run, which is scanned without branches.
    """
    radius, count = 0.2 * (samples - samples[0]).std(), len(order)
    first, second, third = np.empty(count), np.empty(count), np.empty(count)
    for i in range(count):
        first[i], second[i], third[i] = samples[order[i]], samples[order[i] + 1], samples[order[i] + 2]
    pairs = triples = end = 0
    for i in range(count):
        while end < count and first[end] - first[i] < radius:
            end += 1
        seconds, thirds = second[i + 1 : end], third[i + 1 : end]
        own_second, own_third = second[i], third[i]
        for j in range(len(seconds)):
            near = abs(seconds[j] - own_second) < radius
            pairs += near
            triples += near & (abs(thirds[j] - own_third) < radius)
    return pairs, triples, radius
