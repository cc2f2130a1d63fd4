"""A text file of 1,000,000 rows and 8 channels: `load` against a bare pandas.read_csv."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from engine.core.recording import Setup, Source
from engine.reading.load import load

ROWS, CHANNELS, REPEATS = 1_000_000, 8, 9


def compare(title, path, **options):
    jobs = (lambda: pd.read_csv(path, **options), lambda: load(Source(path, Setup("ch3", 25_600))))
    seconds = np.empty((REPEATS, 2, 2))
    for repeat, job in np.ndindex(REPEATS, 2):
        start = np.array([time.perf_counter(), time.process_time()])
        jobs[job]()
        seconds[repeat, job] = [time.perf_counter(), time.process_time()] - start
    (bare, bare_cpu), (ours, our_cpu) = seconds.min(axis=0)
    ratios = f"{ours / bare:.2f}x (target 1.5x), {our_cpu / bare_cpu:.2f}x in processor time"
    print(f"{title:40} pandas {bare:.2f} s, load {ours:.2f} s: {ratios}")


def main():
    samples = np.random.default_rng(0).normal(size=(ROWS, CHANNELS))
    names = ",".join(f"ch{number}" for number in range(CHANNELS))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.csv"
        np.savetxt(path, samples, "%.6f", ",", header=names, comments="")
        compare("Commas", path)
        timed = np.c_[np.arange(ROWS) / 25_600, samples]
        np.savetxt(path, timed, "%.6f", ",", header=f"Time (s),{names}", comments="")
        compare("Commas, time column", path)
        path.write_text("Rig 2\n" + path.read_text().replace(",", ";").replace(".", ","))
        compare("Title, semicolons, decimal commas, time", path, sep=";", decimal=",", skiprows=1)


if __name__ == "__main__":
    main()
