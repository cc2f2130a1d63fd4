"""The peak memory of each job on a simulated CSV of ten minutes, with time and eight channels at 51.2 kHz."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

RATE, SECONDS, CHANNELS = 51_200, 600, 8
SCAN = "import sys, pathlib, engine.core.control as c, engine.reading.datasets.scan as s; "
SCAN += "assert s.scan(pathlib.Path(sys.argv[1]), c.Control()).channels"


def measure(title, target_gb, *arguments):
    began, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.005)
    assert process.returncode == 0
    print(f"{title}: {time.perf_counter() - began:.0f} s, peak {peak / 1e9:.2f} GB (target {target_gb} GB)")


def measure_diagnosis(path, channel, target_gb):
    setup = ("--channel", channel, "--rpm", "1500", "--bearing", "6205")
    measure(f"Diagnose channel {channel} of {path.name}", target_gb, "main.py", "diagnose", path, *setup)


def write_table(path):
    """One second of noise is formatted, and each copy of it gets its own whole second."""
    noise = np.random.default_rng(0).normal(0, 0.1, (RATE, CHANNELS))
    rows = np.c_[np.arange(RATE) / RATE, noise].tolist()
    second = "".join("@" + ("%.7f" + ",%.5f" * CHANNELS + "\n") % tuple(row) for row in rows)
    with path.open("w") as text:
        text.write(",".join(["Time (s)", *(f"ch{number} (g)" for number in range(CHANNELS))]) + "\n")
        for number in range(SECONDS):
            text.write(second.replace("@0", str(number)))


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BEARINGLAB_HOME"] = folder
        path = Path(folder) / "run" / "long.csv"
        path.parent.mkdir()
        write_table(path)
        print(f"{path.stat().st_size / 1e9:.1f} GB of text")
        measure_diagnosis(path, "ch3", 1.5)
        measure_diagnosis(path, "all", 1.5)
        measure("Trend", 1.5, "main.py", "trend", path.parent, "--rpm", "1500", "--bearing", "6205")
        measure("Scan for the import dialog", 1.5, "-c", SCAN, path)
        measure("Inspect every channel", 1.5, "main.py", "inspect", path)


if __name__ == "__main__":
    main()
