"""The protocols in which every record is stated exactly."""

from dataclasses import replace
from itertools import permutations

import numpy as np

from engine.core.control import Control
from engine.core.recording import Setup, Source
from engine.dsp.resample import resample
from engine.reading.load import load
from engine.records.manifest import read_manifest
from tests.validation.cases import judged_all, the_96
from tests.validation.scoring import diagnosed, located, rig, ten_class_model, trained, window_share, windows


def sized(entries):
    return [each for each in entries if each.label[-3:] in ("007", "014", "021")]


def by_location(entries):
    return [replace(each, label=each.location) for each in entries]


def leaving_out(entries, group, groups):
    pairs = []
    for left_out in groups:
        model = trained([each for each in entries if group(each) != left_out])
        pairs += diagnosed([each for each in entries if group(each) == left_out], model)
    return pairs


def without_model(data, scratch):
    cwru, hit = rig(data, "cwru"), rig(data, "hit")
    faults = diagnosed([each for each in cwru if each.location != "healthy"])
    clear = [pair for pair in faults if pair[0].notes["rating"] == "clear"]
    yield located("No model, CWRU's clear records", clear, 41)
    yield located("No model, all CWRU faults", faults, 45)
    others = [each for each in rig(data, "mfpt") + hit if each.location != "healthy"]
    yield located("No model, MFPT and HIT faults", diagnosed(others), 32)
    healthy = [each for each in cwru + hit if each.location == "healthy"]
    early = [path for path in sorted((data / "ims").iterdir()) if path.name < "2004.02.15"]
    healthy += [
        replace(healthy[0], source=Source(path, Setup("1", 20_480, 2000, "ZA-2115"))) for path in early
    ]
    yield located("No model, healthy bearings", diagnosed(healthy))


def papers_methods(data, scratch):
    ten = read_manifest(data / "cwru" / "ten-classes.csv")
    yield windows("Ten classes, iwoa-vmd-kelm", trained(ten, "iwoa-vmd-kelm").card.scores[0].accuracy, 0.988)
    four = [each for each in ten if each.location == "healthy" or "007" in each.label]
    yield windows("Four classes, igwo-svm", trained(four, "igwo-svm").card.scores[0].accuracy, 0.9875)


def cwru_model(data, scratch):
    model = ten_class_model(data)
    yield windows("Ten classes, auto", model.card.scores[0].accuracy, 0.99)
    yield windows("The same, location on unseen specimens", model.card.scores[1].accuracy, 0.6)
    others = rig(data, "mfpt") + rig(data, "hit") + rig(data, "uestc")
    yield located("That model on MFPT, HIT and UESTC", diagnosed(others, model), 32)
    blind = [
        replace(each, source=Source(each.source.path, replace(each.source.setup, bearing=None)))
        for each in others
    ]
    yield located("The same with no bearing given", diagnosed(blind, model), 18)
    rest = [
        each for each in rig(data, "cwru") if each.source.path.name not in {f.name for f in model.card.files}
    ]
    yield located("That model on CWRU's other records", diagnosed(rest, model), 44)


def another_load(data, scratch):
    by_load = {hp: [each for each in sized(rig(data, "cwru")) if each.notes["load_hp"] == hp] for hp in "123"}
    models = {hp: trained(entries) for hp, entries in by_load.items()}
    runs = [diagnosed(by_load[tested], models[trained_on]) for trained_on, tested in permutations("123", 2)]
    yield windows("Another load, mean of 6 pairs", np.mean([window_share(pairs) for pairs in runs]), 0.97)
    yield located("The same, verdicts", [pair for pairs in runs for pair in pairs], 50)


def another_cwru_size(data, scratch):
    pairs = leaving_out(
        by_location(sized(rig(data, "cwru"))), lambda each: each.specimen[-3:], ("007", "014", "021")
    )
    yield windows("CWRU, one fault size left out", window_share(pairs), 0.62)
    yield located("The same, verdicts", pairs, 26)


def another_bench(data, scratch):
    """Then with wrong input, where the model's lines must add no verdict to the envelope spectrum's."""
    model = trained(by_location(sized(rig(data, "cwru"))))
    for name in ("hit", "mfpt"):
        faults = by_location(each for each in rig(data, name) if each.location != "healthy")
        yield windows(f"CWRU by location, on {name}'s faults", window_share(diagnosed(faults, model)), 0.85)
    one_of_each = {(case.rig, case.specimen): case for case in the_96(data)}.values()
    unseen = [case for case in one_of_each if case.name not in {file.name for file in model.card.files}]
    misstated = [case.with_speed(factor) for case in unseen for factor in (0.667, 1.5, None)]
    misnamed = [case.with_bearing("N205EM") for case in unseen]
    yield located("That model on other specimens, at a wrong speed or none", judged_all(misstated, model))
    yield located("The same, named as N205EM", judged_all(misnamed, model))


def another_hit_size(data, scratch):
    entries = by_location(rig(data, "hit"))
    yield located(
        "HIT, one fault size left out", leaving_out(entries, lambda each: each.specimen[-1], "258"), 18
    )


def another_speed(data, scratch):
    pairs = leaving_out(rig(data, "uestc"), lambda each: each.source.setup.rpm, (800, 1000, 1200, 1400))
    yield windows("UESTC, one speed left out", window_share(pairs), 0.99)
    yield located("The same, verdicts", pairs, 15)


def unseen_fault(data, scratch):
    """With no geometry to help, a kind of fault that the model was never shown must not pass for another."""
    entries = [each for each in rig(data, "uestc") if each.source.setup.rpm > 1000]
    pairs = leaving_out(entries, lambda each: each.location, ("inner", "outer", "element"))
    yield located("UESTC, one kind of fault left out", pairs)


def added_noise(data, scratch):
    """The model is trained on the first three quarters of each record, and never sees the rest."""
    ten = read_manifest(data / "cwru" / "ten-classes.csv")
    recordings = [load(each.source) for each in ten]
    model = trained(
        [
            replace(each, source=replace(each.source, end_s=0.75 * r.seconds))
            for each, r in zip(ten, recordings, strict=True)
        ]
    )
    rng = np.random.default_rng(0)
    for snr_db, least in ((0, 0.95), (-4, 0.90)):
        noisy = []
        for number, (entry, recording) in enumerate(zip(ten, recordings, strict=True)):
            samples = recording.signals[0].samples
            # At the model's rate, or most of the noise on the 48 kHz record would be filtered away.
            held_out = resample(
                samples[-(len(samples) // 4) :],
                recording.sample_rate_hz,
                12_000,
                Control(),
            )
            path = scratch / f"{number}.npy"
            np.save(
                path, held_out + held_out.std() * 10 ** (-snr_db / 20) * rng.standard_normal(len(held_out))
            )
            noisy.append(replace(entry, source=Source(path, Setup(None, 12_000, recording.rpm, "6205", "g"))))
        yield windows(f"Ten classes, noise at {snr_db} dB", window_share(diagnosed(noisy, model)), least)


PROTOCOLS = (
    without_model,
    papers_methods,
    cwru_model,
    another_load,
    another_cwru_size,
    another_bench,
    another_hit_size,
    another_speed,
    unseen_fault,
    added_noise,
)
