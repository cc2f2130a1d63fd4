"""The protocols in which a model must never say "Healthy" on damage, yet still say it where it is true."""

from dataclasses import replace

import numpy as np

from engine.core.control import Control
from engine.core.recording import Entry, Setup, Source
from engine.dsp.resample import resample
from tests.validation.cases import cases_of, judged_all, run_files
from tests.validation.scoring import located, rig, ten_class_model, trained


def fault_in_a_tenth(data, scratch):
    """The HIT and UESTC models are trained on the first half of each record."""
    spliced, held_out = judged_all(_spliced(cases_of(data, "cwru")), ten_class_model(data)), []
    for name in ("hit", "uestc"):
        cases = cases_of(data, name)
        halves = zip(rig(data, name), (case.recording.seconds / 2 for case in cases), strict=True)
        model = trained(
            [
                replace(each, label=each.location, source=replace(each.source, end_s=end_s))
                for each, end_s in halves
            ]
        )
        spliced += judged_all(_spliced(cases), model)
        healthy = [case for case in cases if case.location == "healthy"]
        held_out += judged_all(
            (each.with_samples(each.samples[len(each.samples) // 2 :]) for each in healthy), model
        )
    yield located("A fault in one tenth of a healthy record", spliced)
    yield located("The healthy records' second halves", held_out, len(held_out))


def _spliced(cases):
    """Each fault that has a healthy record at its speed: as loud as it is, and as quiet as that record."""
    healthy = [case for case in cases if case.location == "healthy"]
    pairs = [
        (sound, fault)
        for fault in cases
        for sound in healthy
        if fault.location != "healthy" and sound.recording.rpm == fault.recording.rpm
    ]
    for number, (sound, fault) in enumerate(pairs):
        rates = fault.recording.sample_rate_hz, sound.recording.sample_rate_hz
        damage, length = (
            resample(fault.samples - fault.samples.mean(), *rates, Control()),
            len(sound.samples) // 10,
        )
        for tenth, gain in ((number % 10, 1), ((number + 5) % 10, sound.samples.std() / damage.std())):
            samples = sound.samples - sound.samples.mean()
            samples[tenth * length : (tenth + 1) * length] = gain * damage[-length:]
            yield replace(sound.with_samples(samples), name=fault.name, location=fault.location)


def fault_in_a_tenth_by_level(data, scratch):
    model = trained([replace(each, label=each.location) for each in rig(data, "uestc")], "fixed-svm")
    yield located("The same on UESTC, with fixed-svm", judged_all(_spliced(cases_of(data, "uestc")), model))


def two_ends_of_a_life(data, scratch):
    entries = []
    for location, numbers in (("healthy", range(1, 9)), ("outer", range(968, 976))):
        for case in run_files(data, "ims-2", numbers, location):
            np.save(path := scratch / f"{case.name}.npy", case.samples)
            entries.append(Entry(Source(path, Setup(None, 20_480, 2000, "ZA-2115", "g")), location, location))
    model = trained(entries)
    damaged, sound = (
        list(run_files(data, "ims-2", *each))
        for each in ((range(560, 968), "outer"), (range(9, 521, 4), "healthy"))
    )
    yield located(
        "IMS from file 560",
        judged_all((replace(case, bearing=model.card.bearing) for case in damaged), model),
    )
    yield located(
        "The same with no bearing, every fourth",
        judged_all((replace(case, bearing=None) for case in damaged[::4]), model),
    )
    yield located("IMS up to file 520, every fourth", judged_all(sound, model), 0.9 * len(sound))


PROTOCOLS = (fault_in_a_tenth, fault_in_a_tenth_by_level, two_ends_of_a_life)
