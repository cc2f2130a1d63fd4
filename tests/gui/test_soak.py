"""Random use of the whole window. SOAK_SEED and SOAK_ACTIONS choose another or a longer run."""

import ctypes
import faulthandler
import gc
import os
import platform
import random
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import psutil
from PySide6.QtCore import QEvent
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from engine.endurance.life.lives import Life
from engine.records import history
from engine.records.model_file import save_model
from engine.records.profiles import list_profiles
from engine.records.trend import Choices, save_choices
from gui import main_window, tasks, theme
from gui.analyst.window import AnalystWindow
from gui.help.guide import GuideWindow
from gui.library import dialog as library
from gui.library.bench_dialog import BenchDialog
from gui.results.sign_off import SignOffDialog
from gui.tabs.trend import tab as trend_tab
from tests.endurance import SETUP, failing_run, snapshot

SEED, ACTIONS = int(os.environ.get("SOAK_SEED", 0)), int(os.environ.get("SOAK_ACTIONS", 200))


class User:
    """Does one thing at a time, without waiting for the last to end, and checks whatever arrives."""

    def __init__(self, start_window, rig, home):
        self.start_window, self.rig, self.home = start_window, rig, home
        self.chance, self.seen = random.Random(SEED), Counter()
        self.benches = [failing_run(home / f"bench {number}") for number in range(3)]
        for folder in self.benches:
            save_choices(folder, Choices(SETUP))
        self.open()

    def open(self):
        self.window = self.start_window()
        self.workspace, tabs = self.window.workspace, self.window.tabs
        self.tuning, self.diagnosis, self.trend = tabs["tuning"], tabs["diagnosis"], tabs["trend"]
        self.recorder, self.grading = tabs["record"].recorder, tabs["record"].grading
        self.recorder.folder = self.home / "recorded"
        self.recorder.seconds.setValue(0.5)
        self.tuned_labels, self.dropped = None, set()
        for name, value in (("population", 4), ("iterations", 1), ("windows", 12), ("window", 512)):
            self.tuning.advanced.counts[name].setValue(value)
        self.tuning.task.done.connect(lambda new: self.check_model(new.model))
        self.diagnosis.runner.produced.connect(self.check_results)
        self.trend.runs.changed.connect(self.check_runs)
        self.recorder.measured.connect(lambda _: self.seen.update(["recorded"]))

    def check_model(self, model):
        assert {each.label for each in model.card.classes} == self.tuned_labels, "a stale model"
        self.seen["models"] += 1

    def check_results(self, results):
        assert {each.record.path for each in self.diagnosis.table.results} <= self.dropped, "a stale result"
        self.seen["results"] += len(results)

    def check_runs(self):
        runs, shown = self.trend.runs, self.trend.view.trend
        assert self.trend.run_list.count() == len(runs.all) == len({each.folder for each in runs.all})
        assert self.window.alarm_bar.isHidden() != any(each.unacknowledged for each in runs.all)
        if shown and self.trend.view.isVisible():
            assert shown.folder == runs.current.folder, "another run's trend"
        self.seen["alarms"] += not self.window.alarm_bar.isHidden()

    def watch_bench(self):
        self.trend.open_folder(self.chance.choice(self.benches), watching=True)

    def write_file(self):
        folder = self.chance.choice(self.benches)
        np.save(folder / f"run{self.chance.randint(14, 17)}.npy", snapshot(self.chance.randrange(999), 4))

    def tend_benches(self):
        trend, bar = self.trend, self.window.alarm_bar
        if trend.runs.all:
            self.window.show_tab("trend")
            trend.run_list.setCurrentRow(self.chance.randrange(len(trend.runs.all)))
            trend.view.pages.setCurrentIndex(self.chance.randrange(2))
            self.chance.choice(
                [bar.acknowledge_button, bar.show_button, trend.watch_box, trend.close_button]
            ).click()

    def use_library(self):
        self.window.bench_choice.manage_button.click()
        dialog = next(
            filter(library.LibraryDialog.isVisible, self.window.findChildren(library.LibraryDialog))
        )
        page = dialog.benches
        self.chance.choice([page.new_button, page.edit_button, page.copy_button, page.delete_button]).click()
        for editor in page.findChildren(BenchDialog):
            editor.name.setText(f"Bench {self.chance.randrange(10**6)}")
            editor.save_button.click()
        dialog.accept()
        assert self.workspace.bench in (None, *list_profiles())
        box = self.window.bench_choice.box
        box.setCurrentIndex(at := self.chance.randrange(box.count()))
        box.activated.emit(at)

    def set_row(self):
        if self.diagnosis.row_setup.isEnabled():
            self.dropped = {each.record.path for each in self.diagnosis.table.results}
            self.diagnosis.row_setup.speed.setText(str(self.chance.randint(1500, 1900)))
            self.diagnosis.row_setup.apply_button.click()

    def switch_data(self):
        mark, conditions = self.chance.randrange(1000), self.chance.sample(["inner", "outer", "element"], 1)
        entries = [each for each in self.rig.training[::4] if each.label in ("healthy", *conditions)]
        self.workspace.set_entries(
            [replace(each, label=f"{each.label} {mark}") for each in entries], "switch"
        )

    def undo(self):
        self.workspace.undo_stack.undo()

    def tune(self):
        if self.tuning.start_button.isEnabled():
            self.tuned_labels = {each.label for each in self.workspace.entries}
            self.tuning.start_button.click()

    def cancel_tuning(self):
        self.seen["cancelled"] += self.tuning.task.running
        self.tuned_labels = None
        self.tuning.progress.cancel_button.click()

    def diagnose(self):
        entries = self.chance.sample(self.rig.training, self.chance.randint(1, 4))
        if not self.diagnosis.runner.busy:
            self.dropped = set()
        self.dropped |= {each.source.path for each in entries}
        self.workspace.diagnosis_requested.emit(entries)

    def cancel_diagnosis(self):
        self.seen["cancelled"] += self.diagnosis.runner.task.running
        self.diagnosis.progress.cancel_button.click()

    def switch_model(self):
        if self.chance.random() < 0.7:
            self.workspace.load_model(self.home / "soak.blmodel")
        else:
            self.workspace.use_model(None)

    def browse(self):
        self.window.show_tab(name := self.chance.choice(list(self.window.tabs)))
        if browser := getattr(self.window.tabs[name], "browser", None):
            browser.table.sortByColumn(
                self.chance.randrange(4), browser.table.horizontalHeader().sortIndicatorOrder()
            )
            browser.table.selectRow(self.chance.randrange(4))
            browser.detail.pages.setCurrentIndex(self.chance.randrange(browser.detail.pages.count()))

    def open_run(self):
        self.trend.open_folder(self.rig.fresh[0].source.path.parent, watching=self.chance.random() < 0.3)

    def analyse(self):
        self.diagnosis.browser.table.selectRow(0)
        self.diagnosis.browser.analyse_button.click()

    def analysts(self):
        return [each for each in self.window.findChildren(AnalystWindow) if each.isVisible()]

    def investigate(self):
        for analyst in self.analysts()[-2:]:
            for tabs in (analyst.views, analyst.side):
                tabs.setCurrentIndex(self.chance.randrange(tabs.count()))
            box = self.chance.choice([analyst.choices.unit_box, analyst.choices.axis_box])
            if box.isEnabled():
                box.setCurrentIndex(at := self.chance.randrange(box.count()))
                box.activated.emit(at)
            self.seen["investigated"] += bool(analyst.envelope.series)

    def close_analyst(self):
        for analyst in self.analysts()[:2]:
            analyst.close()

    def sign_off(self):
        if not any(each.isVisible() for each in self.window.findChildren(SignOffDialog)):
            self.chance.choice([self.diagnosis.browser, *self.analysts()]).sign_button.click()
        for dialog in filter(SignOffDialog.isVisible, self.window.findChildren(SignOffDialog)):
            dialog.verdict_box.setCurrentIndex(dialog.verdict_box.findData("inconclusive"))
            dialog.name.setText("Soak")
            dialog.reason.setPlainText("At random")
            dialog.save_button.click()

    def record(self):
        """Or stops the recording. The device is a simulated one, once the list has arrived."""
        self.window.show_tab("record")
        box = self.recorder.form.device_box
        if not self.recorder.task.running and "Simulated" in box.itemText(last := box.count() - 1):
            box.setCurrentIndex(last)
            box.activated.emit(last)
        self.recorder.record_button.click()

    def listen(self):
        self.recorder.listen_button.click()

    def grade(self):
        self.window.show_tab("record")
        self.window.tabs["record"].pages.setCurrentIndex(self.chance.randrange(2))
        self.grading.quantity_box.setCurrentIndex(self.chance.randrange(self.grading.quantity_box.count()))
        self.chance.choice([self.grading.remove_button, self.grading.clear_button]).click()
        self.grading.add(self.chance.sample(self.rig.training, 2))

    def fit_lives(self):
        self.trend.life_button.click()
        self.trend.life.run_button.click()
        self.trend.life.table.add([Life("", self.chance.uniform(100, 900), True) for _ in range(2)])
        self.trend.life.setVisible(self.chance.random() < 0.5)

    def read_manual(self):
        next(each for each in self.window.findChildren(QAction) if each.shortcut() == "F1").trigger()
        manual = self.window.findChild(GuideWindow)
        manual.topics.setCurrentRow(self.chance.randrange(manual.topics.count()))
        assert manual.page.toPlainText().startswith(manual.topics.currentItem().text())
        manual.setVisible(self.chance.random() < 0.5)

    def switch_theme(self):
        theme.choose(self.chance.choice(["light", "dark"]))

    def restart(self):
        self.seen["closed while running"] += tasks.busy()
        QApplication.processEvents()  # the watches of a window that has just opened begin on its first turn
        entries, watched = self.workspace.entries, {each.folder for each in self.trend.runs.watched}
        assert self.window.close()
        tasks.stop_all()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.open()
        assert self.workspace.entries == entries
        QApplication.processEvents()
        assert {each.folder for each in self.trend.runs.watched} == watched

    def act(self):
        weights = {
            self.switch_data: 6,
            self.undo: 1,
            self.tune: 6,
            self.cancel_tuning: 2,
            self.diagnose: 5,
            self.cancel_diagnosis: 2,
            self.switch_model: 2,
            self.browse: 7,
            self.open_run: 1,
            self.watch_bench: 2,
            self.write_file: 2,
            self.tend_benches: 3,
            self.use_library: 2,
            self.set_row: 2,
            self.analyse: 1.5,
            self.investigate: 5,
            self.close_analyst: 1,
            self.sign_off: 2,
            self.record: 2,
            self.listen: 1,
            self.grade: 2,
            self.fit_lives: 1,
            self.read_manual: 1,
            self.switch_theme: 0.5,
            self.restart: 1,
        }
        self.chance.choices(list(weights), list(weights.values()))[0]()

    def tour(self, idle, wait_until):
        """Waits after each step, so that every view is sure to give an answer once."""
        self.grade()
        self.restart()  # during that job; it also ends any listening
        save_choices(folder := failing_run(self.home / f"bench {self.chance.random()}"), Choices(SETUP))
        self.trend.open_folder(folder, watching=True)
        wait_until(lambda: bool(self.trend.follower.unacknowledged), timeout=120_000)
        for run in list(self.trend.runs.all):
            self.trend.runs.close(run)
        self.window.show_tab("record")
        idle()
        steps = (self.switch_data, self.tune, self.diagnose, self.analyse, self.investigate, self.sign_off)
        for step in (*steps, self.grade, self.record, self.fit_lives, self.read_manual):
            step()
            idle()
        assert self.grading.lot.grades and self.trend.life.test
        for browser in (self.diagnosis.browser, self.window.tabs["history"].browser):
            current = browser.table.current()
            assert current is None or browser.detail.diagnosis.source.path == current.record.path


def footprint():
    """Megabytes, and the live widgets by their class and their window's."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # which keeps about 100 MB that is free, by chance more or less
        ctypes.CDLL(None).malloc_trim(0)
    kinds = Counter((type(each).__name__, type(each.window()).__name__) for each in QApplication.allWidgets())
    return psutil.Process().memory_info().rss / 1e6, kinds


def test_random_actions_leave_no_crash_hang_stale_result_or_growth(
    rig, model, home, qtbot, idle, monkeypatch
):
    def start_window():
        window = main_window.MainWindow()
        tasks.GarbageCollector(window)
        window.recovery.restore()
        window.show()
        return window

    for module in (main_window, library, trend_tab):
        monkeypatch.setattr(module, "confirm", lambda *_: True)
    save_model(model, home / "soak.blmodel")
    save_choices(rig.fresh[0].source.path.parent, Choices(rig.fresh[0].source.setup))
    user, footprints = User(start_window, rig, home), []
    for _ in range(2):
        for _ in range(ACTIONS // 2):
            faulthandler.dump_traceback_later(300, exit=True, file=sys.__stderr__)  # a hang ends the run
            user.act()
            qtbot.wait(user.chance.choice([0, 1, 10, 50, 200]))
        user.tour(idle, qtbot.waitUntil)
        user.restart()
        for name in user.window.tabs:  # some widgets are built when first shown
            user.window.show_tab(name)
            idle()
        footprints.append(footprint())
    faulthandler.cancel_dump_traceback_later()
    user.window.close()
    tasks.stop_all()
    user.window.deleteLater()
    theme.choose("system")
    (half_mb, half_widgets), (end_mb, end_widgets) = footprints
    events = ("models", "results", "cancelled", "closed while running", "investigated", "recorded", "alarms")
    assert all(user.seen[event] for event in events), user.seen
    assert any(each.findings.sign_offs for each in history.search(history.Search(), 10_000))
    assert end_mb < half_mb + 80
    assert end_widgets.total() < half_widgets.total() + 20, end_widgets - half_widgets
