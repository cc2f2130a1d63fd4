"""A thousand files through the import dialog, and a 10-minute recording zoomed and diagnosed."""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile

from tests.benchmarks.table_memory import measure_diagnosis

FILES = 1000
RATE, SECONDS = 51_200, 600


def spin(app, until):
    """Runs the event loop. Returns the seconds taken and the longest stall in milliseconds."""
    turns = [time.perf_counter()]
    while not until():
        app.processEvents()
        time.sleep(0.002)
        turns.append(time.perf_counter())
    return turns[-1] - turns[0], 1000 * np.diff(turns).max(initial=0)


def thousand_files(app, tab, folder):
    from gui import tasks
    from gui.importing.dialog import ImportDialog

    noise = np.random.default_rng(0)
    for number in range(FILES):
        path = folder / ("healthy", "inner", "outer")[number % 3] / f"{number}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        rows = np.c_[np.arange(12_000) / 12_000, noise.normal(size=12_000)]
        path.write_text("Time (s),Accel (g)\n" + ("%.7f,%.5f\n" * len(rows)) % tuple(rows.ravel()))
    cancelled = ImportDialog([folder], None, tab)
    spin(app, lambda: cancelled.progress.bar.value() > 100)
    cancelled.progress.cancel_button.click()
    print(f"Cancel stops the reading within {1000 * spin(app, lambda: not tasks.busy())[0]:.0f} ms")
    tab.files.add_paths([folder])

    def dialog():
        return tab.findChildren(ImportDialog)[-1]

    seconds, stall = spin(app, lambda: dialog().ok_button.isEnabled())
    dialog().ok_button.click()
    more, later_stall = spin(app, lambda: tab.overview.classes.rowCount() == 3)
    print(f"{FILES} files imported in {seconds + more:.1f} s; longest stall {max(stall, later_stall):.0f} ms")


def zooming(app, tab, path):
    from engine.core.recording import Source

    tab.preview.show_source(Source(path))
    seconds, stall = spin(app, lambda: tab.preview.picture is not None)
    frames = []
    for width in np.geomspace(SECONDS, 0.01, 40):
        for start in np.linspace(0, SECONDS - width, 3):
            began = time.perf_counter()
            tab.preview.item.setXRange(start, start + width, padding=0)
            tab.preview.view.viewport().repaint()
            frames.append(1000 * (time.perf_counter() - began))
    print(f"10 minutes at 51.2 kHz shown in {seconds:.1f} s; longest stall {stall:.0f} ms")
    print(f"Pan and zoom: median {np.median(frames):.0f} ms a frame, slowest {max(frames):.0f} ms")


def long_recording(folder):
    samples = np.random.default_rng(1).normal(0, 0.1, RATE * SECONDS)
    soundfile.write(folder / "long.wav", samples, RATE, "FLOAT")
    with (folder / "long.csv").open("w") as text:
        text.write("Time (s),X (g),Y (g),Z (g)\n")
        for second, part in enumerate(samples.reshape(SECONDS, RATE)):
            rows = np.c_[second + np.arange(RATE) / RATE, part, part[::-1], np.roll(part, 99)]
            text.write(("%.7f,%.4f,%.4f,%.4f\n" * RATE) % tuple(rows.ravel().tolist()))


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from gui import tasks
    from gui.app import application
    from gui.tabs.dataset.tab import DatasetTab
    from gui.workspace import Workspace

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["BEARINGLAB_HOME"] = str(folder / "home")
        import pandas  # noqa: F401
        import scipy.signal  # noqa: F401  # the program loads both as it starts

        app = application()
        tab = DatasetTab(Workspace())
        tab.resize(1366, 700)
        tab.show()
        thousand_files(app, tab, folder / "batch")
        long_recording(folder)
        zooming(app, tab, folder / "long.wav")
        tasks.stop_all()
        measure_diagnosis(folder / "long.wav", "1", 2)
        measure_diagnosis(folder / "long.csv", "X", 2)


if __name__ == "__main__":
    main()
