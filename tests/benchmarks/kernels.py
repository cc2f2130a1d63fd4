"""VMD and sample entropy beside their references, on real windows of unit variance."""

import os
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before NumPy loads: the references get one thread too

import antropy
import numba
import numpy as np
import vmdpy

from engine.core.control import Control
from engine.core.parallel import parallel_map
from engine.dsp.entropy import sample_entropy
from engine.dsp.vmd import vmd
from engine.reading.load import load
from engine.records.manifest import read_manifest
from tests.benchmarks.processes import processor
from tests.conftest import SHARED_DATA

LENGTH, MODES, ALPHA = 2048, 8, 1992


def real_windows(data):
    entries = read_manifest(data / "cwru" / "ten-classes.csv")
    windows = [load(entry.source).signals[0].samples[2 * LENGTH : 3 * LENGTH] for entry in entries]
    return [(window - window.mean()) / window.std() for window in windows]


def fastest(work, repeats):
    work()
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


@numba.njit(fastmath={"contract"}, error_model="numpy")
def divide(numerators, values, quotients, rounds):
    for _ in range(rounds):
        for i in range(len(values)):
            quotients[i] = numerators[i] / values[i]


def seconds_per_division():
    """Every update of a bin takes one division, and the divider is the slowest unit that it uses."""
    memory = np.full(3 * 1024 + 16, 1.37, np.float32)
    start = -memory.ctypes.data % 64 // 4
    rows = memory[start : start + 3 * 1024].reshape(3, 1024)
    return fastest(lambda: divide(*rows, 2000), 50)[0] / 1024 / 2000


def main():
    windows = real_windows(SHARED_DATA)
    print(processor())
    ours, results = fastest(lambda: [vmd(window, MODES, ALPHA) for window in windows], 50)
    theirs, references = fastest(
        lambda: [vmdpy.VMD(window, ALPHA, 0, MODES, 0, 1, 1e-7) for window in windows], 2
    )
    error = max(
        np.abs(result.modes - modes[np.argsort(centres[-1])]).max()
        for result, (modes, _, centres) in zip(results, references, strict=True)
    )
    print(
        f"VMD: {100 * ours:.2f} ms a window; vmdpy {100 * theirs:.0f} ms: {theirs / ours:.0f}x"
        f", modes within {error:.1e}"
    )
    per_update = ours / sum(result.iterations for result in results) / MODES / LENGTH
    limit = seconds_per_division()
    print(
        f"{1e9 * per_update:.3f} ns per bin update, all in; "
        f"a division takes {1e9 * limit:.3f} ns: {limit / per_update:.0%}"
    )
    try:
        import fast_vmdpy
    except ImportError:
        print("fast-vmdpy is not installed")
    else:
        other, _ = fastest(
            lambda: [fast_vmdpy.VMD(window, ALPHA, 0, MODES, 0, 1, 1e-7) for window in windows], 3
        )
        print(f"fast-vmdpy {100 * other:.1f} ms: {other / ours:.0f}x")

    ours, values = fastest(lambda: [sample_entropy(window) for window in windows], 50)
    theirs, expected = fastest(lambda: [antropy.sample_entropy(window) for window in windows], 10)
    error = np.abs(np.subtract(values, expected)).max()
    print(
        f"Sample entropy: {100 * ours:.3f} ms; antropy {100 * theirs:.1f} ms: "
        f"{theirs / ours:.0f}x, within {error:.1e}"
    )

    for name, kernel in {
        "VMD": lambda window: vmd(window, MODES, ALPHA).iterations,
        "Sample entropy": sample_entropy,
    }.items():
        seconds = []
        for threads in "12":
            os.environ["BEARINGLAB_THREADS"] = threads
            seconds.append(
                fastest(
                    lambda work=kernel: parallel_map(lambda _: [*map(work, windows)], range(20), Control()),
                    10,
                )[0]
            )
        print(f"{name} on two threads: {seconds[0] / seconds[1]:.2f}x one")


if __name__ == "__main__":
    main()
