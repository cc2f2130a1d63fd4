"""Which features a method uses, and how they are scaled. Every window gets the same settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.language.phrases import tr
from engine.core.parallel import parallel_map
from engine.dsp.vmd import MAX_ITERATIONS
from engine.learning.features.v1 import window_features as features
from engine.learning.reliance import SPECTRUM, Family
from engine.learning.settings import Method

# Features settle long before the modes meet vmdpy's tolerance.
QUICK_ITERATIONS = 40
WINDOW_REVOLUTIONS = 5.0  # what the default window aims at
_CHUNK_SAMPLES = 1 << 16
_FEWEST_ROWS = 4  # in a chunk: the FFT takes that many at once, in half the time
_BATCH = 64  # chunks between two reports of progress
_OF_MODES: tuple[Family, ...] = ("mode_frequencies", "mode_energies", "impulsiveness")
_BESIDE_MODES: list[tuple[Family, int]] = [
    *((quarter, features.SPECTRUM_BANDS // len(SPECTRUM)) for quarter in SPECTRUM),
    ("impulsiveness", features.IMPULSE_FEATURES),
    ("envelope", len(features.ENVELOPE_ORDERS)),
    ("shaft", len(features.SHAFT_ORDERS)),
]


@dataclass(frozen=True)
class Recipe:
    """A choice of features. Models store it, so a kind never changes; a better recipe gets a new name."""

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
    def families(self) -> list[Family]:
        """Return the feature family of each column."""
        counts: list[tuple[Family, int]] = [("level", 4), ("impulsiveness", 4)]
        if self.kind != "time":
            counts = [(family, self.modes) for family in _OF_MODES]
        if self.kind == "broad":
            counts += _BESIDE_MODES
        return [family for family, count in counts for _ in range(count)]

    @property
    def columns(self) -> int:
        return len(self.families)

    def extract(self, windows: Array, revolutions: Array | None, control: Control) -> Array:
        """Return each window's features. Without `revolutions` per window, orders are plain frequencies."""
        return extracted([(self, revolutions)], windows, control)[0]


def extracted(wanted: Sequence[tuple[Recipe, Array | None]], windows: Array, control: Control) -> list[Array]:
    """Do `Recipe.extract` for several recipes of one kind, computing what they share only once."""
    recipes = [recipe for recipe, _ in wanted]
    turns = [np.full(len(windows), WINDOW_REVOLUTIONS) if each is None else each for _, each in wanted]
    size = max(_FEWEST_ROWS, _CHUNK_SAMPLES // windows.shape[1])
    chunks = [slice(start, start + size) for start in range(0, len(windows), size)]

    def of_chunk(chunk: slice) -> list[Array]:
        return _features(recipes, windows[chunk], [each[chunk] for each in turns])

    done: list[list[Array]] = []
    while len(done) < len(chunks):
        control.progress(tr("Measuring windows"), len(done) / len(chunks))
        done += parallel_map(of_chunk, chunks[len(done) : len(done) + _BATCH], control)
    return [np.vstack(parts) for parts in zip(*done, strict=True)]


def _features(recipes: list[Recipe], windows: Array, revolutions: list[Array]) -> list[Array]:
    windows = features.band_limited(windows.astype(np.float64))
    if recipes[0].kind == "time":
        return [features.time_features(windows)] * len(recipes)
    standard = features.standardised(windows)
    settings = [(each.modes, each.alpha, each.iterations) for each in recipes]
    decomposed = {each: features.mode_features(standard, *each) for each in set(settings)}
    of_modes = [decomposed[each] for each in settings]
    if recipes[0].kind == "modes":
        return of_modes
    return list(map(np.hstack, zip(of_modes, features.broad_features(standard, revolutions), strict=True)))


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
