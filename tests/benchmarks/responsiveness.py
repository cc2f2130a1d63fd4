"""Stalls of the event loop while tuning, how soon Cancel stops the work, and panning a long waveform.

Tunes on the simulated rig, or on the manifest given as an argument.
"""

import statistics
import sys
import time
from pathlib import Path

import numpy as np

from engine.core.control import Control
from engine.records.manifest import read_manifest
from engine.workflows.simulate import write_simulated_rig
from gui import tasks
from gui.plots.signals import Trace, WaveformPlot
from tests.benchmarks.window_driver import Watch, pause, running_window, settle

CANCEL_AT = (0.02, 0.15, 0.4, 0.7, 0.85)  # shares of a whole tuning's time


def tuning(window):
    tab = window.tabs["tuning"]
    window.show_tab("tuning")
    settle()
    tab.start_button.click()
    whole = Watch(lambda: not tab.task.running)
    assert window.workspace.model, tab.message.text()
    print(f"Tuning: {whole.seconds:.1f} s, {whole.stalls}")
    delays = []
    for share in CANCEL_AT:
        settle()
        tab.start_button.click()
        pause(share * whole.seconds)
        if tab.task.running:
            tab.progress.cancel_button.click()
            delays.append(Watch(lambda: not tasks.busy()).seconds)
    print(f"From Cancel until the thread has ended: {', '.join(f'{delay:.2f}' for delay in delays)} s")


def panning():
    plot = WaveformPlot()
    plot.resize(1300, 400)
    plot.show()
    plot.show_waveform(Trace(np.random.default_rng(0).standard_normal(30_720_000), 51_200), "g")
    settle()
    for seconds in (300, 7, 0.05):
        frames = []
        for step in range(30):
            started = time.perf_counter()
            plot.item.setXRange(step * seconds / 30, (step + 30) * seconds / 30, padding=0)
            plot.view.viewport().repaint()
            frames.append(time.perf_counter() - started)
        print(
            f"Panning {seconds:g} s of 30 million samples: {1000 * statistics.median(frames):.0f} ms a frame"
        )


def main():
    with running_window() as (window, scratch):
        manifest = Path(sys.argv[1]) if sys.argv[1:] else write_simulated_rig(scratch, Control()).manifest
        window.workspace.open_manifest(read_manifest(manifest), manifest)
        tuning(window)
        panning()


if __name__ == "__main__":
    main()
