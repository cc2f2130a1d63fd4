"""Which features a method uses, and how they are scaled. Every window gets the same settings."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.control import Control
from engine.curve import Array
from engine.dsp import features
from engine.dsp.vmd import MAX_ITERATIONS
from engine.parallel import parallel_map
from engine.settings import Method

# Features settle long before the modes meet vmdpy's tolerance.
QUICK_ITERATIONS = 40
WINDOW_REVOLUTIONS = 5.0  # what the default window aims at
_CHUNK_SAMPLES = 1 << 16


@dataclass(frozen=True)
class Recipe:
    """Stored in model files, so what a kind computes never changes; a better recipe gets a new name."""

    kind: Literal["time", "modes", "broad"]
    modes: int = 0
    alpha: float = 0
    iterations: int = 0
    orders: bool = False  # whether it was tuned with known shaft speeds

    @classmethod
    def of(cls, method: Method, parameters: dict[str, float], speeds_known: bool) -> "Recipe":
        if not method.vmd:
            return cls("time")
        modes, alpha = int(parameters["K"]), parameters["alpha"]
        if method.auto:
            return cls("broad", modes, alpha, QUICK_ITERATIONS, speeds_known)
        return cls("modes", modes, alpha, MAX_ITERATIONS)

    @property
    def columns(self) -> int:
        beside_modes = {"time": 8, "modes": 0, "broad": features.SHAPE_FEATURES + features.ORDER_FEATURES}
        return 3 * self.modes + beside_modes[self.kind]

    def extract(self, windows: Array, revolutions: Array | None, control: Control) -> Array:
        """`revolutions` is per window. Without it, the order features measure plain frequencies."""
        turns = np.full(len(windows), WINDOW_REVOLUTIONS) if revolutions is None else revolutions
        size = max(1, _CHUNK_SAMPLES // windows.shape[1])
        chunks = [slice(start, start + size) for start in range(0, len(windows), size)]

        def of_chunk(chunk: slice) -> Array:
            return self._features(windows[chunk], turns[chunk])

        return _in_batches(of_chunk, chunks, control)

    def _features(self, windows: Array, revolutions: Array) -> Array:
        windows = features.band_limited(windows.astype(np.float64))
        if self.kind == "time":
            return features.time_features(windows)
        standard = features.standardised(windows)
        parts = [features.mode_features(standard, self.modes, self.alpha, self.iterations)]
        if self.kind == "broad":
            parts.append(features.shape_features(standard))
            parts.append(np.empty((len(windows), features.ORDER_FEATURES)))
            for value in np.unique(revolutions):
                parts[-1][revolutions == value] = features.order_features(
                    standard[revolutions == value], value
                )
        return np.hstack(parts)


def _in_batches(work: Callable[[slice], Array], chunks: list[slice], control: Control) -> Array:
    done: list[Array] = []
    while len(done) < len(chunks):
        control.progress("Measuring windows", len(done) / len(chunks))
        done += parallel_map(work, chunks[len(done) : len(done) + 64], control)
    return np.vstack(done)


@dataclass(frozen=True, eq=False)
class Scaler:
    """Gives the features equal weight and a total variance of one, so a kernel width near one suits any."""

    centre: Array
    spread: Array

    @classmethod
    def fitted(cls, rows: Array, noisy: Array) -> "Scaler":
        # Clean windows set the scale: noise would swamp the quiet bands that tell bearings apart.
        clean = rows[~noisy]
        spread = np.sqrt(clean.var(axis=0) + 0.01 * rows.var(axis=0))
        varies = spread > 1e-7 * np.abs(rows).max(axis=0)
        return cls(clean.mean(axis=0), np.where(varies, spread, 1) * np.sqrt(rows.shape[1]))

    def __call__(self, rows: Array) -> Array:
        return ((rows - self.centre) / self.spread).astype(np.float32)
