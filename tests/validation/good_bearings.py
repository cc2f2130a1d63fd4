"""The protocols of a model that is trained on good bearings alone."""

from dataclasses import replace

import numpy as np

from engine.core.recording import Entry, Setup, Source
from tests.validation.cases import cases_of, judged_all, run_files
from tests.validation.scoring import Result, rig, trained


def model_of_run(data, scratch, run, numbers):
    entries = []
    for case in run_files(data, run, numbers, "healthy"):
        np.save(path := scratch / f"{case.name}.npy", case.samples)
        setup = Setup(None, case.recording.sample_rate_hz, case.recording.rpm, case.bearing.name, "g")
        entries.append(Entry(Source(path, setup), "healthy"))
    return trained(entries)


def passed(name, pairs, least=0.0, most=None, faults=None):
    """`least` is a share, and `most` a count, of Healthy verdicts. `faults` is the most of those."""
    verdicts = [diagnosis.findings.verdict for _, diagnosis in pairs]
    count = verdicts.count
    figure = ", ".join(f"{count(each)} {each}" for each in sorted(set(verdicts))) + f", of {len(verdicts)}"
    within = all(
        limit is None or count(each) <= limit for each, limit in (("healthy", most), ("fault", faults))
    )
    return Result(name, figure, within and count("healthy") >= least * len(verdicts))


def _life(data, model, run, sound, damaged, least):
    def cases(numbers):
        return run_files(data, run, numbers, "")

    name = f"Good bearings alone, {run}"
    yield passed(f"{name} {sound[0]} to {sound[-1]}", judged_all(cases(sound), model), least, faults=0)
    yield passed(f"{name} from {damaged[0]}", judged_all(cases(damaged), model), most=0)
    blind = (replace(case, bearing=None) for case in cases(damaged[::8]))
    yield passed("The same with no bearing, every eighth", judged_all(blind, model), most=0)


def good_xjtu(data, scratch):
    model = model_of_run(data, scratch, "xjtu-1_3", range(1, 41, 3))
    yield from _life(data, model, "xjtu-1_3", range(41, 59), range(72, 159), 0.9)
    others = [case for case in cases_of(data, "hit") if case.location == "healthy"]
    others += run_files(data, "ims-2", range(1, 300, 60), "healthy")
    told_the_same = (
        replace(case, bearing=None, recording=replace(case.recording, signals=_in_g(case))).with_speed(
            2100 / case.recording.rpm
        )
        for case in others
    )
    yield passed("Other benches, stated as this one", judged_all(told_the_same, model), most=0, faults=0)


def _in_g(case):
    return (replace(case.recording.signals[0], unit="g", sample_rate_hz=25_600),)


def good_ims(data, scratch):
    model = model_of_run(data, scratch, "ims-2", range(1, 301))
    yield from _life(data, model, "ims-2", range(301, 501), range(600, 985), 0.95)


def good_adi(data, scratch):
    model = trained(
        [each for each in rig(data, "adi") if each.location == "healthy" and "00lb" in each.notes["rig"]]
    )
    cases = cases_of(data, "adi")
    races = (case for case in cases if case.location in ("inner", "outer"))
    yield passed("Good bearings alone, ADI's race faults", judged_all(races, model), most=1)
    loaded = (case for case in cases if case.location == "healthy" and "11lb" in case.name)
    yield passed("The same, its good bearing under load", judged_all(loaded, model), faults=0)
    balls = (case for case in cases if case.location == "element")
    yield passed("The same, its ball faults", judged_all(balls, model))


PROTOCOLS = (good_xjtu, good_ims, good_adi)
