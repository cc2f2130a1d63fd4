"""Stalls of the event loop while the window watches four benches, each replaying a real run to failure."""

import gc
import os
import time
from datetime import timedelta
from itertools import cycle

import numpy as np
from PySide6.QtCore import QTimer

from engine.core.recording import Setup
from engine.records.trend import Choices, save_choices
from tests.benchmarks.window_driver import Watch, pause, running_window
from tests.conftest import SHARED_DATA
from tests.endurance import START

RUNS = {
    "ims-2": (2000, "ZA-2115"),
    "xjtu-1_2": (2100, "UER204"),
    "xjtu-1_3": (2100, "UER204"),
    "femto-1_2": (None, None),
}
LIVE_FILES = 30  # of each run, which arrive one a second


class Bench:
    def __init__(self, scratch, name):
        packed = np.load(SHARED_DATA / "runs" / f"{name}.npz")
        self.folder, waiting = scratch / name, scratch / f"{name} to come"
        self.files, self.to_come = len(packed["seconds"]), []
        for folder in (self.folder, waiting):
            folder.mkdir()
        for number, (counts, seconds) in enumerate(
            zip(packed["counts"], packed["seconds"].tolist(), strict=True)
        ):
            is_live = number >= self.files - LIVE_FILES
            path = (
                waiting if is_live else self.folder
            ) / f"{START + timedelta(seconds=seconds):%Y%m%dT%H%M%S}.npy"
            np.save(path, counts * np.float32(packed["g_per_count"]))
            self.to_come += [path] * is_live
        save_choices(self.folder, Choices(Setup(None, float(packed["sample_rate_hz"]), *RUNS[name], "g")))

    def write(self):
        os.utime(path := self.to_come.pop(0))
        path.rename(self.folder / path.name)


def caught_up(runs, benches):
    return all(
        run.trend
        and run.trend.leading
        and run.trend.leading.rows[-1].number == bench.files - len(bench.to_come)
        for run, bench in zip(runs.all, benches, strict=True)
    )


def live(benches, title, step=lambda: None):
    """For a third of the live files: each second, every bench writes one and `step` is taken."""
    timer, left = QTimer(interval=1000), len(benches[0].to_come) - LIVE_FILES // 3

    def tick():
        for bench in benches:
            bench.write()
        step()
        if len(benches[0].to_come) == left:
            timer.stop()

    timer.timeout.connect(tick)
    timer.start()
    print(f"{title}: {Watch(lambda: not timer.isActive()).stalls}")


def main():
    with running_window() as (window, scratch):
        benches, tab = [Bench(scratch, name) for name in RUNS], window.tabs["trend"]
        window.show_tab("trend")
        for bench in benches:
            tab.open_folder(bench.folder, watching=True)
        tab.run_list.setCurrentRow(0)
        behind = Watch(lambda: caught_up(tab.runs, benches))
        files = sum(each.files - LIVE_FILES for each in benches)
        print(f"Catching up with {files:,} files: {behind.seconds:.0f} s, {behind.stalls}")
        live(benches, "A file a second from each, with the longest run on screen")
        views = cycle([(row, page) for page in (0, 1) for row in (1, 2, 3, 0)])

        def look_at_another():
            row, page = next(views)
            tab.run_list.setCurrentRow(row)
            tab.view.pages.setCurrentIndex(page)

        live(benches, "The same, choosing another bench every second", look_at_another)
        window.show_tab("history")
        pause(1)
        live(benches, "The same, on the History tab")
        Watch(lambda: caught_up(tab.runs, benches))
        started = time.perf_counter()
        gc.collect()
        print(f"A full garbage collection: {1000 * (time.perf_counter() - started):.0f} ms")
        print("In alarm:", ", ".join(run.folder.name for run in tab.runs.all if run.trend.unacknowledged))


if __name__ == "__main__":
    main()
