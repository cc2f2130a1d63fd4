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
from PySide6.QtWidgets import QDialog, QWidget
from threadpoolctl import threadpool_limits

from engine.core.control import Control
from engine.core.language.choice import Locale, language, languages, set_locale
from engine.core.recording import BenchProfile, Entry, Setup, Source
from engine.presentation.manual import DOCS, manual_folder
from engine.records import history
from engine.records.lab import filing
from engine.records.lab.items import Job, Note, Specimen
from engine.records.manifest import read_manifest
from engine.records.model_file import save_model
from engine.records.profiles import save_profile
from engine.records.trend import Choices, save_choices
from engine.simulation import signal
from engine.workflows.simulate import write_simulated_rig
from gui import app, tasks, theme
from gui.analyst.window import AnalystWindow
from gui.importing.dialog import ImportDialog
from gui.lab.transfer import PackDialog
from gui.library.dialog import LibraryDialog
from gui.main_window import MainWindow
from gui.tabs.record.recorder import RecorderPage
from gui.tabs.trend.options import OptionsDialog

README_PICTURE = DOCS / "images" / "window.png"
RUN_SETUP = Setup(None, 12_000, 1800, "6205", "g")
SPALL_SETUP = Setup(None, 48_000, 900, "6205", "g")
NOTES = {
    "en": "Simulated bearing, measured when new and after the test.",
    "zh": "仿真轴承，全新时和试验后各测一次。",
}


def settle(busy: Callable[[], bool] = tasks.busy) -> None:
    quiet = 0
    while quiet < 5:
        loop = QEventLoop()
        QTimer.singleShot(100, loop.quit)
        loop.exec()
        quiet = 0 if busy() else quiet + 1


def take(widget: QWidget, name: str | Path, busy: Callable[[], bool] = tasks.busy) -> None:
    """Save a picture of the widget at a path, or under a name among the manual's pictures."""
    settle(busy)
    path = name if isinstance(name, Path) else manual_folder() / "pictures" / f"{name}.png"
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


def take_dialog(window: MainWindow, kind: type[QDialog], name: str, height: int = 0) -> None:
    """Save a picture of the dialog that was just opened, and close it."""
    settle()
    (dialog,) = window.findChildren(kind)
    dialog.resize(dialog.width(), height or dialog.height())
    take(dialog, name)
    dialog.reject()


def take_analyst(window: MainWindow, view: str, name: str) -> None:
    """Save a picture of the analyst's window on the selected diagnosis, with this view in front."""
    tab: Any = window.tabs["diagnosis"]
    tab.browser.analyse_button.click()
    settle()
    (analyst,) = window.findChildren(AnalystWindow)
    analyst.resize(1280, 720)
    analyst.views.setCurrentWidget(getattr(analyst, view))
    take(analyst, name)
    analyst.close()


def simulated_run(folder: Path, files: int, sound_files: int) -> Path:
    """Write a run of an outer race that begins to spall after `sound_files`. Its last file is new."""
    folder.mkdir()
    now = datetime.now().replace(second=0, microsecond=0)
    for number in range(files):
        damage = 0.3 * (number + 1 - sound_files)
        specimen = signal.Specimen("outer", damage) if damage > 0 else signal.Specimen("healthy")
        recorded = now - timedelta(hours=2 * (files - 1 - number))
        samples = signal.simulate(specimen, seconds=2, seed=number)
        np.save(folder / f"simulated {recorded:%Y-%m-%d %H.%M.%S}.npy", samples)
    save_choices(folder, Choices(RUN_SETUP))
    return folder


def simulated_spall(folder: Path) -> list[Entry]:
    """Write two recordings of one bearing: when it was new, and with a spall of 2.5 mm."""
    states = {"new": signal.Specimen("healthy"), "spall": signal.Specimen("outer", 4, spall_mm=2.5)}
    for name, specimen in states.items():
        np.save(folder / f"simulated-{name}.npy", signal.simulate(specimen, 900, 48_000))
    return [Entry(Source(folder / f"simulated-{name}.npy", SPALL_SETUP)) for name in states]


def model_pictures(window: MainWindow, scratch: Path) -> None:
    rig = write_simulated_rig(scratch, Control())
    tune(window, rig.manifest, scratch / "Simulated rig.blmodel")
    take(window, "tuning")
    window.show_tab("dataset")
    take(window, "dataset")
    tab = diagnose(window, list(rig.fresh), lambda record: record.findings.location == "inner")
    take(window, "diagnosis")
    take(tab.browser.detail.envelope, "envelope")
    take_analyst(window, "coherence", "analysis")


def spall_pictures(window: MainWindow, scratch: Path) -> None:
    tab = diagnose(window, simulated_spall(scratch), lambda record: record.findings.location == "outer")
    tab.browser.detail.pages.setCurrentIndex(2)  # Defect
    take(window, "defect")
    take_analyst(window, "defect", "marks")


def history_pictures(window: MainWindow) -> None:
    """File the two newest diagnoses, which are those of the spall, and show the record."""
    ids = [record.id for record in history.search(history.Search(), 2) if record.id]
    specimen = filing.file_under(Job(name="SIM-01"), Specimen(serial="SIM-0042", bearing="6205"), ids)
    filing.add_note(Note(owner=specimen, text=NOTES.get(language(), NOTES["en"])), [])
    tab: Any = window.tabs["history"]
    window.show_tab("history")
    take(window, "history")
    tab.specimens.choose(specimen)
    tab.page_bar.setCurrentIndex(1)  # Jobs and specimens
    settle()
    tab.specimens.view.browser.table.selectRow(1)  # the spall, below the note
    take(window, "timeline")
    tab.transfers[0].trigger()
    take_dialog(window, PackDialog, "backup")


def run_pictures(window: MainWindow, scratch: Path) -> None:
    damaged = simulated_run(scratch / "Simulated A", 36, 23)
    dialog = ImportDialog(sorted(damaged.glob("*.npy"))[-6:], None, window)
    dialog.resize(1000, 600)
    dialog.show()
    settle()
    dialog.form.rate.setText("12 kHz")
    take(dialog, "import")
    dialog.reject()

    tab: Any = window.tabs["trend"]
    # Only the folder's name is shown, since the rest of its path is this computer's.
    tab.runs.changed.connect(lambda: tab.runs.current and tab.folder_label.setText(tab.follower.folder.name))
    window.workspace.run_requested.emit(damaged)
    take(window, "trend")
    tab.options_button.click()
    (options,) = window.findChildren(OptionsDialog)
    options.stop_rms.setText("0.5")
    options.stop_length.setText("3")
    take_dialog(window, OptionsDialog, "options")

    for folder in (damaged, *(simulated_run(scratch / f"Simulated {name}", 16, 16) for name in "BC")):
        window.workspace.trend_requested.emit(folder)
    tab.runs.select(tab.runs.all[0])
    # A watch never ends, so wait only until each has caught up with its files.
    runs = list(tab.runs.all)
    take(window, "watching", lambda: not all(r.trend and r.trend.channels and not r.backlog for r in runs))
    for run in runs:  # or closing the window would ask first
        tab.runs.close(run)


def bench_pictures(window: MainWindow, scratch: Path) -> None:
    window.show_tab("record")
    (page,) = window.findChildren(RecorderPage)
    page.folder = scratch / "recordings"
    page.seconds.setValue(2)
    settle()
    page.form.device_box.setCurrentIndex(page.form.device_box.count() - 2)  # the simulated outer race
    page.record_button.click()
    settle()
    page.folder_label.setText(page.folder.name)  # not this computer's scratch folder
    take(window, "record")
    save_profile(BenchProfile("Simulated A", RUN_SETUP))
    save_profile(BenchProfile("Simulated B", Setup("1", 25_600, 1500, "6308", "m/s2")))
    save_profile(BenchProfile("Simulated C", SPALL_SETUP))
    window.bench_choice.manage_button.click()
    take_dialog(window, LibraryDialog, "benches", height=320)


def manual_pictures(window: MainWindow, scratch: Path) -> None:
    window.resize(1280, 720)
    model_pictures(window, scratch)
    trained = window.workspace.model, window.workspace.model_path
    window.workspace.use_model(None)  # it knows neither the spall's speed nor its sample rate
    spall_pictures(window, scratch)
    history_pictures(window)
    bench_pictures(window, scratch)
    run_pictures(window, scratch)
    window.workspace.use_model(*trained)  # or closing the window would ask about it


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
    threadpool_limits(1, "blas")  # as in the program, where its threads would only fight ours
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
