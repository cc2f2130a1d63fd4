"""The simulated rig as files, so that it goes through the same workflows as real recordings."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.io import savemat, whosmat

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import tr
from engine.core.recording import Entry, Setup, Source
from engine.records.atomic import atomic_write
from engine.records.manifest import read_manifest, write_manifest
from engine.simulation.rig import CONDITIONS, SAMPLE_RATE_HZ, simulated_runs
from engine.simulation.signal import SIMULATED_BEARING, tacho

_SECONDS = 3
_MANIFESTS = {part: f"simulated-{part}.csv" for part in ("training", "new", "run-ups")}  # by subfolder


@dataclass(frozen=True)
class SimulatedRig:
    training: list[Entry]
    fresh: list[Entry]  # other specimens at another speed, to diagnose
    manifest: Path  # of the training recordings
    run_ups: list[Entry]  # of the fresh specimens, with a tacho


def write_simulated_rig(folder: Path, control: Control) -> SimulatedRig:
    training = _written(folder / "training", range(1, 5), (1500, 1800), control.part(0, 0.8))
    fresh = _written(folder / "new", range(5, 6), (1650,), control.part(0.8, 0.9))
    run_ups = _written(folder / "run-ups", range(5, 6), (np.array([1300, 2000]),), control.part(0.9, 1))
    manifest = folder / _MANIFESTS["training"]
    write_manifest(training, manifest)
    write_manifest(fresh, folder / _MANIFESTS["new"])
    write_manifest(run_ups, folder / _MANIFESTS["run-ups"])
    return SimulatedRig(training, fresh, manifest, run_ups)


def _written(
    folder: Path, specimens: range, speeds: tuple[int | Array, ...], control: Control
) -> list[Entry]:
    entries: list[Entry] = []
    for run in simulated_runs(specimens, speeds, _SECONDS):
        control.progress(
            tr("Simulating the rig"), len(entries) / (len(CONDITIONS) * len(specimens) * len(speeds))
        )
        path = folder.absolute() / f"{run.specimen}-{'-'.join(map(str, np.ravel(run.rpm)))}rpm.mat"
        setup = Setup(None, SAMPLE_RATE_HZ, None, SIMULATED_BEARING.name, "g")
        variables: dict[str, Array | int] = {"acceleration": run.samples.astype("f4"), "fs": SAMPLE_RATE_HZ}
        if isinstance(run.rpm, int):
            variables["rpm"], setup = run.rpm, replace(setup, rpm=run.rpm)
        else:
            variables["tacho"] = tacho(run.rpm, SAMPLE_RATE_HZ, _SECONDS).astype("f4")
            setup = replace(setup, tacho="tacho", pulses_per_rev=1)
        with atomic_write(path) as stream:
            savemat(stream, variables)
        entries.append(Entry(Source(path, setup), run.condition, run.condition, run.specimen))
    return entries


def rig_files(folder: Path) -> dict[Path, Callable[[Path], bool]]:
    """Map each file that writing the rig may replace to a test of whether an earlier run wrote it."""
    recordings = (path for part in _MANIFESTS for path in (folder / part).glob("simulated-*rpm.mat"))
    manifests = {folder / name: _is_rig_manifest for name in _MANIFESTS.values()}
    return manifests | dict.fromkeys(recordings, _is_rig_recording)


def _is_rig_manifest(path: Path) -> bool:
    try:
        return all(entry.specimen.startswith("simulated-") for entry in read_manifest(path))
    except InputError:
        return False


def _is_rig_recording(path: Path) -> bool:
    try:
        shapes = {name: shape for name, shape, _ in whosmat(path)}
    except Exception:  # a file of another kind can raise anything
        return False
    signal = (1, _SECONDS * SAMPLE_RATE_HZ)
    return shapes in (
        {"acceleration": signal, "fs": (1, 1)} | speed for speed in ({"rpm": (1, 1)}, {"tacho": signal})
    )
