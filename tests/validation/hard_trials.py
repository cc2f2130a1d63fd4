"""The protocols with no model in which faults are faint or disguised, or a sound bearing looks damaged."""

from collections import Counter
from dataclasses import replace

import numpy as np

from engine.core.bearings.bearing import Bearing, Geometry
from engine.records.catalogue import find_bearing
from engine.simulation.signal import Specimen, simulate
from tests.in_memory import recorded
from tests.simulator.bench import random_bearing
from tests.simulator.parts import Dice
from tests.validation.alterations import mixed, swelling, with_noise, with_pickup
from tests.validation.cases import Case, cases_of, clear_faults, judged_all, phone_cases, run_files
from tests.validation.scoring import Result

# Their outer or inner race lies where a drive's pickup swells.
_NEAR_A_DRIVE = {2: ("6203", "6205"), 4: ("6210", "6211"), 6: ("6006", "NU205")}


def sound_cases(data):
    """Where a rig's bearing is not known, a 6205 is named."""
    cases = [case for rig in ("cwru", "hit", "adi", "uestc", "gearbox") for case in cases_of(data, rig)]
    cases += [*phone_cases(data), *run_files(data, "xjtu-1_3", range(1, 59, 3), "healthy")]
    cases += run_files(data, "ims-2", range(1, 521, 20), "healthy")
    return [
        case if case.bearing else case.with_bearing("6205") for case in cases if case.location == "healthy"
    ]


def _one_channel(case):
    return case.with_samples(case.samples)


def _under_noise(data):
    for louder_db, least in ((5, 62), (10, 35)):
        rng = np.random.default_rng(louder_db)
        cases = [with_noise(case, louder_db, rng) for case in clear_faults(data)]
        yield f"The 76 under white noise {louder_db} dB louder", cases, least, 0


def _swelling_outer_races(data):
    rng = np.random.default_rng(0)
    # Only a fault that is located as it is can be lost to the swelling.
    outer = [case for case in clear_faults(data) if case.location == "outer" and case.name != "197.mat"]
    yield "Clear outer races, made to swell", [swelling(case, rng) for case in outer], 0.95 * len(outer), 0
    cases = [_roller_case(rng, seed) for seed in range(120)]
    yield "Simulated bearings of 13 to 24 rollers", cases, 0.95 * len(cases), 0


def _roller_case(rng, seed):
    """Half have a damaged outer race that swells, and the others a damaged inner race or roller."""
    count, rpm, place = (
        13 + seed % 12,
        rng.uniform(400, 1800),
        ("outer", "inner", "outer", "element")[seed // 12 % 4],
    )
    bearing = Bearing.from_geometry(
        "", Geometry(count, 100 * rng.uniform(2, 2.6) / count, 100, rng.choice([0, 10]))
    )
    specimen = Specimen(place, rng.uniform(1, 2), rng.uniform(0.15, 0.35), rng.uniform(0, 0.01))
    samples = simulate(specimen, rpm, 25_600, rng.uniform(50, 150) * 60 / rpm, bearing, seed)
    case = Case("simulated", str(seed), "", place, recorded(samples, rpm, 25_600), bearing)
    return swelling(case, rng) if place == "outer" else case


def _beside_a_drive(data):
    rng, cases = np.random.default_rng(0), []
    sound = [case for case in sound_cases(data) if case.rig in ("cwru", "hit", "uestc")] + sound_cases(data)[
        8::9
    ]
    for case in map(_one_channel, sound):
        for poles, names in _NEAR_A_DRIVE.items():
            bearings = [*map(find_bearing, names), random_bearing(Dice(rng))]
            cases += [replace(with_pickup(case, poles, rng), bearing=bearing) for bearing in bearings]
    yield "Sound records with a drive's pickup", cases, 0, 0
    cases = [with_pickup(case, 2 + 2 * (at % 3), rng) for at, case in enumerate(clear_faults(data))]
    yield "The 76 with that pickup", cases, 0.9 * len(cases), 0


def _gears(data):
    dice = Dice(np.random.default_rng(0))
    bearings = [*map(find_bearing, ("6203", "6205", "6210", "NICE", "N205EM", "ZA-2115", "25x52"))]
    bearings += [random_bearing(dice) for _ in range(8)]
    cases = [replace(case, bearing=bearing) for case in cases_of(data, "gearbox") for bearing in bearings]
    yield "The gearbox's records as 15 bearings", cases, 0, 0


def _at_the_detection_limit(data):
    faults = [case for case in clear_faults(data) if case.name not in ("121.mat", "197.mat")]
    rng, cases = np.random.default_rng(0), []
    by_rig = {}
    for case in sound_cases(data):
        by_rig.setdefault(case.rig, []).append(_one_channel(case))
    for own in by_rig.values():
        for at in range(16):
            fault = faults[rng.integers(len(faults))]
            sound = replace(own[at * 5 % len(own)], bearing=fault.bearing)
            # The limit is that of the stretch which the fault's record can cover.
            covered = mixed(sound, fault, -200)
            if (limit_db := judged_all([covered])[0][1].findings.detection_limit_db) is not None:
                cases.append(mixed(sound, fault, limit_db + 3))
    yield "Real faults in sound records, 3 dB over the detection limit", cases, 0.9 * len(cases), 0


HARD_TRIALS = (_under_noise, _swelling_outer_races, _beside_a_drive, _gears, _at_the_detection_limit)


def findings_without_faults(data, scratch):
    pairs = judged_all(sound_cases(data))
    for rig in dict.fromkeys(case.rig for case, _ in pairs):
        outcomes = Counter(diagnosis.findings.outcome for case, diagnosis in pairs if case.rig == rig)
        met = outcomes["nothing_found"] >= 0.8 * outcomes.total() and not outcomes["fault"]
        yield Result(f"Sound records of {rig}", str(dict(outcomes)), met)
    outcomes = Counter(diagnosis.findings.outcome for _, diagnosis in judged_all(clear_faults(data)))
    yield Result("The 76 clear faults", str(dict(outcomes)), not outcomes["nothing_found"])
