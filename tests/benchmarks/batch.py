"""100 against 1,000 one-second recordings, diagnosed in the window with a model and kept in the history."""

import numpy as np

from engine.core.control import Control
from engine.core.recording import BenchProfile, Setup
from engine.learning.settings import TrainSettings
from engine.records.history import history_path
from engine.simulation.rig import CONDITIONS
from engine.simulation.signal import Specimen, simulate
from engine.workflows.simulate import write_simulated_rig
from engine.workflows.train import train
from tests.benchmarks.window_driver import Watch, running_window, settle

BENCH = BenchProfile("Simulated", Setup(None, 12_000, 1800, "6205", "g"))


def written(folder, count):
    folder.mkdir()
    for number in range(count):
        np.save(
            folder / f"{number}.npy", simulate(Specimen(CONDITIONS[number % 4], 1.5), seconds=1, seed=number)
        )
    return folder


def main():
    with running_window() as (window, scratch):
        rig = write_simulated_rig(scratch, Control())
        window.workspace.use_model(
            train(rig.training, TrainSettings(population=4, iterations=2), Control(), BENCH)
        )
        window.show_tab("diagnosis")
        tab, seconds = window.tabs["diagnosis"], {}
        for count in (20, 100, 1000):  # the first warms up
            folder = written(scratch / str(count), count)
            settle()
            tab.diagnose([folder])
            watch = Watch(lambda: not tab.runner.busy)
            assert sum(each.record.findings.verdict != "error" for each in tab.table.results) == count
            seconds[count] = np.array([watch.seconds, watch.processor_seconds])
            peak = max(watch.memory) / 1e6
            print(f"{count:5}: {watch.seconds:.1f} s, peak {peak:.0f} MB, {watch.stalls}")
        clock, processor = seconds[1000] / seconds[100]
        print(f"1,000 take {clock:.1f} times as long as 100 (target 12), {processor:.1f} in processor time")
        print(f"History: {history_path().stat().st_size / 1120 / 1e3:.0f} kB a diagnosis")


if __name__ == "__main__":
    main()
