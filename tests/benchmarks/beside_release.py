"""Tuning, a whole run's trend and a batch of short files, each beside release 0.2.1, as whole processes."""

import os
import shutil
import sys
from datetime import datetime, timedelta

import numpy as np

from engine.core.control import Control
from engine.simulation.rig import CONDITIONS
from engine.simulation.signal import Specimen, simulate
from engine.workflows.simulate import write_simulated_rig
from tests.benchmarks.earlier_release import both_trees, processor, side_by_side
from tests.conftest import SHARED_DATA

RUN_FILES, SHORT_FILES = 984, 1000


def four_channel_run(folder, count):
    """The real snapshots of the IMS run, each repeated to fill the time until the next."""
    real = sorted((SHARED_DATA / "ims").glob("2004.*"))
    folder.mkdir()
    for number in range(count):
        time = datetime(2004, 2, 12, 10, 32, 39) + timedelta(minutes=10 * number)
        path = shutil.copyfile(real[number * len(real) // count], folder / f"{time:%Y.%m.%d.%H.%M.%S}")
        os.utime(path, (time.timestamp(), time.timestamp()))
    return folder


def short_files(folder, count):
    """Simulated: a second each, of four conditions in turn."""
    folder.mkdir()
    for number in range(count):
        specimen = Specimen(CONDITIONS[number % 4], 1.5)
        np.save(folder / f"{number}.npy", simulate(specimen, seconds=1, seed=number))
    return folder


def as_tables(folder, source):
    """The same as CSV, with a header and a time column."""
    folder.mkdir()
    for path in source.iterdir():
        table = np.c_[np.arange(12_000) / 12_000, np.load(path)]
        np.savetxt(folder / f"{path.stem}.csv", table, "%.7f", ",", header="Time (s),Accel (g)", comments="")
    return folder


def main(share):
    print(processor())
    with both_trees() as (old, now):
        command = "train", SHARED_DATA / "hit" / "all.csv", "-o", now.scratch / "hit.blmodel"
        print(side_by_side("auto on HIT", old.bearinglab(*command), now.bearinglab(*command)), flush=True)

        files = round(share * RUN_FILES)
        run, home = four_channel_run(now.scratch / "run", files), now.scratch / "home"
        setup = "--rate", 20_480, "--rpm", 2000, "--bearing", "ZA-2115", "--unit", "g"
        command = "trend", run, *setup, "--json"
        then, opened = old.bearinglab(*command), now.bearinglab(*command, home=home)
        print(side_by_side(f"The trend of {files} four-channel files", then, opened))
        again = now.bearinglab(*command, home=home)
        assert again.output == opened.output
        print(f"  opened again: {again}", flush=True)

        files = round(share * SHORT_FILES)
        folder = short_files(now.scratch / "short", files)
        command = "diagnose", folder, "--rate", 12_000, "--rpm", 1800, "--bearing", "6205", "--unit", "g"
        timings = old.bearinglab(*command), now.bearinglab(*command)
        print(side_by_side(f"Diagnosing {files:,} one-second files", *timings), flush=True)
        manifest, timings = write_simulated_rig(now.scratch / "rig", Control()).manifest, []
        for tree in (old, now):
            tree.bearinglab("train", manifest, "-o", model := now.scratch / f"{tree.name}.blmodel")
            timings.append(tree.bearinglab(*command, "--model", model))
        print(side_by_side("The same with a model", *timings), flush=True)
        command = "diagnose", as_tables(now.scratch / "tables", folder), "--rpm", 1800, "--bearing", "6205"
        timings = old.bearinglab(*command), now.bearinglab(*command)
        print(side_by_side("The same as CSV, with no model", *timings))


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 1)  # a share of the files, for a quick look
