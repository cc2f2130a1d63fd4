import os
import time

import numpy as np
import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QSystemTrayIcon

from engine.records.trend import Choices, save_choices
from gui import main_window
from gui.preferences import preferences
from gui.tabs.trend import tab as trend_tab
from gui.tasks import Task
from tests.endurance import SETUP, failing_run, snapshot, write_run

MARKUP = "&lt;one" if os.name == "nt" else "<b>one"  # Windows allows no "<" in a name
WAIT = {"timeout": 90_000}


@pytest.fixture
def notified(monkeypatch):
    said = []
    monkeypatch.setattr(QSystemTrayIcon, "showMessage", lambda tray, *words: said.append(words[:2]))
    return said


def sound(folder):
    return write_run(folder, map(snapshot, range(3)))


def watch(window, *folders):
    for folder in folders:
        save_choices(folder, Choices(SETUP))
        window.tabs["trend"].open_folder(folder, watching=True)
    return window.tabs["trend"]


def listed(tab):
    return [tab.run_list.item(at).text() for at in range(tab.run_list.count())]


def crash(window):
    for task in window.findChildren(Task):
        task.cancel()
    window.recovery.release()


def test_an_alarm_shows_on_every_tab_until_it_is_acknowledged(open_window, qtbot, click, tmp_path, notified):
    window = open_window()
    tab = watch(window, failing_run(tmp_path / MARKUP), two := sound(tmp_path / "two"))
    qtbot.waitUntil(lambda: "14 files" in listed(tab)[0] and "3 files" in listed(tab)[1], **WAIT)
    assert "Alarm: outer race" in listed(tab)[0] and tab.follower.folder == two
    assert notified == [(MARKUP, "Alarm: outer race")]
    crash(window)

    window = open_window()
    tab, bar = window.tabs["trend"], window.alarm_bar
    qtbot.waitUntil(bar.isVisible, **WAIT)
    assert len(tab.runs.watched) == 2
    for name in window.tabs:
        window.show_tab(name)
        assert bar.isVisible() and bar.headline.text() == f"{MARKUP}  ·  Alarm: outer race"
    tab.run_list.setCurrentRow(1)
    click(bar.show_button)
    assert tab.view.isVisible() and tab.view.card.tone == "danger"
    click(bar.acknowledge_button)
    qtbot.mouseDClick(bar.acknowledge_button, Qt.MouseButton.LeftButton)  # the rest of a double click
    assert (
        bar.isVisible() and bar.headline.text() == f"{MARKUP}  ·  Rig stopped"
    )  # which the alarm must not hide
    click(bar.acknowledge_button)
    assert not bar.isVisible()
    crash(window)

    window = open_window()
    qtbot.waitUntil(window.alarm_bar.isVisible, **WAIT)
    assert "Alarm" not in window.alarm_bar.headline.text()


def test_one_benchs_trouble_neither_stops_nor_hides_the_others(window, qtbot, click, tmp_path, notified):
    silent = write_run(tmp_path / "silent", map(snapshot, range(3)))
    for number in range(1, 4):
        os.utime(silent / f"run{number}.npy", (written := time.time() - 9000 + 60 * number, written))
    tab = watch(window, gone := tmp_path / "gone", silent, failing_run(tmp_path / "failing"))
    qtbot.waitUntil(lambda: len({name for name, _ in notified}) == 3, **WAIT)
    bar = window.alarm_bar
    assert (bar.headline.text(), bar.others.text()) == ("failing  ·  Alarm: outer race", "Also: gone, silent")
    assert "Not being watched" in listed(tab)[0] and "gone silent" in listed(tab)[1]
    window.show_tab("trend")
    assert not tab.message.text()
    qtbot.mouseClick(tab.run_list.viewport(), Qt.MouseButton.LeftButton, pos=QRect(0, 0, 40, 20).center())
    assert "no such folder" in tab.message.text() and not tab.view.isVisible()
    sound(gone)
    np.save(silent / "run4.npy", snapshot(4))
    tab.follower.retry.start(0)
    qtbot.waitUntil(lambda: tab.view.isVisible() and not bar.others.text(), **WAIT)
    assert not tab.message.text()


def test_nothing_ends_a_watch_unasked(window, qtbot, click, tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / name).mkdir()
    tab, asked = watch(window, sound(tmp_path / "a" / "data"), sound(tmp_path / "b" / "data")), []
    save_choices(old := sound(tmp_path / "old"), Choices(SETUP))
    window.show_tab("trend")
    tab.open_folder(old)
    assert [each.watching for each in tab.runs.all] == [True, True, False]
    for module in (main_window, trend_tab):
        monkeypatch.setattr(module, "confirm", lambda _, text, verb: asked.append(text) or len(asked) > 2)
    assert not window.close() and f"a{os.sep}data, b{os.sep}data" in asked[0]
    for left in (2, 2, 1):  # the old run goes unasked; then one refusal, and one consent
        click(tab.close_button)
        assert len(tab.runs.all) == left
    assert len([key for key in preferences().allKeys() if key.startswith("trend/watched")]) == 1


def test_a_second_window_leaves_the_watch_to_the_first_and_takes_over(open_window, qtbot, tmp_path):
    save_choices(folder := sound(tmp_path / "bench"), Choices(SETUP))
    for key, value in (("trend/folder", str(folder)), ("trend/watching", "yes")):  # from an earlier release
        preferences().setValue(key, value)
    first = open_window()
    qtbot.waitUntil(lambda: "3 files" in "".join(listed(first.tabs["trend"])), **WAIT)
    second = open_window()
    tab = second.tabs["trend"]
    qtbot.waitUntil(lambda: "another window" in "".join(listed(tab)), **WAIT)
    assert not second.alarm_bar.isVisible()
    crash(first)
    tab.follower.retry.start(0)
    qtbot.waitUntil(lambda: "Watching, 3 files" in listed(tab)[0], **WAIT)


def test_closing_a_run_in_a_second_window_does_not_end_the_watch_of_the_first(open_window, qtbot, tmp_path):
    tab = watch(open_window(), gone := tmp_path / "gone")
    qtbot.waitUntil(lambda: "Trying again" in listed(tab)[0], **WAIT)
    second = open_window().tabs["trend"].runs
    qtbot.waitUntil(lambda: bool(second.all))
    second.close(second.current)
    sound(gone)
    tab.follower.retry.start(0)
    qtbot.waitUntil(lambda: "Watching, 3 files" in listed(tab)[0], **WAIT)
    assert any(key.startswith("trend/watched") for key in preferences().allKeys())


def test_why_is_never_cut_off(window, qtbot, tmp_path):
    window.resize(1000, 700)
    window.show_tab("trend")
    tab = watch(window, failing_run(tmp_path / "run"))
    qtbot.waitUntil(lambda: "14 files" in listed(tab)[0], **WAIT)
    table = tab.view.table
    qtbot.waitUntil(lambda: not tab.view.drawing.isActive())
    table.setColumnWidth(1, table.columnWidth(1) + table.columnWidth(4) - 150)
    cell = table.visualRect(last := table.model().index(13, 4))
    needed = table.fontMetrics().boundingRect(cell, Qt.TextFlag.TextWordWrap, last.data())
    assert 2 * table.fontMetrics().height() <= needed.height() <= cell.height()
