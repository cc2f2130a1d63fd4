import json
import shutil
import sys

import pytest

from engine.core.control import Control, Progress
from engine.core.errors import Cancelled
from engine.presentation import manual
from engine.presentation.json_output.reports import selftest_json
from engine.presentation.reports.content import Letterhead
from engine.workflows.selftest import run as workflow
from engine.workflows.selftest.run import selftest
from gui.export.by_format import export_report
from gui.help.probes import qt_probes
from tests.reports.samples import pdf_pages


def test_this_installation_passes_and_gives_a_dated_record(qapp, home, tmp_path):
    events = []
    outcome = selftest(export_report, Control(events.append), qt_probes())
    assert outcome.passed, outcome.as_text()
    assert json.loads(json.dumps(selftest_json(outcome)))["passed"] is True
    fractions = [event.fraction for event in events if isinstance(event, Progress)]
    assert fractions == pytest.approx(sorted(fractions)) and fractions[-1] <= 1
    assert not list(home.iterdir())
    export_report(outcome.report(Letterhead()), tmp_path / "record.pdf", Control())
    first = pdf_pages(tmp_path / "record.pdf")[0]
    assert f"All {len(outcome.checks)} checks passed" in first and f"{outcome.date:%Y-%m-%d}" in first


def test_a_wrong_kernel_or_a_missing_reader_fails_its_own_check(monkeypatch):
    monkeypatch.setattr(workflow.WholeJob, "steps", lambda self: [])
    monkeypatch.setattr(workflow, "bench_probes", lambda folder: [])
    monkeypatch.setattr("engine.dsp.entropy.sample_entropy", lambda signal: 1.7)
    monkeypatch.setitem(sys.modules, "nptdms", None)
    outcome = selftest(export_report, Control())
    assert [str(check.name) for check in outcome.checks if not check.passed] == [
        "Sample entropy against its definition",
        "Read TDMS",
    ]
    assert not outcome.passed and "FAILED" in outcome.as_text()
    assert outcome.report(Letterhead()).blocks[0].tone == "danger"


def test_a_build_that_lost_qts_translations_or_a_picture_fails(qapp, monkeypatch, tmp_path):
    shutil.copytree(manual.DOCS, tmp_path / "docs")
    (tmp_path / "docs/manual/en/pictures/trend.png").write_bytes(b"")
    monkeypatch.setattr(manual, "DOCS", tmp_path / "docs")
    monkeypatch.setattr("gui.qt_locale.QLibraryInfo.path", lambda _: str(tmp_path))
    monkeypatch.setattr(workflow, "engine_probes", lambda *_: [])
    translator, pages = selftest(export_report, Control(), qt_probes()).checks
    assert not translator.passed and not pages.passed and "trend.png" in str(pages.detail)


def test_cancel_is_no_failed_check():
    control = Control(lambda event: control.cancel())
    with pytest.raises(Cancelled):
        selftest(export_report, control)
