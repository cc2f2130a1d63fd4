"""The protocols with no model in which the speed or the bearing is wrong, unknown or changing.

Each gives a name, its cases, the least that must be right and the most that may be wrong.
"""

import numpy as np

from tests.validation.cases import cases_of, clear_faults, judged_all, run_files, the_96
from tests.validation.hard_trials import HARD_TRIALS, findings_without_faults
from tests.validation.scoring import located


def _too_slow(data):
    for factor in (0.5, 0.667, 0.8, 0.9):
        yield _at(data, factor)


def _too_fast(data):
    for factor in (0.95, 1.1, 1.25, 1.5):
        yield _at(data, factor)


def _at(data, factor):
    return f"The 96 at {factor} times their speed", [case.with_speed(factor) for case in the_96(data)], 68, 0


def _no_speed(data):
    yield "The 76 clear faults with no speed", [case.with_speed(None) for case in clear_faults(data)], 68, 0


def _swept(data):
    yield from _played(data, "sweep", "swept from 60 to 100 %")


def _wobbling(data):
    yield from _played(data, "wobble", "wobbling by 10 %")


def _played(data, course, how):
    stated, with_tacho = zip(*(case.played(course) for case in clear_faults(data)), strict=True)
    yield f"The 76 {how}, with a tacho", with_tacho, 69, 0
    yield "The same with no tacho", stated, 68, 0


def _two_speeds(data):
    hit = {case.name: case for case in cases_of(data, "hit") if case.clear}
    joined = [
        slow.with_samples(np.append(slow.samples, hit[name.replace("_600", "_900")].samples))
        for name, slow in hit.items()
        if "_600" in name
    ]
    yield "HIT specimens at 600 and 900 rpm, joined", joined, 6, 0


def _other_bearings(data):
    for name in ("NICE", "N205EM", "ZA-2115"):
        cases = [case.with_bearing(name) for case in the_96(data) if case.bearing.name != name]
        yield f"The 96 as {name}, where that is wrong", cases, 0, int(name == "NICE")
    unaided = [case.with_bearing("6203").with_speed(None) for case in the_96(data)]
    yield "The 96 as a 6203, with no speed", unaided, 0, 0
    estimated = [case.with_bearing("25x52") for case in clear_faults(data) if case.bearing.name == "6205"]
    yield "The clear 6205 faults as 25 × 52 mm", estimated, 44, 0


def _sound_but_misstated(data):
    """HIT's rig has a second shaft, and ADI's good bearing has faint lines at BPFO."""
    hit = [case.with_bearing("6203") for case in cases_of(data, "hit") if case.location == "healthy"]
    cases = [case.with_speed(factor) for case in hit for factor in (0.8, 0.9, 1.1, 1.25)]
    yield "HIT's healthy records as a 6203, at four wrong speeds", cases, 0, 0
    adi = [case.with_speed(1.6) for case in cases_of(data, "adi") if case.location == "healthy"]
    yield "ADI's good bearing at 1.6 times its speed", adi, 0, 0


def _other_rigs(data):
    adi = cases_of(data, "adi")
    yield "ADI's race faults, all axes", [case for case in adi if case.location in ("inner", "outer")], 19, 0
    yield (
        "ADI's other records, all axes",
        [case for case in adi if case.location not in ("inner", "outer")],
        0,
        0,
    )
    damaged = [
        *run_files(data, "xjtu-1_2", range(32, 162), "outer"),
        *run_files(data, "xjtu-1_3", range(72, 159), "outer"),
    ]
    yield "XJTU-SY's damaged files", damaged, 205, 0
    yield "XJTU-SY 1_3, the first 58", list(run_files(data, "xjtu-1_3", range(1, 59), "healthy")), 0, 0


TRIALS = (
    _too_slow,
    _too_fast,
    _no_speed,
    _swept,
    _wobbling,
    _two_speeds,
    _other_bearings,
    _sound_but_misstated,
    _other_rigs,
)


def _as_protocol(trial):
    def protocol(data, scratch):
        for name, cases, least_right, most_wrong in trial(data):
            yield located(name, judged_all(cases), least_right, most_wrong)

    protocol.__name__ = trial.__name__.lstrip("_")
    return protocol


PROTOCOLS = (*map(_as_protocol, TRIALS + HARD_TRIALS), findings_without_faults)
