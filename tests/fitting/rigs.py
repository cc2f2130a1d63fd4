"""The real recordings that the scorer is fitted to. MFPT's licence forbids that, so it stays a test."""

from dataclasses import dataclass

import numpy as np

from engine.core.bearings.bearing import Bearing

# How many examples in a hundred each rig gives. The others are simulated.
SHARES = {"cwru": 9, "hit": 4, "adi": 4, "xjtu": 2, "ims": 3, "gearbox": 1, "uestc": 1, "phone": 1}
LEFT_OUT = {
    "cwru": ["cwru"],
    "hit": ["hit"],
    "adi": ["adi"],
    "xjtu": ["xjtu"],
    "ims": ["ims"],
    "gearbox": ["gearbox", "uestc", "phone"],
}
_LONGEST = 160_000  # samples


@dataclass(frozen=True, eq=False)
class Real:
    rig: str
    location: str
    channels: np.ndarray
    sample_rate_hz: float
    shaft_hz: float  # as stated
    bearing: Bearing | None
    # Whether an analyst can see the fault. Where not, it only teaches that no other place is damaged.
    visible: bool


def real_recordings(data):
    from tests.validation.cases import cases_of, phone_cases, run_files

    cases = [case for rig in ("cwru", "hit", "adi", "gearbox") for case in cases_of(data, rig)]
    cases += [case for case in cases_of(data, "uestc") if case.location == "healthy"]
    cases += phone_cases(data)
    cases += run_files(data, "xjtu-1_3", range(1, 59, 4), "healthy")
    cases += run_files(data, "xjtu-1_3", range(72, 159, 4), "outer")
    cases += run_files(data, "xjtu-1_2", range(32, 162, 4), "outer")
    cases += run_files(data, "ims-2", range(1, 520, 16), "healthy")
    cases += run_files(data, "ims-2", range(545, 983, 10), "outer")
    return [
        Real(
            case.rig,
            case.location,
            np.array([_centred(each.samples[-_LONGEST:]) for each in case.recording.signals]),
            case.recording.sample_rate_hz,
            case.recording.rpm / 60,
            case.bearing,
            not case.hidden,
        )
        for case in cases
    ]


def _centred(samples):
    return ((samples - samples.mean()) / samples.std()).astype(np.float16)
