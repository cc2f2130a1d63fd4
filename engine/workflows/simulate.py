"""The simulated rig as files, so that it goes through the same workflows as real recordings."""

from dataclasses import dataclass
from pathlib import Path

from scipy.io import savemat

from engine.control import Control
from engine.recording import Entry, Setup, Source
from engine.simulation.rig import CONDITIONS, SAMPLE_RATE_HZ, simulated_runs
from engine.simulation.signal import SIMULATED_BEARING
from engine.storage.atomic import atomic_write
from engine.storage.manifest import write_manifest


@dataclass(frozen=True)
class SimulatedRig:
    training: list[Entry]
    fresh: list[Entry]  # other specimens at another speed, to diagnose
    manifest: Path  # of the training recordings


def write_simulated_rig(folder: Path, control: Control) -> SimulatedRig:
    training = _written(folder / "training", range(1, 5), (1500, 1800), control.part(0, 0.9))
    fresh = _written(folder / "new", range(5, 6), (1650,), control.part(0.9, 1))
    manifest = folder / "simulated-training.csv"
    write_manifest(training, manifest)
    write_manifest(fresh, folder / "simulated-new.csv")
    return SimulatedRig(training, fresh, manifest)


def _written(folder: Path, specimens: range, speeds: tuple[int, ...], control: Control) -> list[Entry]:
    entries: list[Entry] = []
    for run in simulated_runs(specimens, speeds, seconds=3):
        control.progress(
            "Simulating the rig", len(entries) / (len(CONDITIONS) * len(specimens) * len(speeds))
        )
        path = folder.absolute() / f"{run.specimen}-{run.rpm}rpm.mat"
        with atomic_write(path) as stream:
            savemat(stream, {"acceleration": run.samples.astype("f4"), "fs": SAMPLE_RATE_HZ, "rpm": run.rpm})
        setup = Setup(None, SAMPLE_RATE_HZ, run.rpm, SIMULATED_BEARING.name, "g")
        entries.append(Entry(Source(path, setup), run.condition, run.condition, run.specimen))
    return entries
