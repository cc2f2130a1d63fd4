import gc
import threading
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QObject

from engine.core.errors import InputError
from gui import tasks
from gui.tasks import Task
from gui.widgets.progress import ProgressPanel, time_left_text


@pytest.fixture
def task(qapp):
    made = Task()
    made.log = []
    made.done.connect(lambda result: made.log.append(("done", result)))
    made.failed.connect(lambda error: made.log.append(("failed", str(error))))
    made.cancelled.connect(lambda: made.log.append("cancelled"))
    return made


def settle(qtbot):
    qtbot.waitUntil(lambda: not tasks.busy())
    qtbot.wait(100)


def test_events_arrive_in_order_in_batches_on_the_gui_thread(qtbot, task):
    batches = []
    task.emitted.connect(lambda events: batches.append((threading.current_thread(), events)))
    task.start(lambda control: len([control.emit(number) for number in range(5000)]))
    settle(qtbot)
    assert [event for _, events in batches for event in events] == list(range(5000))
    assert {thread for thread, _ in batches} == {threading.main_thread()}
    assert len(batches) < 50
    assert task.log == [("done", 5000)]


def test_a_late_result_is_dropped_when_another_run_has_begun(qtbot, task):
    gate = threading.Event()
    task.start(lambda control: gate.wait(5) and "stale")
    task.start(lambda control: "fresh")
    gate.set()
    settle(qtbot)
    assert task.log == ["cancelled", ("done", "fresh")]


def test_a_slot_that_cancels_the_last_delivery_ends_the_run_once(qtbot, task):
    task.emitted.connect(lambda events: task.cancel())
    task.start(lambda control: control.emit("event"))
    settle(qtbot)
    assert task.log == ["cancelled"]


def test_bad_input_fails_the_run_with_its_message(qtbot, task):
    def job(control):
        raise InputError("It is empty.", "Record again.")

    task.start(job)
    settle(qtbot)
    assert task.log == [("failed", "It is empty. Record again.")]


def test_a_bug_fails_the_run_and_is_reported(qtbot, task):
    with qtbot.captureExceptions() as reported:
        task.start(lambda control: 1 / 0)
        settle(qtbot)
    assert [kind for kind, _, _ in reported] == [ZeroDivisionError]
    assert [outcome for outcome, _ in task.log] == ["failed"]


def test_cancel_button_stops_the_thread_and_hides_the_panel(qtbot, task, click):
    panel = ProgressPanel(task)
    qtbot.addWidget(panel)
    task.start(lambda control: (control.progress("Reading", 0.25), control.sleep(60)))
    qtbot.waitUntil(lambda: panel.stage.text() == "Reading")
    click(panel.cancel_button)
    settle(qtbot)
    assert task.log == ["cancelled"]
    assert not panel.isVisible()


def test_jobs_wait_until_the_libraries_are_loaded(qtbot, task):
    gate, loader = threading.Event(), Task()
    loader.preload(lambda: gate.wait(5))
    task.start(lambda control: gate.is_set())
    qtbot.wait(120)
    gate.set()
    settle(qtbot)
    assert task.log == [("done", True)]


def test_stop_all_waits_for_a_job_whose_task_is_gone(qapp):
    Task().start(lambda control: control.sleep(60))
    tasks.stop_all()
    assert not tasks.busy()


def test_qt_objects_in_cycles_are_freed_on_the_gui_thread(qtbot, task):
    freed_on = []

    class Cyclic(QObject):
        def __del__(self):
            freed_on.append(threading.current_thread())

    gc.enable()
    owner = QObject()
    tasks.GarbageCollector(owner)
    garbage = Cyclic()
    garbage.itself = garbage
    del garbage
    task.start(lambda control: [[] for _ in range(100_000)])  # enough to set off an automatic collection
    qtbot.waitUntil(lambda: bool(freed_on))
    assert freed_on == [threading.main_thread()]


@pytest.mark.parametrize(
    ("seconds", "text"), [(2, "a few seconds left"), (23, "about 25 s left"), (59, "about 1 min left")]
)
def test_time_left_is_rounded(seconds, text):
    assert time_left_text(seconds) == text


def test_an_unhurried_job_waits_while_the_window_is_busy(qtbot, monkeypatch):
    task, naps, now = tasks.Task(), [], [100.0]

    def nap(seconds):
        naps.append(seconds)
        now[0] += seconds

    monkeypatch.setattr(tasks, "time", SimpleNamespace(monotonic=lambda: now[0], sleep=nap))
    task._beat()
    task._give_way()
    assert not naps
    now[0] += 0.05
    task._give_way()
    assert 0.1 < sum(naps) < 0.2  # a window that stays blocked does not hold the job up for good
    with qtbot.waitSignal(task.done) as finished:
        task.start_unhurried(lambda control: control.part(0, 1).give_way == task._give_way)
    assert finished.args == [True]
