"""Takes the manual's pictures, and the README's, by driving the real window.

    python -m installer.screenshots en            # or another language; from the simulated rig
    python -m installer.screenshots CWRU_FOLDER   # docs/images/window.png, from all.csv and ten-classes.csv

Without a display, put `xvfb-run -a -s "-screen 0 1920x1200x24"` in front.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from engine.core.control import Control
from engine.core.language.choice import Locale, languages, set_locale
from engine.core.recording import Setup
from engine.presentation.manual import DOCS, manual_folder
from engine.records.manifest import read_manifest
from engine.records.model_file import save_model
from engine.records.trend import Choices, save_choices
from engine.simulation.signal import Specimen, simulate
from engine.workflows.simulate import write_simulated_rig
from gui import app, tasks, theme
from gui.analyst.window import AnalystWindow
from gui.importing.dialog import ImportDialog
from gui.main_window import MainWindow
from gui.tabs.record.recorder import RecorderPage

README_PICTURE = DOCS / "images" / "window.png"


def settle() -> None:
    quiet = 0
    while quiet < 5:
        loop = QEventLoop()
        QTimer.singleShot(100, loop.quit)
        loop.exec()
        quiet = 0 if tasks.busy() else quiet + 1


def take(widget: QWidget, path: Path) -> None:
    settle()
    path.parent.mkdir(parents=True, exist_ok=True)
    widget.grab().save(str(path), quality=0)  # in a PNG, the tightest compression
    print(f"{path}: {path.stat().st_size // 1000} kB")


def tune(window: MainWindow, manifest: Path, model_path: Path) -> None:
    tab: Any = window.tabs["tuning"]
    window.open_paths([manifest])
    settle()
    window.show_tab("tuning")
    tab.start_button.click()
    settle()
    assert window.workspace.model, tab.message.text()
    save_model(window.workspace.model, model_path)
    window.workspace.use_model(window.workspace.model, model_path)


def diagnose(window: MainWindow, items: list[Any], wanted: Callable[[Any], bool]) -> Any:
    """Leaves the first `wanted` record selected."""
    tab: Any = window.tabs["diagnosis"]
    window.workspace.diagnosis_requested.emit(items)
    settle()
    tab.table.selectRow([wanted(each.record) for each in tab.table.shown].index(True))
    settle()
    return tab


def simulated_run(folder: Path) -> Path:
    """An outer race that begins to spall two thirds of the way through."""
    folder.mkdir()
    for number in range(36):
        specimen = Specimen("outer", 0.3 * (number - 22)) if number > 22 else Specimen("healthy")
        recorded = datetime(2026, 3, 2, 8) + timedelta(hours=2 * number)
        np.save(
            folder / f"simulated {recorded:%Y-%m-%d %H.%M.%S}.npy", simulate(specimen, seconds=2, seed=number)
        )
    save_choices(folder, Choices(Setup(None, 12_000, 1800, "6205", "g")))
    return folder


def record(window: MainWindow, folder: Path) -> None:
    window.show_tab("record")
    (page,) = window.findChildren(RecorderPage)
    page.folder = folder
    page.seconds.setValue(2)
    settle()
    page.form.device_box.setCurrentIndex(page.form.device_box.count() - 2)  # the simulated outer race
    page.record_button.click()
    settle()
    page.folder_label.setText(folder.name)


def manual_pictures(window: MainWindow, scratch: Path) -> None:
    folder = manual_folder() / "pictures"
    window.resize(1180, 700)
    rig = write_simulated_rig(scratch, Control())
    tune(window, rig.manifest, scratch / "Simulated rig.blmodel")
    take(window, folder / "tuning.png")
    tab = diagnose(window, list(rig.fresh), lambda record: record.findings.location == "inner")
    take(window, folder / "diagnosis.png")
    take(tab.browser.detail.envelope, folder / "envelope.png")
    tab.browser.analyse_button.click()
    settle()
    (analyst,) = window.findChildren(AnalystWindow)
    analyst.resize(1280, 720)
    analyst.views.setCurrentWidget(analyst.coherence)
    take(analyst, folder / "analysis.png")
    analyst.close()
    run = simulated_run(scratch / "simulated run")
    trend: Any = window.tabs["trend"]
    trend.open_folder(run)
    settle()
    trend.folder_label.setText(run.name)  # not this computer's scratch folder
    for name in ("trend", "history", "dataset"):
        window.show_tab(name)
        take(window, folder / f"{name}.png")
    dialog = ImportDialog(sorted(run.glob("*.npy"))[-6:], None, window)
    dialog.resize(1000, 600)
    dialog.show()
    settle()
    dialog.form.rate.setText("12 kHz")
    take(dialog, folder / "import.png")
    dialog.reject()
    record(window, scratch / "recordings")
    take(window, folder / "record.png")


def readme_picture(window: MainWindow, scratch: Path, cwru: Path) -> None:
    """Recordings at loads that the model was not trained on."""
    window.resize(1400, 820)
    tune(window, cwru / "ten-classes.csv", scratch / "CWRU ten classes.blmodel")
    trained = {entry.source.path for entry in window.workspace.entries}
    others = [entry for entry in read_manifest(cwru / "all.csv") if entry.source.path not in trained]
    diagnose(
        window,
        others[::3],
        lambda record: record.findings.location == "inner" and record.findings.label is not None,
    )
    take(window, README_PICTURE)


def main(asked: str) -> None:
    if asked in languages():
        set_locale(Locale(asked))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["BEARINGLAB_HOME"] = scratch
        app.application()
        theme.choose("light")
        window = MainWindow()
        app.start(window, [])
        if asked in languages():
            manual_pictures(window, Path(scratch))
        else:
            readme_picture(window, Path(scratch), Path(asked).absolute())
        window.close()
        tasks.stop_all()


if __name__ == "__main__":
    main(sys.argv[1])
