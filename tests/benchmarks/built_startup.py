"""Seconds from launch until the Linux build's window is on the screen, beside the checkout's.

python -m tests.benchmarks.built_startup dist/BearingLab/bearinglab
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.frozen.desktop import virtual_desktop, wait_for


def launch(command, desktop, scratch):
    settings = {
        **os.environ,
        "DISPLAY": desktop.display,
        "BEARINGLAB_HOME": scratch,
        "XDG_CACHE_HOME": scratch,
    }
    started = time.perf_counter()
    with subprocess.Popen(command, env=settings) as program:
        try:
            wait_for(lambda: desktop.windows("BearingLab$"), "window")
            seconds = time.perf_counter() - started
        finally:
            program.kill()
    wait_for(lambda: not desktop.windows("BearingLab$"), "empty screen")
    return seconds


def forget(folder):
    """Drops the program from the system's file cache, as after a restart."""
    os.sync()
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def main():
    built = Path(sys.argv[1]).absolute()
    with virtual_desktop() as desktop, tempfile.TemporaryDirectory() as scratch:
        forget(built.parent)
        print(f"First launch, read from disk: {launch([built], desktop, scratch):.2f} s (target 5)")
        for name, command in (
            ("Later launches (target 2)", [built]),
            ("Checkout", [sys.executable, "main.py"]),
        ):
            print(f"{name}: {statistics.median(launch(command, desktop, scratch) for _ in range(5)):.2f} s")


if __name__ == "__main__":
    main()
