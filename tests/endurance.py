"""Endurance runs: simulated ones, and the packed real ones."""

from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

import numpy as np

from engine.core.control import Control
from engine.core.recording import Recording, Setup, Signal, Source
from engine.core.speed import Speed
from engine.diagnosis.analyse import analyse
from engine.diagnosis.analysis import AnalysisOptions
from engine.endurance.logged import Logged
from engine.endurance.measuring import point_of
from engine.endurance.points import Point, Run
from engine.records.catalogue import find_bearing
from engine.simulation.signal import Specimen, simulate

SETUP = Setup(None, 12_000, 1730, "6205", "g")
FOLDER, START = Path("simulated"), datetime(2024, 1, 1)
_RIGS = {"ims": (2000, "ZA-2115"), "xjtu": (2100, "UER204"), "femto": (None, None)}
_SPECTRUM = np.ones(9, np.float32)


def snapshot(seed, severity=0.0, place="outer"):
    return simulate(Specimen(place if severity else "healthy", severity), 1730, seconds=1, seed=seed)


def write_run(folder, signals, name="run{}.npy"):
    folder.mkdir(exist_ok=True)
    for number, samples in enumerate(signals, 1):
        np.save(folder / name.format(number), samples)
    return folder


def failing_run(folder):
    """Sound up to file 10, outer race damage from 11 to 13, then a stopped rig."""
    signals = [snapshot(seed, severity) for seed, severity in enumerate([0] * 10 + [0.6, 1.5, 3])]
    return write_run(folder, [*signals, 0.02 * snapshot(99)])


def run_of(values, interval_s=600, names=None, **fields):
    """A run of points with these values, or these RMS values. Each of `fields` has one entry for a file."""
    points = []
    for at, each in enumerate(values):
        name = names[at] if names else f"run{at + 1}.npy"
        time = START + timedelta(seconds=at * interval_s) if interval_s and not names else None
        each = each if isinstance(each, dict) else {"rms": float(each), "kurtosis": 3.0}
        point = Point(Source(FOLDER / name), "x", "g", 1800, None, 12_000, str(at), time, each, _SPECTRUM)
        points.append(replace(point, **{field: entries[at] for field, entries in fields.items()}))
    return Run(FOLDER, points)


def sound_run(seed, files=3000, failure=None):
    """Run-in, drift and knocks, at a pace from ten seconds to an hour. `failure` scales the last files."""
    rng = np.random.default_rng(seed)
    age = np.arange(files)
    run_in = 1 + rng.uniform(-0.4, 1.0) * np.exp(-age / rng.uniform(10, 150))
    drift = 0.1 * np.sin(2 * np.pi * (age / rng.uniform(100, 1500) + rng.random()))
    level = run_in * (1 + drift + rng.uniform(-0.15, 0.15) * age / files) * rng.lognormal(0, 0.04, files)
    signals = rng.standard_normal((files, 512))
    for first in np.flatnonzero(rng.random(files) < 0.01):
        knocked = signals[first : first + rng.integers(1, 4)]
        if rng.random() < 0.5:
            knocked *= rng.uniform(1.5, 5)
        else:
            knocked[:, 100:140] += rng.uniform(10, 60) * np.sin(np.arange(40)) * np.exp(-np.arange(40) / 8)
    if failure is not None:
        level[-len(failure) :] *= failure
    rms, peak = signals.std(axis=1), np.abs(signals).max(axis=1)
    columns = {
        "rms": level * rms,
        "peak": level * peak,
        "crest_factor": peak / rms,
        "kurtosis": (signals**4).mean(axis=1) / rms**4,
        **{place: rng.exponential(0.6, files) for place in ("outer", "inner", "element", "cage")},
    }
    values = [dict(zip(columns, row, strict=True)) for row in np.array(list(columns.values())).T.tolist()]
    strays = ["outer" if chance < 0.002 else None for chance in rng.random(files)]
    return run_of(values, (10, 60, 600, 3600)[seed % 4], location=strays)


def alarms_in(channel):
    """How many separate times it went into alarm."""
    states = [row.state == "alarm" for row in channel.judged]
    return sum(now and not before for before, now in pairwise([False, *states]))


def whole_run(data, name):
    """A packed run of ../shared/data/runs, measured in memory as its files would be."""
    packed = np.load(data / "runs" / f"{name}.npz")
    rpm, bearing = _RIGS[name.partition("-")[0]]
    options = AnalysisOptions(bearing and find_bearing(bearing), levels_only=not bearing)
    step, rate, points = float(packed["g_per_count"]), float(packed["sample_rate_hz"]), []
    for counts, seconds in zip(packed["counts"], packed["seconds"].tolist(), strict=True):
        time = START + timedelta(seconds=seconds)
        for channel, samples in enumerate(counts.T * step, 1):
            recording = Recording(
                (Signal(str(channel), samples, rate, "g"),), rpm and Speed.steady(rpm), time
            )
            source = Source(FOLDER / f"{seconds:.0f}.npy")
            points.append(point_of(analyse(recording, options, Control()), source, str(channel), Logged()))
    return Run(FOLDER, points)
