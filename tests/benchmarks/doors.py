"""Each job through the command line and the Python API, at a usual size and at ten times it.

Arguments choose jobs by name. BEARINGLAB_PROGRAM names a built program to time in place of the checkout.
"""

import os
import shutil
import sys
import tempfile
import wave
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

import numpy as np

from engine.simulation.rig import CONDITIONS
from engine.simulation.signal import Specimen, simulate
from tests.benchmarks.processes import processor, timed
from tests.conftest import SHARED_DATA

CHECKOUT = Path(__file__).resolve().parents[2]
MODEL = CHECKOUT / "tests" / "fixtures" / "model-3-auto.blmodel"
SIMULATED = {"rate": 12_000, "rpm": 1800, "bearing": "6205", "unit": "g"}
RIGS = ("cwru", "hit", "mfpt", "uestc", "adi")
# The API is timed at its second call, as in a notebook.
API = """
import sys, time, bearinglab
for _ in range(2):
    started = time.perf_counter()
    bearinglab.{call}
print(time.perf_counter() - started)
"""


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


def one_file(path, seconds, rate=51_200):
    """Simulated, as 16-bit WAV."""
    samples = simulate(Specimen("outer", 2, spall_mm=2), 1800, rate, min(seconds, 10))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(np.resize((samples * 2e4).astype("<i2"), seconds * rate).tobytes())
    return path


def jobs(scratch, size):
    """Yield each job's name, what makes its input, its options, and whether the API offers it."""
    known, count = {"rpm": 1800, "bearing": "6205", "unit": "g"}, 100 * size
    run = {"rate": 20_480, "rpm": 2000, "bearing": "ZA-2115", "unit": "g"}
    short = cache(lambda: short_files(scratch / "short", count))
    single = cache(lambda: one_file(scratch / "one.wav", 2 * size))
    yield "diagnose", f"{2 * size} s at 51.2 kHz", single, known, True
    yield "diagnose", "the same with a model", single, known | {"model": MODEL}, True
    yield "diagnose", "the same with a PDF", single, known | {"report": scratch / "one.pdf"}, False
    yield "diagnose", f"{60 * size} s", lambda: one_file(scratch / "long.wav", 60 * size), known, True
    yield "diagnose", f"{count} files of 1 s", short, SIMULATED, True
    yield "diagnose", "the same with a model", short, SIMULATED | {"model": MODEL}, True
    yield "diagnose", "the same as CSV", lambda: as_tables(scratch / "tables", short()), known, True
    yield "inspect", f"{2 * size} s", single, {}, False
    yield "grade", f"{2 * size} s", single, known, False
    files = 984 * size // 10
    yield (
        "trend",
        f"{files} files of four channels",
        lambda: four_channel_run(scratch / "run", files),
        run,
        True,
    )
    for rig in RIGS if size == 1 else ():
        yield (
            "train",
            rig,
            lambda rig=rig: SHARED_DATA / rig / "all.csv",
            {"o": scratch / "m.blmodel"},
            True,
        )


def main(wanted):
    print(processor())
    program = (
        [os.environ["BEARINGLAB_PROGRAM"]]
        if "BEARINGLAB_PROGRAM" in os.environ
        else [sys.executable, CHECKOUT / "main.py"]
    )
    for size in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            for number, (verb, title, make, options, in_api) in enumerate(jobs(scratch, size)):
                if wanted and verb not in wanted:
                    continue
                given, home = make(), {"BEARINGLAB_HOME": scratch / f"home {number}"}
                words = [
                    word for name, value in options.items() for word in (f"--{name}"[len(name) == 1 :], value)
                ]
                cold = timed(*program, verb, given, *words, NUMBA_CACHE_DIR=scratch / "kernels", **home)
                is_brief = cold.seconds < 8  # beside a longer job, start-up and compiling hardly count
                again = is_brief or verb == "trend"
                warm = again and timed(
                    *program, verb, given, *words, NUMBA_CACHE_DIR=scratch / "kernels", **home
                )
                line = f"{verb}, {title}: first {cold}" + (f"; again {warm}" if warm else "")
                if in_api and is_brief:
                    named = {
                        name: str(value) if name == "model" else value
                        for name, value in options.items()
                        if name != "o"
                    }
                    call = API.format(call=f"{verb}({str(given)!r}, **{named!r})")
                    line += f"; API {float(timed(sys.executable, '-c', call, **home).output):.3f} s"
                print(line, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
