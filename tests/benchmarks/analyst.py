"""The figures of the analyst's views: accuracy, following a dragged band, and opening ten minutes."""

import time

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.core.control import Control
from engine.core.recording import Setup, Source
from engine.simulation.signal import Specimen, simulate
from engine.workflows.batch import recorded_batch
from gui import tasks
from gui.analyst.window import AnalystWindow
from gui.results.result import Result
from tests.benchmarks.window_driver import Watch, running_window, settle
from tests.gui import mouse
from tests.known_sines import errors

RATE = 51_200


def accuracy():
    sines = np.geomspace(40, 5000, 15)
    for unit in ("g", "m/s²", "mm/s"):
        each = [errors(hz, unit) for hz in sines]
        worst = {view: max(abs(one[view]) for one in each) for view in each[0]}
        print(f"Worst error in {unit}:", ", ".join(f"{view} {error:.2%}" for view, error in worst.items()))


def opened(window, path, repeats):
    np.save(path, np.tile(simulate(Specimen("outer"), 1800, RATE, 10).astype("f4"), repeats))
    source = Source(path, Setup(None, RATE, 1800, "6205", "g"))
    tab = window.tabs["diagnosis"]
    window.show_tab("diagnosis")
    tab.table.set_results([Result.of(*next(recorded_batch([source], None, None, Control())))])
    settle()
    tab.browser.analyse_button.click()

    def shown():
        windows = (each for each in QApplication.topLevelWidgets() if isinstance(each, AnalystWindow))
        return next((each for each in windows if each.isVisible() and each.envelope.series), None)

    watch = Watch(shown)
    print(f"{10 * repeats} s: first spectra after {watch.seconds:.1f} s; {watch.stalls}")
    analyst = shown()
    watch = Watch(lambda: not analyst.session.outdated)
    print(f"  evidence after {watch.seconds:.1f} s more; {watch.stalls}")
    settle()
    return analyst


def dragging(analyst):
    """From the mouse's move until the spectrum of the new band has been painted."""
    plot, envelope, delays = analyst.spectrum, analyst.envelope, []
    analyst.session.set_band((2000, 20_000))
    settle()
    mouse.take_hold(plot, 20_000)
    for hz in np.linspace(24_000, 4000, 40):
        QTest.qSleep(12)
        before, started = envelope.drawn, time.perf_counter()
        QTest.mouseMove(plot.view.viewport(), mouse.pixel(plot, hz))
        Watch(lambda before=before: envelope.drawn is not before and not envelope.outdated)
        envelope.view.viewport().repaint()
        delays.append(1000 * (time.perf_counter() - started))
    QTest.mouseRelease(plot.view.viewport(), mouse.LEFT)
    print(f"  a dragged band is followed in {np.median(delays):.0f} ms (median), {max(delays):.0f} at worst")


def each_view(analyst):
    for at in range(analyst.views.count()):
        analyst.views.setCurrentIndex(at)
        watch = Watch(lambda: not (tasks.busy() or getattr(analyst.views.currentWidget(), "outdated", False)))
        print(f"  {analyst.views.tabText(at)}: {watch.seconds:.1f} s; {watch.stalls}")
    analyst.views.setCurrentWidget(analyst.spectrum)
    analyst.session.set_unit("mm/s")
    watch = Watch(lambda: analyst.spectrum.drawn.unit == "mm/s")
    print(f"  velocity: {watch.seconds:.1f} s; {watch.stalls}; peak memory {max(watch.memory) / 1e9:.1f} GB")


if __name__ == "__main__":
    accuracy()
    with running_window() as (window, scratch):
        short = opened(window, scratch / "ten seconds.npy", 1)
        dragging(short)
        short.close()
        settle()
        each_view(opened(window, scratch / "ten minutes.npy", 60))
