"""Real recordings with something added: noise, a swelling, a drive's pickup or another recording's fault."""

from dataclasses import replace

import numpy as np
from scipy.signal import resample

from engine.core.recording import Signal
from tests.simulator.machinery import drive_pickup


def _changed(case, change):
    signals = [
        replace(each, samples=change(each.samples - each.samples.mean())) for each in case.recording.signals
    ]
    return replace(case, recording=replace(case.recording, signals=tuple(signals)))


def with_noise(case, louder_db, rng):
    return _changed(case, lambda x: x + x.std() * 10 ** (louder_db / 20) * rng.standard_normal(len(x)))


def swelling(case, rng):
    """At once, twice and three times shaft speed, with sidebands of 0.2 to 0.5 of each line."""
    turns = np.arange(len(case.samples)) / case.recording.sample_rate_hz * case.analysis().evidence.shaft_hz
    waves = [2 * rng.uniform(0.2, 0.5) * np.cos(2 * np.pi * (k * turns + rng.random())) for k in (1, 2, 3)]
    gain = np.sqrt(np.maximum(1 + sum(waves), 0.02))
    return _changed(case, lambda x: x * gain)


def with_pickup(case, poles, rng):
    """From half to twice as loud as the recording, through an input with or without a filter."""
    supply_hz = poles / 2 * case.recording.rpm / 60 / (1 - rng.uniform(0.005, 0.04))
    drive = supply_hz, rng.uniform(2000, 16_000), rng.uniform(0.5, 1), rng.choice([1, 8])
    pickup = 2 ** rng.uniform(-1, 1) * drive_pickup(len(case.samples), case.recording.sample_rate_hz, *drive)
    return _changed(case, lambda x: x + x.std() * pickup)


def mixed(sound, fault, level_db):
    """Return the sound record with the fault's in it, played at its speed, at that RMS against its own."""
    rate, shaft_hz = sound.recording.sample_rate_hz, sound.analysis().evidence.shaft_hz
    turns = fault.recording.seconds * fault.analysis().evidence.shaft_hz
    played = resample(fault.samples - fault.samples.mean(), round(turns / shaft_hz * rate))
    if len(played) < len(sound.samples):
        sound = sound.with_samples(sound.samples[: len(played)])
    samples = (
        sound.samples
        + sound.samples.std() * 10 ** (level_db / 20) * (played / played.std())[: len(sound.samples)]
    )
    recording = replace(sound.recording, signals=(Signal("mixed", samples, rate),))
    return replace(fault, recording=recording)
