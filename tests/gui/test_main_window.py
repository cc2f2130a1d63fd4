import logging
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication, QTextDocument
from PySide6.QtWidgets import QMenu

from engine.core.errors import InputError
from engine.records.model_file import save_model
from engine.workflows.selftest import run
from engine.workflows.selftest.probe import Probe
from gui import app, errors
from gui.help import guide
from gui.help.verify import VerifyDialog

ROOT = Path(__file__).parents[2]
HEAVY = ("scipy", "sklearn", "numba", "pandas", "antropy", "h5py", "nptdms", "pyuff", "soundfile", "jinja2")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


def menu_item(window, text):
    return next(
        each for each in window.findChildren(QAction) if each.text().replace("&", "").startswith(text)
    )


def run_python(script, **environment):
    command = [sys.executable, "-c", script]
    return subprocess.run(
        command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True, timeout=120
    )


def test_the_window_is_built_without_the_heavy_libraries():
    script = f"""
import sys
from gui import app
app.application()
window = app.MainWindow()
print([name for name in {HEAVY} if name in sys.modules])
"""
    assert run_python(script).stdout == "[]\n"


def test_closing_during_the_start_ends_the_program_cleanly(home):
    script = """
from PySide6.QtCore import QTimer
from gui import app
QTimer.singleShot(300, app.application().closeAllWindows)
raise SystemExit(app.run([]))
"""
    assert run_python(script).returncode == 0
    assert "Traceback" not in (home / "bearinglab.log").read_text()


@linux_only
def test_with_no_display_it_points_to_the_demo(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(InputError, match="bearinglab demo"):
        app.run([])


@linux_only
def test_a_display_that_cannot_be_opened_is_explained():
    ended = run_python("from gui import app; app.run([])", QT_QPA_PLATFORM="xcb", DISPLAY="")
    assert ended.returncode == 1 and "bearinglab demo" in ended.stderr


def test_files_go_to_their_tabs_and_into_the_recent_menu(window, rig, model, tmp_path, idle):
    save_model(model, tmp_path / "R&D.blmodel")
    window.open_paths([rig.fresh[1].source.path, rig.manifest, tmp_path / "R&D.blmodel"])
    idle()
    assert len(window.workspace.entries) == len(rig.training)
    assert window.pages.currentWidget() is window.tabs["diagnosis"]
    assert window.tabs["diagnosis"].browser.detail.diagnosis.opinion.label == rig.fresh[1].label
    recent = next(menu for menu in window.findChildren(QMenu) if "recent" in menu.title())
    recent.aboutToShow.emit()
    assert sorted(each.text().split()[0] for each in recent.actions()) == ["R&&D.blmodel", rig.manifest.name]


def test_it_fits_a_small_screen_and_no_shortcut_is_used_twice(window):
    assert window.minimumSizeHint().width() <= 1280 and window.minimumSizeHint().height() <= 680
    keys = [key.toString() for each in window.findChildren(QAction) for key in each.shortcuts()]
    assert len(keys) == len(set(keys)) > 15


def test_the_layout_is_remembered(open_window, qtbot):
    first = open_window()
    menu_item(first, "History").trigger()
    first.close()
    second = open_window()
    assert second.pages.currentWidget() is second.tabs["history"]


def test_an_error_on_any_thread_is_logged_shown_and_copied(window, qtbot, click, monkeypatch):
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    errors.start_log()
    dialog = errors.ErrorDialog(window)
    thread = threading.Thread(target=dialog.report, args=(KeyError, KeyError("<b>轴"), None))
    thread.start()
    thread.join()
    qtbot.waitUntil(dialog.isVisible)
    click(dialog.copy_button)
    logging.getLogger().handlers[0].close()
    logging.captureWarnings(False)
    assert "KeyError: '<b>轴'" in QGuiApplication.clipboard().text()
    assert "KeyError: '<b>轴'" in errors.log_path().read_text(encoding="utf-8")
    QGuiApplication.clipboard().clear()


def test_the_guide_opens_at_the_current_tab_and_follows_links(window, qtbot):
    window.show_tab("trend")
    menu_item(window, "Guide").trigger()
    manual = window.findChild(guide.GuideWindow)
    page = manual.page
    assert page.toPlainText().startswith("Run an endurance test")
    assert set(guide.TOPIC_OF_TAB) == set(window.tabs)
    assert page.loadResource(QTextDocument.ResourceType.ImageResource.value, "pictures/trend.png").width()

    page.find("command")
    link = page.textCursor()
    link.setPosition(link.position() - 3)
    qtbot.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=page.cursorRect(link).center())
    assert page.toPlainText().startswith("Command line") and page.verticalScrollBar().value() > 0
    assert manual.topics.currentRow() == -1


def test_verify_installation_shows_a_failed_check_and_exports_it(
    window, monkeypatch, idle, export_to, tmp_path
):
    monkeypatch.setattr(run, "engine_probes", lambda *_: [Probe("Broken kernel", lambda control: 1 / 0)])
    menu_item(window, "Verify installation").trigger()
    idle()
    dialog = window.findChild(VerifyDialog)
    assert dialog.message.text().startswith("1 of")
    assert "Broken kernel" in dialog.record.toPlainText()
    export_to(tmp_path / "record.html", dialog.export_button)
    assert "ZeroDivisionError" in (tmp_path / "record.html").read_text(encoding="utf-8")
