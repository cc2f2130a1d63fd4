"""Arrays, and curves thinned for drawing."""

from dataclasses import dataclass

import numpy as np

Array = np.ndarray
Range = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Curve:
    x: Array
    y: Array


def peaks_kept(x: Array, y: Array, points: int) -> Curve:
    """Thin a curve to at most `points` points, keeping each run's highest so no spectral line is lost."""
    run = -(-len(y) // points)
    if run == 1:
        return Curve(x.astype(np.float32), y.astype(np.float32))
    padded = np.concatenate([y, y[-1:].repeat(-len(y) % run)]).reshape(-1, run)
    kept = np.arange(0, len(y), run) + padded.argmax(axis=1)
    return Curve(x[kept].astype(np.float32), y[kept].astype(np.float32))


def outline(samples: Array, sample_rate_hz: float, points: int) -> Curve:
    """Thin a waveform to at most `points` points against seconds, keeping each run's lowest and highest."""
    if len(samples) <= points:
        return Curve(
            (np.arange(len(samples)) / sample_rate_hz).astype(np.float32), samples.astype(np.float32)
        )
    starts = np.arange(0, len(samples), -(-len(samples) // (points // 2)))
    extremes = np.column_stack([np.minimum.reduceat(samples, starts), np.maximum.reduceat(samples, starts)])
    return Curve(
        np.repeat(starts / sample_rate_hz, 2).astype(np.float32), extremes.ravel().astype(np.float32)
    )
