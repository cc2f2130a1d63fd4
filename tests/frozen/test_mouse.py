"""The whole job in the built program's window on Windows, by mouse.

BEARINGLAB_SCREENSHOTS names a folder for a picture of each step.
"""

import os
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest

from engine.core.control import Control
from engine.core.recording import Setup
from engine.records import history
from engine.records.manifest import write_manifest
from engine.records.model_file import read_card
from engine.records.session import load_session, unsaved_model_path
from engine.records.trend import Choices, save_choices
from engine.workflows.simulate import write_simulated_rig
from tests.endurance import failing_run
from tests.frozen.desktop import wait_for
from tests.reports.samples import pdf_pages

if sys.platform != "win32":
    pytest.skip("drives the window through Windows' UI Automation", allow_module_level=True)

from tests.frozen.windows_desktop import COMBO_BOX, LIST_ITEM, MENU_ITEM, PATIENCE_S, TAB, WindowsDesktop


@pytest.fixture
def program():
    """Started as from the Start menu, with no console."""
    path = Path(os.environ["BEARINGLAB_PROGRAM"]).absolute().with_name("BearingLab.exe")
    ours = ("QT_", "PYTHON")
    settings = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    settings["PATH"] = str(Path(os.environ["SYSTEMROOT"], "system32"))
    with subprocess.Popen([path], env=settings) as process:
        yield process
        process.kill()


@pytest.fixture
def desktop(program):
    return WindowsDesktop(program.pid)


@pytest.fixture
def look(desktop, tmp_path):
    """`look(name)` takes a picture, and notes any window that does not fit the screen."""
    folder, numbers, too_large = Path(os.environ.get("BEARINGLAB_SCREENSHOTS", tmp_path)), count(1), []

    def take(name):
        time.sleep(2)  # for the plots to be drawn
        desktop.screenshot(folder / f"{next(numbers):02} {name}.png")
        too_large.extend((name, title) for title in desktop.overflowing())

    yield take
    desktop.screenshot(folder / "last.png")
    assert not too_large


def diagnoses(least):
    def enough():
        found = history.search(history.Search(), 100)
        return found if len(found) >= least else None

    return wait_for(enough, "diagnosis", PATIENCE_S)


def export(desktop, path):
    desktop.click("Export report…")
    dialog = desktop.window("^Export report")
    time.sleep(2)  # the button is disabled until the dialog has read the record
    desktop.click("Export…")
    desktop.choose_path("^Save the report", path)
    desktop.wait_until_closed(dialog)
    return " ".join(pdf_pages(path))


def test_from_recordings_to_reports_by_mouse(program, desktop, look, home, tmp_path):
    folder = tmp_path / "O'Brien's Prüfstand 轴承"
    rig = write_simulated_rig(folder, Control())
    write_manifest(rig.fresh, folder / "new.csv")
    save_choices(run := failing_run(folder / "run"), Choices(Setup(None, 12_000, 1800, "6205", "g")))

    desktop.control("Open dataset…")
    look("start")
    desktop.click("Open dataset…")
    desktop.choose_path("^Open dataset", rig.manifest)
    wait_for(lambda: load_session(1).entries, "dataset", PATIENCE_S)
    desktop.control("Go to Tuning")
    look("dataset")

    desktop.click("Go to Tuning")
    desktop.click("Start")
    wait_for(unsaved_model_path(1).exists, "model", PATIENCE_S)
    desktop.click("Save model…")
    desktop.choose_path("^Save model", model := folder / "模型.blmodel")
    wait_for(model.exists, "saved model")
    assert read_card(model).scores[0].accuracy > 0.9
    look("tuning")

    desktop.click(".*Diagnosis", TAB)
    desktop.click("Choose files…")
    desktop.choose_path("^Diagnose recordings", folder / "new.csv")
    found = {each.path: each.findings.label for each in diagnoses(len(rig.fresh))}
    assert found == {entry.source.path: entry.label for entry in rig.fresh}
    look("diagnosis")
    assert read_card(model).identity in export(desktop, folder / "报告.pdf")

    desktop.click("Analyse.*")
    analyst = desktop.window("^Analyse")
    time.sleep(3)
    look("analysis")
    desktop.close(analyst)

    desktop.click("Trend", TAB)
    desktop.click("Choose folder…")
    desktop.choose_path("endurance run|Select Folder", run)
    desktop.control("Options…")
    time.sleep(5)
    look("trend")
    assert "outer race" in export(desktop, folder / "run.pdf").lower()

    desktop.click("Record.*", TAB)
    desktop.click("(Device)?", COMBO_BOX)
    desktop.click("Simulated rig: outer.*", LIST_ITEM)
    desktop.click(r"Record \(F9\)")
    assert diagnoses(len(rig.fresh) + 1)[0].findings.location == "outer"
    look("record")

    desktop.click("History", TAB)
    look("history")
    desktop.click("Help", MENU_ITEM)
    desktop.click("Guide.*", MENU_ITEM)
    guide = desktop.window("manual$")
    look("guide")
    desktop.close(guide)
    desktop.close(desktop.window("BearingLab$"))
    assert program.wait(60) == 0
    assert (home / "bearinglab.log").read_text("utf-8") == ""
