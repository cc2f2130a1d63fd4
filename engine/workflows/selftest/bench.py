"""The work at a bench: recording, noise grading, a defect's length, an endurance run and a life test."""

import threading
from functools import partial
from pathlib import Path

import numpy as np

from engine.core.control import Control
from engine.core.language.phrases import phrase
from engine.core.recording import Entry, Setup, Source, Wiring
from engine.workflows.selftest.probe import Probe, ProbeResult, near

_RPM = 1800


def bench_probes(folder: Path) -> list[Probe]:
    return [
        Probe(phrase("Record from the simulated device"), partial(_record, folder / "recorded.wav")),
        Probe(phrase("Grade a known tone"), partial(_grade, folder / "tone.npy")),
        Probe(phrase("Measure a simulated spall"), partial(_spall, folder / "spall.npy")),
        Probe(phrase("Raise an endurance run's alarm"), partial(_alarm, folder / "run"), 2),
        Probe(phrase("Weibull fit against SciPy"), partial(_life, folder / "lives.csv")),
    ]


def _record(path: Path, control: Control) -> ProbeResult:
    """Record from the simulated device, and check that the speed is read back from the tacho input."""
    from engine.reading.load import load
    from engine.workflows.record import plan_for, record

    plan = plan_for(Wiring("simulated", tacho_input=2), Setup(rpm=_RPM, pulses_per_rev=1))
    take = record(plan, 0.5, path, control, threading.Event())
    read = load(Source(path), control=control)
    whole = len(read.signals[0].samples) == take.frames == plan.frames(0.5)
    tacho_rpm = read.speed.mean_rpm if read.speed and read.speed.source == "tacho" else 0
    right, detail = near(tacho_rpm, _RPM, "rpm")
    return whole and right, detail


def _grade(path: Path, control: Control) -> ProbeResult:
    from engine.inspection.grading.limits import Limits
    from engine.inspection.grading.lot import graded
    from engine.workflows.grade import measure_all

    rate_hz, tone_hz, peak_g = 25_600, 997, 0.1
    tone = peak_g * np.sin(2 * np.pi * tone_hz * np.arange(rate_hz) / rate_hz)
    np.save(path, tone + 0.1 * peak_g * np.random.default_rng(0).standard_normal(rate_hz))
    true_um_s = 9.80665e6 * peak_g / np.sqrt(2) / (2 * np.pi * tone_hz)
    setup = Setup(sample_rate_hz=rate_hz, rpm=_RPM, unit="g")
    measured = measure_all([Entry(Source(path, setup))], None, control)
    [loose], [tight] = (
        graded(measured, Limits("", _RPM, {"medium": times * true_um_s})).grades for times in (1.1, 0.9)
    )
    right, detail = near(loose.values["medium"], true_um_s, "µm/s")
    return right and (loose.outcome, tight.outcome) == ("pass", "fail"), detail


def _spall(path: Path, control: Control) -> ProbeResult:
    from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate
    from engine.workflows.diagnose import diagnose

    true_mm, rate_hz = 2.5, 48_000
    np.save(path, simulate(Specimen("outer", 4, spall_mm=true_mm), _RPM, rate_hz, 1))
    found = diagnose(
        Source(path, Setup(None, rate_hz, _RPM, SIMULATED_BEARING.name, "g")), None, None, control
    )
    length = found.passages[0].length if found.passages else None
    return near((length.mm if length else None) or 0, true_mm, "mm", within=0.1)


def _alarm(folder: Path, control: Control) -> ProbeResult:
    from engine.simulation.rig import SAMPLE_RATE_HZ
    from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate
    from engine.workflows.trend import trend

    files, onset = 20, 15
    folder.mkdir()
    for number in range(1, files + 1):
        specimen = Specimen("outer" if number >= onset else "healthy", 3)
        np.save(folder / f"{number}.npy", simulate(specimen, _RPM, seconds=1, seed=number))
    setup = Setup(None, SAMPLE_RATE_HZ, _RPM, SIMULATED_BEARING.name, "g")
    [channel] = trend(folder, setup, None, control).channels
    found = channel.alarm.onset if channel.alarm else 0
    detail = phrase("onset at file {found} where {true} is right", found=found, true=onset)
    return (found, channel.location) == (onset, "outer"), detail


def _life(path: Path, control: Control) -> ProbeResult:
    from scipy.stats import CensoredData, weibull_min

    from engine.endurance.life.table import read_lives
    from engine.endurance.life.weibull import fit_weibull

    failed, suspended = [210, 340, 420, 590, 730, 980], [500, 1000]
    rows = [f"{life},yes" for life in failed] + [f"{life},no" for life in suspended]
    path.write_text("\n".join(["life (h),failed", *rows]), "utf-8")
    theirs = weibull_min(*weibull_min.fit(CensoredData(failed, right=suspended), floc=0))
    return near(fit_weibull(read_lives(path)[0]).l10.value, theirs.ppf(0.1), "h", within=0.001)
