"""The quantities that are trended, and their warning and alarm levels."""

import math
from dataclasses import dataclass, field

import numpy as np

from engine.curve import Array
from engine.errors import InputError

BASELINE_FILES = 8
FEWEST_BASELINE_FILES = 3
_SIGMAS = (3, 6)  # of the baseline's scatter, for the warning and the alarm
_SCORE_STEPS_DB = (2, 4)


@dataclass(frozen=True)
class Metric:
    name: str
    unit: str | None  # None: the recording's own
    # The least and most that the warning, then the alarm, may be, in multiples of the baseline's median.
    ratios: tuple[tuple[float, float], tuple[float, float]] | None = None  # None for an envelope score

    def title(self, recording_unit: str | None) -> str:
        unit = (recording_unit or "no unit") if self.unit is None else self.unit
        return f"{self.name} ({unit})" if unit else self.name


_STEADY = ((1.25, 1.6), (1.6, 2.5))
_SPIKY = ((1.5, 2.5), (2.0, 4.0))  # one impact moves these
METRICS = {
    "rms": Metric("RMS", None, _STEADY),
    "peak": Metric("Peak", None, _SPIKY),
    "crest_factor": Metric("Crest factor", "", _SPIKY),
    "kurtosis": Metric("Kurtosis", "", _SPIKY),
    "velocity_rms": Metric("Velocity RMS", "mm/s", _STEADY),
    "outer": Metric("Outer race score", "dB"),
    "inner": Metric("Inner race score", "dB"),
    "element": Metric("Element score", "dB"),
    "cage": Metric("Cage score", "dB"),
}


@dataclass(frozen=True)
class Levels:
    warning: float
    alarm: float


@dataclass(frozen=True)
class TrendSettings:
    baseline: tuple[int, int] | None = None  # first and last file, from 1; None: the first eight usable ones
    typed: dict[str, dict[str, Levels]] = field(default_factory=dict)  # by channel ("" for all), then metric

    def check(self) -> None:
        if self.baseline and not 1 <= self.baseline[0] <= self.baseline[1] - FEWEST_BASELINE_FILES + 1:
            raise InputError(
                f"The baseline is files {self.baseline[0]} to {self.baseline[1]}.",
                f"Choose at least {FEWEST_BASELINE_FILES} files, counted from 1, the earlier one first.",
            )
        for key, levels in (pair for typed in self.typed.values() for pair in typed.items()):
            if key not in METRICS:
                raise InputError(f"Nothing called '{key}' is trended.", f"Use one of {', '.join(METRICS)}.")
            if not 0 < levels.warning <= levels.alarm < math.inf:
                raise InputError(
                    f"{METRICS[key].name} has a warning level of {levels.warning:g} "
                    f"and an alarm level of {levels.alarm:g}.",
                    "Give two numbers above zero, the warning no higher than the alarm.",
                )

    def typed_for(self, channel: str) -> dict[str, Levels]:
        return self.typed.get("", {}) | self.typed.get(channel, {})


def learn(metric: Metric, baseline: Array) -> Levels | None:
    """From the median and its scatter, so that one knock in the baseline does not lift the levels."""
    values = baseline[np.isfinite(baseline)]
    if len(values) < FEWEST_BASELINE_FILES:
        return None
    middle = float(np.median(values))
    if metric.ratios is None:
        scatter = _scatter(values)
        return Levels(
            *(middle + max(k * scatter, least) for k, least in zip(_SIGMAS, _SCORE_STEPS_DB, strict=True))
        )
    scatter = _scatter(np.log(np.maximum(values, 1e-300)))
    usual = float(np.quantile(values, 0.75))
    # However wide the baseline's scatter, what is usual in it must not raise a warning.
    return Levels(
        *(
            max(middle * min(math.exp(min(k * scatter, 9)), most), usual * least)
            for k, (least, most) in zip(_SIGMAS, metric.ratios, strict=True)
        )
    )


def _scatter(values: Array) -> float:
    """The standard deviation, judged from the median absolute deviation."""
    return 1.4826 * float(np.median(np.abs(values - np.median(values))))
