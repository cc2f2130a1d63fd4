import sys

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from scipy.io import savemat

from engine.core.recording import BenchProfile
from engine.endurance.life.table import read_lives
from engine.endurance.settings import TrendSettings
from engine.records import history
from engine.records.catalogue import find_bearing
from engine.records.trend import Choices, load_choices, save_choices
from engine.simulation.signal import Specimen, simulate
from gui.importing.dialog import ImportDialog
from gui.tabs.trend import follower
from gui.tabs.trend import tab as tab_module
from gui.tabs.trend.options import OptionsDialog
from gui.tabs.trend.tab import TrendTab
from gui.tasks import Task
from gui.widgets.bearing_box import BearingBox
from gui.widgets.bearing_dialog import BearingDialog
from tests.endurance import SETUP, failing_run, snapshot, write_run
from tests.gui.squeezed import squeezed

WAIT = {"timeout": 60_000}


@pytest.fixture
def open_tab(qtbot, workspace):
    def made():
        tab = TrendTab(workspace)
        qtbot.addWidget(tab)
        tab.resize(1366, 650)
        tab.show()
        return tab

    return made


def drawn(qtbot, view):
    qtbot.waitUntil(lambda: view.isVisible() and not view.drawing.isActive(), **WAIT)


def retype(qtbot, field, text):
    field.selectAll()
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key.Key_Return)


def pick(qtbot, box, text):
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    qtbot.keyClick(box.view(), Qt.Key.Key_Return)


def test_from_a_folder_to_the_onset_and_its_recording(qtbot, open_tab, workspace, tmp_path, drop, click):
    tab = open_tab()
    drop(tab, failing_run(tmp_path / "run"))
    qtbot.waitUntil(lambda: bool(tab.findChild(ImportDialog)), **WAIT)
    dialog = tab.findChild(ImportDialog)
    qtbot.waitUntil(dialog.form.rate.isEnabled, **WAIT)
    qtbot.keyClicks(dialog.form.rate, "12000")
    qtbot.keyClicks(dialog.form.rpm, "1730")
    pick(qtbot, dialog.form.bearing, "6205")
    qtbot.waitUntil(dialog.ok_button.isEnabled, **WAIT)
    click(dialog.ok_button)
    view = tab.view
    drawn(qtbot, view)
    assert view.card.headline.text() == "Alarm: outer race"
    plot = view.plots[1]
    assert plot.quantity == "outer"
    assert [mark.at for mark in plot.marks if str(mark.label) == "Onset"] == [11]
    view.pages.setCurrentIndex(1)
    qtbot.waitUntil(lambda: bool(view.waterfall.channel), **WAIT)
    assert view.waterfall.image.image.shape == (14, 513) and view.waterfall.height() > 400
    view.pages.setCurrentIndex(0)

    drawn(qtbot, view)
    point = plot.view.mapFromScene(plot.item.vb.mapViewToScene(QPointF(12, plot.series[0].y[11])))
    with qtbot.waitSignal(workspace.diagnosis_requested, **WAIT) as asked:
        qtbot.mouseClick(plot.view.viewport(), Qt.MouseButton.LeftButton, pos=point)
    source = asked.args[0][0]
    assert (source.path.name, source.setup.sample_rate_hz, source.setup.bearing) == (
        "run12.npy",
        12_000,
        "6205",
    )

    retype(qtbot, view.last, "5")
    qtbot.waitUntil(lambda: view.channel.baseline == (1, 5))
    drawn(qtbot, view)
    retype(qtbot, view.plots[0].alarm, "0.001")
    assert "no higher than the alarm" in tab.message.text()
    retype(qtbot, view.plots[0].warning, "0,0005")
    qtbot.waitUntil(lambda: view.channel.onset.number == 1)

    again = open_tab()
    click(again.reopen_button)
    drawn(qtbot, again.view)
    assert again.view.settings == view.settings
    click(again.view.plots[0].learn_button)
    qtbot.waitUntil(lambda: again.view.channel.onset.number == 11)


def test_watching_takes_new_files_and_goes_on_after_a_restart(qtbot, open_tab, tmp_path):
    folder = write_run(tmp_path / "bench", [snapshot(0), snapshot(1)])
    save_choices(folder, Choices(SETUP))
    tab = open_tab()
    tab.open_folder(folder)
    qtbot.waitUntil(tab.view.isVisible, **WAIT)
    qtbot.keyClick(tab.watch_box, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: all(row.point.verdict for row in tab.view.channel.rows), **WAIT)
    assert tab.unfinished_work()
    for task in tab.findChildren(Task):  # as the main window does when it closes
        task.cancel()

    np.save(folder / "run3.npy", snapshot(2, 2))
    again = open_tab()
    qtbot.waitUntil(lambda: bool(again.view.channel) and len(again.view.channel.rows) == 3, **WAIT)
    assert again.view.channel.rows[-1].point.verdict == "fault"
    assert len(history.search(history.Search(), 10)) == 3


def opened(qtbot, tab, folder, **settings):
    save_choices(folder, Choices(SETUP, TrendSettings(**settings)))
    tab.open_folder(folder)
    qtbot.waitUntil(lambda: bool(tab.view.trend), **WAIT)
    return tab


def test_while_watching_only_the_watcher_judges(qtbot, open_tab, tmp_path, click, monkeypatch):
    tab = opened(qtbot, open_tab(), failing_run(tmp_path / "run"))
    monkeypatch.delattr(follower, "trend_of")
    qtbot.keyClick(tab.watch_box, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: all(row.point.verdict for row in tab.view.channel.rows), **WAIT)
    click(tab.view.acknowledge_button)
    qtbot.waitUntil(tab.view.acknowledge_button.isHidden, **WAIT)
    assert load_choices(tab.follower.folder).settings.acknowledged == (14,)
    assert tab.view.card.headline.text() == "Alarm: outer race"


def test_channels_are_named_and_overlaid_against_hours(qtbot, open_tab, tmp_path, click):
    pairs = [np.column_stack([snapshot(seed), snapshot(50 + seed, 4 * (seed > 8))]) for seed in range(11)]
    tab = opened(qtbot, open_tab(), write_run(tmp_path / "run", pairs))
    click(tab.options_button)
    dialog, plot = tab.findChild(OptionsDialog), tab.view.plots[0]
    first, second = dialog.names
    qtbot.keyClicks(dialog.names[second], "<b>Drive end")
    qtbot.keyClicks(dialog.interval, "1800")
    qtbot.keyClicks(dialog.stop_rms, "0,5")
    qtbot.keyClicks(dialog.command, "no-such-program")
    click(dialog.save_button)
    assert "not a program" in dialog.message.text()
    dialog.command.clear()
    click(dialog.save_button)
    qtbot.waitUntil(lambda: tab.view.channel_box.currentText() == "<b>Drive end", **WAIT)
    qtbot.keyClick(tab.view.overlay_box, Qt.Key.Key_Space)
    drawn(qtbot, tab.view)
    assert [series.name for series in plot.series] == ["<b>Drive end", first]
    scores = tab.view.plots[1]
    assert scores.quantity == "outer" and scores.series[0].colour != scores.series[1].colour
    assert not squeezed(tab.view.pages.cornerWidget())
    assert {str(mark.label): mark.at for mark in plot.marks}.items() >= {"Onset": 4.5, "Stop": 0.5}.items()
    pick(qtbot, tab.view.axis_box, "File number")
    drawn(qtbot, tab.view)
    assert plot.series[0].x[-1] == 11


def test_it_asks_how_the_dates_are_written(qtbot, open_tab, tmp_path, click):
    for seed, name in enumerate(("12-01-2024_10-00", "01-02-2024_10-00")):
        np.save(tmp_path / f"{name}.npy", snapshot(seed))
    tab = opened(qtbot, open_tab(), tmp_path)
    assert not tab.view.isVisible() and not tab.page.date_buttons["year-first"].isVisible()
    click(tab.page.date_buttons["day-first"])
    qtbot.waitUntil(tab.view.isVisible, **WAIT)
    assert [row.time.month for row in tab.view.channel.rows] == [1, 2]


def test_a_life_test_from_a_run_a_table_and_typing(qtbot, open_tab, tmp_path, click, choose, export_to):
    tab = opened(qtbot, open_tab(), failing_run(tmp_path / "run"), interval_s=36_000)
    click(tab.life_button)
    life, table = tab.life, tab.life.table
    click(life.run_button)
    qtbot.waitUntil(lambda: "two or more failures" in life.message.text(), **WAIT)
    (tmp_path / "more.csv").write_text("Life (h);Failed\n250,5;yes\n400;no\n")
    choose(tmp_path / "more.csv")
    click(life.import_button)
    qtbot.waitUntil(lambda: bool(life.test), **WAIT)
    cell = table.visualRect(table.model().index(3, 1)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    qtbot.keyClicks(table, "1")
    qtbot.keyClicks(editor := table.focusWidget(), "80")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    for field, text in ((life.capacity, "30"), (life.rpm, "1500"), (life.load, "10")):
        retype(qtbot, field, text)
    qtbot.waitUntil(lambda: bool(life.test and life.test.rated_l10 and len(life.test.lives) == 4), **WAIT)
    lives = [(each.life, each.failed) for each in life.test.lives]
    assert lives == [(100, True), (250.5, True), (400, False), (180, True)]
    assert life.test.rated_l10 == pytest.approx(300) and len(life.plot.series[3].x) == 3
    up = {text: at for at, text in life.plot.item.getAxis("left")._tickLevels[0]}
    assert list(up) == ["1", "2", "5", "10", "20", "30", "50", "70", "90", "99"]
    assert life.plot.series[1].y[0] == pytest.approx(up["10"])  # the interval of L10

    assert tab.unfinished_work()
    choose(tmp_path / "saved.csv")
    click(life.save_button)
    qtbot.waitUntil(lambda: not tab.unfinished_work(), **WAIT)
    assert read_lives(tmp_path / "saved.csv") == (life.test.lives, "hours")
    export_to(tmp_path / "life.pdf", life.export_button)
    assert (tmp_path / "life.pdf").read_bytes().startswith(b"%PDF")


def test_a_new_bearing_is_saved_and_chosen(qtbot, click):
    box = BearingBox()
    qtbot.addWidget(box)
    box.show()
    pick(qtbot, box, "New bearing…")
    dialog = box.findChild(BearingDialog)
    qtbot.keyClicks(dialog.name, "<b>Ours")
    for field, value in zip(dialog.geometry_fields, (10, 30, 40, 0), strict=True):
        field.setValue(value)
    click(dialog.save_button)
    assert "do not fit" in dialog.message.text()
    dialog.geometry_fields[1].setValue(8)
    with qtbot.waitSignal(box.changed):
        click(dialog.save_button)
    assert box.name() == box.currentText() == "<b>Ours"
    assert find_bearing("<b>ours").bpfo == pytest.approx(4)


def test_a_new_run_forgets_the_files_that_are_gone(qtbot, open_tab, tmp_path, monkeypatch):
    save_choices(folder := write_run(tmp_path / "bench", map(snapshot, range(3))), Choices(SETUP))
    monkeypatch.setattr(tab_module, "confirm", lambda *_: True)
    (tab := open_tab()).open_folder(folder, watching=True)

    def shows(count):
        return bool(tab.view.trend and tab.view.trend.leading) and len(tab.view.trend.leading.rows) == count

    qtbot.waitUntil(lambda: shows(3), **WAIT)
    (folder / "run1.npy").unlink()
    tab.menu_actions()["tools"][1].trigger()
    qtbot.waitUntil(lambda: shows(2), **WAIT)
    tab.follower.set_watching(False)


def test_the_alarm_command_is_tested_from_the_options(qtbot, open_tab):
    settings = TrendSettings(command=(sys.executable, "-c", "raise SystemExit(3)"))
    dialog = OptionsDialog(settings, (), tab := open_tab())
    with qtbot.waitSignal(dialog.trial.failed, **WAIT) as failure:
        qtbot.mouseClick(dialog.test_button, Qt.MouseButton.LeftButton)
    assert "status 3" in str(failure.args[0]) and dialog.parent() is tab


def test_the_options_keep_the_names_of_channels_that_are_not_listed(qtbot, open_tab):
    dialog = OptionsDialog(TrendSettings(names={"1": "Drive end"}), (), tab := open_tab())
    with qtbot.waitSignal(dialog.saved) as chosen:
        qtbot.mouseClick(dialog.save_button, Qt.MouseButton.LeftButton)
    assert chosen.args[0].names == {"1": "Drive end"} and dialog.parent() is tab


def test_a_new_run_is_not_offered_the_last_answers(qtbot, open_tab, workspace, tmp_path):
    workspace.set_bench(BenchProfile("", SETUP))
    (tab := open_tab()).open_folder(write_run(tmp_path / "run", [snapshot(0)]))
    qtbot.waitUntil(lambda: bool(tab.findChild(ImportDialog)), **WAIT)
    assert not tab.follower.choices.answers.stated()
    tab.findChild(ImportDialog).reject()


def test_a_run_held_in_one_file_is_opened_from_the_menu(qtbot, open_tab, tmp_path, choose, click):
    specimens = [Specimen("healthy")] * 12 + [Specimen("outer", 3)] * 6
    rows = np.array([simulate(each, 1730, seconds=0.6, seed=at) for at, each in enumerate(specimens)])
    settings = {"RPM": np.full(18, 1730.0), "fs": np.full(18, 12_000.0)}
    savemat(path := tmp_path / "run.mat", {"DS": {"raw": rows, **settings}})
    tab = open_tab()
    choose(path)
    next(each for each in tab.menu_actions()["file"] if "one file" in each.text()).trigger()
    qtbot.waitUntil(lambda: bool((found := tab.findChild(ImportDialog)) and found.sources()), **WAIT)
    dialog = tab.findChild(ImportDialog)
    pick(qtbot, dialog.form.channel, next(filter(None, map(dialog.form.channel.itemText, (1, 2)))))
    qtbot.waitUntil(dialog.ok_button.isEnabled, **WAIT)
    click(dialog.ok_button)
    qtbot.waitUntil(lambda: bool(tab.view.trend), **WAIT)
    assert tab.view.trend.channels[0].onset.name == "run.mat #13"
