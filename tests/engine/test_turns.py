import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.core.control import Control
from engine.core.errors import Cancelled
from engine.workflows import turns


def test_watchers_work_one_at_a_time_and_a_waiting_one_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN_S", 600)
    at_work, control = threading.Lock(), Control()

    def work(_):
        with turns.own_turn(control):
            assert at_work.acquire(blocking=False)
            control.sleep(0.002)
            at_work.release()

    with ThreadPoolExecutor(4) as pool:
        assert len(list(pool.map(work, range(40)))) == 40
        with turns.own_turn(control), pytest.raises(Cancelled):
            waiting = pool.submit(work, 0)
            control.cancel()
            waiting.result()


def test_a_hung_watcher_holds_up_no_other(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN_S", 0.05)
    entered = []
    with turns.own_turn(Control()), turns.own_turn(Control()):
        entered.append("second")
    with turns.own_turn(Control()):
        assert entered == ["second"] and len(turns._queue) == 1
