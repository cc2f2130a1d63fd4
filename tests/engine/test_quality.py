from dataclasses import replace

import numpy as np
import pytest

from engine.core.recording import Signal
from engine.dsp.indicators import indicators
from engine.dsp.quality import assess
from engine.presentation.wording.notices import say
from engine.simulation.signal import Specimen, simulate
from tests.in_memory import codes

RATE = 12_000
RUNNING = simulate(Specimen("outer"), seconds=3)
TIME = np.arange(len(RUNNING)) / RATE
NOISE = np.random.default_rng(0).standard_normal(len(RUNNING))


def signal(samples, unit=None):
    return Signal("x", samples, RATE, unit)


def assessed(samples, unit=None):
    return assess(signal(samples, unit))


def steps(samples, per_deviation):
    step = samples.std() / per_deviation
    return np.round(samples / step) * step


def between(start_s, end_s, value, samples=RUNNING):
    return np.where((start_s <= TIME) & (end_s > TIME), value, samples)


def clipped(share):
    return np.clip(RUNNING, *np.quantile(RUNNING, [share / 2, 1 - share / 2]))


BAD = {
    "flat": ("flat", np.full(5000, 0.3)),
    "flickering converter": ("only_flickers", 0.002 * np.round(0.6 * NOISE)),
    "zeros": ("dropouts", between(1, 1.02, 0)),
    "held value": ("dropouts", between(1, 1.2, RUNNING[12_000])),
    "dead for most of it": ("dropouts", between(0.5, 3, 0)),
    "zeros under an offset": ("dropouts", between(1, 1.01, 0, RUNNING + 2)),
    "zeros in coarse steps": ("dropouts", between(1, 1.1, 0, steps(RUNNING, 3))),
    "silent but for noise": ("fades_out", between(1, 1.5, 1e-4 * NOISE)),
    "clipped": ("clipped", clipped(0.1)),
    "clipped on one side": ("clipped", np.minimum(RUNNING, 0.05)),
    "clipped square": ("clipped", clipped(0.9)),
    "slow settling": ("settling", RUNNING + 3 * np.exp(-TIME / 0.8)),
    "quick settling": ("settling", RUNNING - 5 * np.exp(-TIME / 0.05)),
    "a few samples": ("few_samples", RUNNING[:10]),
}
GOOD = {
    "plain": RUNNING,
    "tiny": RUNNING * 1e-6,
    "coarse steps": steps(RUNNING, 2),
    "slow tone in coarse steps": steps(np.sin(2 * np.pi * 5 * TIME) + 0.01 * RUNNING, 30),
    "pure tone": np.sin(2 * np.pi * 30 * TIME),
    "slow tone on the vibration": RUNNING + np.cos(2 * np.pi * 0.9 * TIME),
    "one knock": between(1, 1.0005, 20 * NOISE),
    "sparse impacts": simulate(Specimen("cage", 60), 300, seconds=3),
}


@pytest.mark.parametrize("case", BAD)
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (9.81, 40)])
def test_refuses_by_cause(case, scale, offset):
    kind, samples = BAD[case]
    problem = assessed(samples * scale + offset).problem
    assert problem and problem.code == kind
    assert say(problem) and say(replace(problem, code=f"{kind}_remedy"))


@pytest.mark.parametrize("case", GOOD)
@pytest.mark.parametrize("offset", [0, 100])
def test_passes_a_usable_signal(case, offset):
    quality = assessed(GOOD[case] + offset)
    assert quality.problem is None
    assert "clipped_in_places" not in codes(quality.remarks)


def test_mild_clipping_is_a_remark():
    quality = assessed(clipped(0.003))
    assert quality.problem is None
    assert codes(quality.remarks) == ["clipped_in_places"]


def test_a_sensors_own_noise_is_a_stopped_rig_but_a_quiet_bearing_is_not():
    still = 1e-3 * (NOISE + np.sin(2 * np.pi * 50 * TIME))
    assert assessed(still, "g").problem.code == "only_sensor_noise"
    assert codes(assessed(still).remarks) == ["plain_noise"]
    assert assessed(0.02 * simulate(Specimen("healthy")), "g").problem is None


@pytest.mark.parametrize(
    ("unit", "velocity"), [("g", 9806.65 / (200 * np.pi)), ("mm/s", 1), ("µm", 0.2 * np.pi)]
)
def test_indicators_of_a_tone(unit, velocity):
    tone = 7 + np.sqrt(2) * np.sin(2 * np.pi * 100 * TIME)
    found = indicators(signal(tone, unit))
    assert (found.rms, found.peak, found.crest_factor, found.kurtosis) == pytest.approx(
        (1, np.sqrt(2), np.sqrt(2), 1.5)
    )
    outside = np.sin(2 * np.pi * 4 * TIME) + np.sin(2 * np.pi * 1500 * TIME)
    assert indicators(signal(tone + outside, unit)).velocity_rms_mm_s == pytest.approx(velocity, rel=1e-3)


@pytest.mark.parametrize("unit", [None, "V"])
def test_no_velocity_without_a_unit_of_motion(unit):
    assert indicators(signal(RUNNING, unit)).velocity_rms_mm_s is None
