import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.errors import Cancelled, InputError
from engine.core.recording import Setup, Source
from engine.diagnosis.result import Diagnosis, Findings
from engine.presentation.wording.notices import say
from engine.records import history
from engine.records.encoding import to_json
from engine.records.history import Search
from engine.records.history_file import history_path
from engine.simulation.signal import Specimen, simulate
from engine.workflows.batch import NotKept
from tests.lab_record import diagnose_batch

FIXTURES = Path(__file__).parents[1] / "fixtures"
SETUP = Setup(sample_rate_hz=12_000.0, rpm=1800.0, bearing="6205")
NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)


def brief(name, verdict="healthy", days=0):
    return Diagnosis(Source(Path(name)), NOON + timedelta(days), Findings(verdict, (), ()))


def found(**wanted):
    return [record.path.name for record in history.search(Search(**wanted), 100)]


@pytest.fixture
def sources(tmp_path):
    signals = {
        "outer": simulate(Specimen("outer", 2), seconds=2),
        "flat": np.zeros(24_000),
        "healthy": simulate(Specimen("healthy"), seconds=2),
    }
    for name, samples in signals.items():
        np.save(tmp_path / f"{name}.npy", samples)
    return [Source(tmp_path / f"{name}.npy", SETUP) for name in ("outer", "missing", "flat", "healthy")]


def test_a_batch_keeps_its_order_and_comes_back_whole_without_its_files(sources):
    diagnoses = list(diagnose_batch(sources * 5, None, None, Control(), list("ABCD" * 5)))
    assert [each.source for each in diagnoses] == sources * 5
    assert [each.findings.verdict for each in diagnoses[:4]] == [
        "fault",
        "error",
        "bad_signal",
        "inconclusive",
    ]
    shutil.rmtree(sources[0].path.parent)
    records = sorted(history.search(Search(), 100), key=lambda record: record.id)
    assert [record.specimen for record in records] == list("ABCD" * 5)
    assert to_json(list(history.recall([record.id for record in records]))) == to_json(diagnoses)
    assert found(text=diagnoses[0].measurement.sha256) == ["outer.npy"] * 5


def test_a_batch_works_only_a_little_ahead_and_stops_when_cancelled(sources, monkeypatch):
    monkeypatch.setenv("BEARINGLAB_THREADS", "2")
    control = Control()
    batch = diagnose_batch(sources * 100, None, None, control)
    next(batch)
    control.cancel()
    with pytest.raises(Cancelled):
        list(batch)
    assert len(found()) == 1


def test_diagnoses_are_delivered_when_the_history_is_damaged(sources):
    history_path().write_bytes(b"not a database" * 100)
    events = []
    diagnoses = list(diagnose_batch(sources, None, None, Control(events.append)))
    (warning,) = [event for event in events if isinstance(event, NotKept)]
    assert "damaged" in say(warning.notice) and "history.sqlite" in say(warning.notice)
    assert [each.remarks[-1] for each in diagnoses] == [warning.notice] * 4
    assert history_path().read_bytes() == b"not a database" * 100


def test_search_by_specimen_date_and_verdict():
    history.keep(
        [brief("a.csv"), brief("b.csv", "fault", 1), brief("c.csv", days=2)], ["Ölbad 7", "100%", "轴承"]
    )
    assert found() == ["c.csv", "b.csv", "a.csv"]
    assert found(text=" öLBAD  a.CSV") == ["a.csv"]
    assert found(text="轴") == ["c.csv"]
    assert found(text="%") == found(verdict="fault") == ["b.csv"]
    assert found(since=NOON + timedelta(1), before=NOON + timedelta(2)) == ["b.csv"]


def test_search_by_what_an_inconclusive_verdict_comes_to():
    sound, doubtful = brief("a.csv", "inconclusive"), brief("b.csv", "inconclusive", 1)
    history.keep(
        [
            replace(each, findings=replace(each.findings, finding=finding))
            for each, finding in ((sound, "nothing_found"), (doubtful, "suspect"))
        ],
        ["", ""],
    )
    assert found(verdict="inconclusive") == ["b.csv", "a.csv"]
    assert (found(verdict="nothing_found"), found(verdict="suspect")) == (["a.csv"], ["b.csv"])


def test_a_history_of_version_3_opens_with_its_findings():
    shutil.copy(FIXTURES / "history-3.sqlite", history_path())
    records = {each.findings.outcome: each for each in history.search(Search(), 9)}
    assert set(records) == {"fault", "nothing_found", "cannot_tell"}
    sound, damaged = history.recall([records["nothing_found"].id, records["fault"].id])
    assert sound.findings.detection_limit_db == sound.evidence.detection_limit_db is not None
    assert damaged.evidence.probability == damaged.findings.confidence > 0.9


def test_a_deleted_diagnosis_is_never_mistaken_for_a_later_one():
    ids = history.keep([brief("a.csv")], [""])
    history.delete(ids)
    history.keep([brief("b.csv")], [""])
    with pytest.raises(InputError, match="deleted"):
        list(history.recall(ids))


def test_a_newer_history_is_refused_and_left_alone():
    with closing(sqlite3.connect(history_path())) as database:
        database.execute("PRAGMA user_version = 99")
    before = history_path().read_bytes()
    with pytest.raises(InputError, match="newer"):
        history.keep([brief("a.csv")], [""])
    assert history_path().read_bytes() == before


def test_a_history_of_version_1_opens_and_stores_a_model_card_once():
    shutil.copy(FIXTURES / "history-1.sqlite", history_path())
    (record,) = history.search(Search(text="simulated-outer"), 10)
    (diagnosis,) = history.recall([record.id])
    assert (diagnosis.findings.verdict, diagnosis.findings.location) == ("fault", "outer")
    assert diagnosis.evidence.faults == (diagnosis.opinion.label,) == ("outer",)
    assert diagnosis.measurement.bearing.name == "6205"
    history.keep([diagnosis, replace(diagnosis, diagnosed_at=NOON)], ["", ""])
    with closing(sqlite3.connect(history_path())) as database:
        assert database.execute("SELECT count(DISTINCT model) FROM diagnoses WHERE id > 1").fetchone() == (1,)
