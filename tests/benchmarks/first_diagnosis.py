"""A first `diagnose`, with no kernel cached, beside a later one. An argument names the built program."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from engine.simulation.signal import Specimen, simulate

MODEL = Path(__file__).parents[1] / "fixtures" / "model-3-auto.blmodel"

if __name__ == "__main__":
    for program in ([sys.executable, "main.py"], *([path] for path in sys.argv[1:])):
        for options in ([], ["--model", MODEL]):
            with tempfile.TemporaryDirectory() as scratch:
                np.save(path := Path(scratch, "simulated.npy"), simulate(Specimen("outer", 1.5)))
                setup = "--rate", "12000", "--rpm", "1800", "--bearing", "6205"
                empty = os.environ | {"BEARINGLAB_HOME": scratch, "NUMBA_CACHE_DIR": scratch}
                times = []
                for _ in range(3):
                    started = time.perf_counter()
                    command = [*program, "diagnose", path, *setup, *options]
                    subprocess.run(command, env=empty, check=True, capture_output=True)
                    times.append(time.perf_counter() - started)
            first, later = times[0], min(times[1:])
            print(
                f"{program[-1]}, {'a' if options else 'no'} model: first {first:.2f} s, later {later:.2f} s"
            )
