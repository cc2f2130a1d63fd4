"""Real recordings in memory, and the ways in which people mis-state them."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from engine.core.bearings.bearing import Bearing
from engine.core.recording import Recording, Setup, Source
from engine.core.speed import Speed
from engine.reading.load import load
from engine.reading.speed.tacho import pulse_times, speed_from_pulses
from engine.records.catalogue import bearing_in, find_bearing
from tests.changing_speed import COURSES, played
from tests.in_memory import analysed, judged, recorded
from tests.validation.scoring import rig


@dataclass(frozen=True)
class Case:
    rig: str
    name: str
    specimen: str
    location: str
    recording: Recording
    bearing: Bearing | None
    clear: bool = False  # a fault that envelope analysis is expected to find
    hidden: bool = False  # a fault that leaves no lines for an analyst to see

    @property
    def samples(self):
        return self.recording.signals[0].samples

    def analysis(self):
        return analysed(self.recording, self.bearing)

    def with_speed(self, factor):
        """None for no speed."""
        speed = factor and Speed.steady(factor * self.recording.rpm)
        return replace(self, recording=replace(self.recording, speed=speed))

    def with_bearing(self, name):
        return replace(self, bearing=find_bearing(name))

    def with_samples(self, samples):
        signals = (replace(self.recording.signals[0], samples=samples),)
        return replace(self, recording=replace(self.recording, signals=signals))

    def played(self, course):
        """Twice: stated at its steady speed, and with a tacho's pulse once a revolution."""
        rate = self.recording.sample_rate_hz
        samples, pace = played(self.samples, rate, COURSES[course])
        pulses = np.cumsum(pace) * self.recording.rpm / 60 / rate % 1 < 0.2
        stated, times = self.with_samples(samples), pulse_times(5.0 * pulses, rate)
        speed = speed_from_pulses(times, len(pulses) / rate, 1)[0]
        return stated, replace(stated, recording=replace(stated.recording, speed=speed))


def judged_all(cases, model=None):
    return [(case, judged(case.analysis(), model)) for case in cases]


@cache
def cases_of(data, name):
    return [
        Case(
            name,
            entry.source.path.name,
            entry.specimen,
            entry.location,
            load(entry.source),
            bearing_in(entry.source.setup),
            entry.location != "healthy" and entry.notes.get("rating", "clear") == "clear",
            entry.notes.get("rating") == "none" or (name, entry.location) == ("adi", "element"),
        )
        for entry in rig(data, name)
    ]


def phone_cases(data):
    """Two recordings of a motor with sound bearings, which are not named."""
    return [
        Case("phone", path.name, "motor", "healthy", load(Source(path, Setup("1", rpm=rpm))), None)
        for path, rpm in zip(sorted((data / "phone").glob("*.wav")), (597, 896), strict=True)
    ]


def the_96(data):
    return [case for name in ("cwru", "hit", "mfpt") for case in cases_of(data, name)]


def clear_faults(data):
    return [case for case in the_96(data) if case.clear]


_RUNS = {  # rate, speed, bearing
    "ims-2": (20_480, 2000, "ZA-2115"),
    "xjtu-1_2": (25_600, 2100, "UER204"),
    "xjtu-1_3": (25_600, 2100, "UER204"),
}


def run_files(data, run, numbers, location):
    """Files count from 1. Their labels are model-labelled, in the data folder's README."""
    rate, rpm, bearing = _RUNS[run]
    with np.load(data / "runs" / f"{run}.npz") as packed:
        counts, step = packed["counts"], float(packed["g_per_count"])
    for number in numbers:
        recording = recorded(counts[number - 1].ravel() * step, rpm, rate)
        yield Case(run.split("-")[0], f"{run} {number}", run, location, recording, find_bearing(bearing))
