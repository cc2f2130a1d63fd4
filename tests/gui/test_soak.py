"""Random use of the whole window. SOAK_SEED and SOAK_ACTIONS choose another or a longer run."""

import faulthandler
import gc
import os
import random
import sys
from collections import Counter
from dataclasses import replace

import psutil
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from engine.storage.model_file import save_model
from engine.storage.trend import Choices, save_choices
from gui import main_window, tasks, theme

SEED, ACTIONS = int(os.environ.get("SOAK_SEED", 0)), int(os.environ.get("SOAK_ACTIONS", 200))


class User:
    """Does one thing at a time, without waiting for the last to end, and checks whatever arrives."""

    def __init__(self, start_window, rig, model_path, run_folder):
        self.start_window, self.rig, self.model_path, self.run_folder = (
            start_window,
            rig,
            model_path,
            run_folder,
        )
        self.chance, self.seen = random.Random(SEED), Counter()
        self.open()

    def open(self):
        self.window = self.start_window()
        self.workspace, self.tuning, self.diagnosis = (
            self.window.workspace,
            self.window.tabs["tuning"],
            self.window.tabs["diagnosis"],
        )
        self.tuned_labels, self.dropped = None, set()
        for name, value in (("population", 4), ("iterations", 1), ("windows", 12), ("window", 512)):
            self.tuning.advanced.counts[name].setValue(value)
        self.tuning.task.done.connect(self.check_model)
        self.diagnosis.runner.produced.connect(self.check_results)

    def check_model(self, model):
        assert {each.label for each in model.card.classes} == self.tuned_labels, "a stale model"
        self.seen["models"] += 1

    def check_results(self, results):
        assert {each.record.path for each in self.diagnosis.table.results} <= self.dropped, "a stale result"
        self.seen["results"] += len(results)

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
        self.workspace.load_model(
            self.model_path
        ) if self.chance.random() < 0.7 else self.workspace.use_model(None)

    def browse(self):
        self.window.show_tab(name := self.chance.choice(list(self.window.tabs)))
        if browser := getattr(self.window.tabs[name], "browser", None):
            browser.table.sortByColumn(
                self.chance.randrange(4), browser.table.horizontalHeader().sortIndicatorOrder()
            )
            browser.table.selectRow(self.chance.randrange(4))
            browser.detail.pages.setCurrentIndex(self.chance.randrange(4))

    def open_run(self):
        self.window.tabs["trend"].open_folder(self.run_folder)

    def switch_theme(self):
        theme.choose(self.chance.choice(["light", "dark"]))

    def restart(self):
        self.seen["closed while running"] += tasks.busy()
        entries = self.workspace.entries
        assert self.window.close()
        tasks.stop_all()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.open()
        assert self.workspace.entries == entries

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
            self.open_run: 0.5,
            self.switch_theme: 0.5,
            self.restart: 1,
        }
        self.chance.choices(list(weights), list(weights.values()))[0]()


def footprint():
    """Megabytes, and the live widgets by their class and their window's."""
    gc.collect()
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

    monkeypatch.setattr(main_window, "confirm", lambda *_: True)
    save_model(model, home / "soak.blmodel")
    save_choices(run_folder := rig.fresh[0].source.path.parent, Choices(rig.fresh[0].source.setup))
    user, footprints = User(start_window, rig, home / "soak.blmodel", run_folder), []
    for _ in range(2):
        for _ in range(ACTIONS // 2):
            faulthandler.dump_traceback_later(300, exit=True, file=sys.__stderr__)  # a hang ends the run
            user.act()
            qtbot.wait(user.chance.choice([0, 1, 10, 50, 200]))
        user.cancel_tuning()
        user.switch_data()
        user.tune()
        idle()
        for browser in (user.diagnosis.browser, user.window.tabs["history"].browser):
            current = browser.table.current()
            assert current is None or browser.detail.diagnosis.source.path == current.record.path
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
    assert all(user.seen[event] for event in ("models", "results", "cancelled", "closed while running"))
    assert end_mb < half_mb + 80
    assert end_widgets.total() < half_widgets.total() + 20, end_widgets - half_widgets
