"""The quantities that are trended, and their warning and alarm levels."""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from engine.core.curve import Array
from engine.core.language.phrases import Phrase, phrase

FEWEST_BASELINE_FILES = 3
SCORE_STEPS_DB = (2, 4)
_SIGMAS = (3, 6)  # of the baseline's scatter, for the warning and the alarm

Kind = Literal["level", "spiky", "velocity", "score", "logged"]

# These bound the warning level and then the alarm level, in multiples of the baseline's median.
_RATIOS: dict[Kind, tuple[tuple[float, float], tuple[float, float]]] = {
    "level": ((1.25, 1.6), (1.6, 2.5)),
    "spiky": ((1.5, 2.5), (2.0, 4.0)),  # a single impact can change these metrics
    "velocity": ((2.5, 4.0), (4.0, 6.25)),  # velocity reflects balance and alignment more than the bearing
}


@dataclass(frozen=True)
class Metric:
    name: Phrase
    unit: str | None  # None: the recording's own
    kind: Kind

    def unit_for(self, recording_unit: str | None) -> str | None:
        return recording_unit if self.unit is None else self.unit

    def title(self, recording_unit: str | None) -> Phrase:
        unit = (recording_unit or phrase("no unit")) if self.unit is None else self.unit
        return phrase("{name} ({unit})", name=self.name, unit=unit) if unit else self.name


METRICS = {
    "rms": Metric(phrase("RMS"), None, "level"),
    "peak": Metric(phrase("Peak"), None, "spiky"),
    "crest_factor": Metric(phrase("Crest factor"), "", "spiky"),
    "kurtosis": Metric(phrase("Kurtosis"), "", "spiky"),
    "velocity_rms": Metric(phrase("Velocity RMS"), "mm/s", "velocity"),
    "outer": Metric(phrase("Outer race score"), "dB", "score"),
    "inner": Metric(phrase("Inner race score"), "dB", "score"),
    "element": Metric(phrase("Element score"), "dB", "score"),
    "cage": Metric(phrase("Cage score"), "dB", "score"),
    "temperature": Metric(phrase("Temperature"), "°C", "logged"),
    "length_mm": Metric(phrase("Defect length"), "mm", "logged"),
}


@dataclass(frozen=True)
class Levels:
    warning: float
    alarm: float


@dataclass(frozen=True)
class Norm:
    """The median, scatter and levels of one quantity in a baseline."""

    middle: float
    edge: float  # the upper edge of the baseline's scatter
    levels: Levels

    def scaled(self, times: float) -> Self:
        levels = Levels(self.levels.warning * times, self.levels.alarm * times)
        return replace(self, middle=self.middle * times, edge=self.edge * times, levels=levels)


def learn(metric: Metric, values: Array, widest: bool) -> Norm | None:
    """Learn the levels from the median and a robust scatter, so that a knock does not raise them.

    `widest` gives the most lenient levels, for a baseline that cannot be trusted yet.
    """
    # Temperature follows the room, and a sound bearing has no defect, so only the user sets those levels.
    if len(values) < FEWEST_BASELINE_FILES or metric.kind == "logged":
        return None
    middle = float(np.median(values))
    if metric.kind == "score":
        scatter = _scatter(values)
        warning, alarm = (
            middle + max(k * scatter, least) for k, least in zip(_SIGMAS, SCORE_STEPS_DB, strict=True)
        )
        return Norm(middle, warning, Levels(warning, alarm))
    scatter = _scatter(np.log(np.maximum(values, 1e-300)))
    usual = float(np.quantile(values, 0.75))
    # However wide the baseline's scatter, what is usual in it must not raise a warning.
    warning, alarm = (
        max(middle * (most if widest else min(math.exp(min(k * scatter, 9)), most)), usual * least)
        for k, (least, most) in zip(_SIGMAS, _RATIOS[metric.kind], strict=True)
    )
    return Norm(middle, min(warning, middle * max(1.05, 1 + _SIGMAS[0] * scatter)), Levels(warning, alarm))


def _scatter(values: Array) -> float:
    """Return the standard deviation, estimated from the median absolute deviation."""
    return 1.4826 * float(np.median(np.abs(values - np.median(values))))
