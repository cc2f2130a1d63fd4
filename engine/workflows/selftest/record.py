"""Files a job in a scratch history, finds it again, and hands it over to another."""

from datetime import datetime
from functools import partial
from pathlib import Path

from engine.core.control import Control
from engine.core.language.phrases import phrase
from engine.workflows.selftest.probe import Probe, ProbeResult

_JOB, _CUSTOMER, _SERIAL = "RMA 17", "Prüfstand 轴承", "SN-0042"  # not shown


def record_probes(folder: Path) -> list[Probe]:
    return [
        Probe(phrase("File a job, and find it again"), partial(_file_and_find, folder)),
        Probe(phrase("Hand a job over and restore it twice"), partial(_hand_over, folder)),
    ]


def _file_and_find(folder: Path, control: Control) -> ProbeResult:
    from engine.core.recording import Source
    from engine.diagnosis.result import Diagnosis, Findings, SignOff
    from engine.diagnosis.teardown import Damage
    from engine.records import history
    from engine.records.history_file import record_in
    from engine.records.lab import filing
    from engine.records.lab.attachments import Photo
    from engine.records.lab.items import Job, Specimen, Teardown

    now = datetime.now().astimezone()
    diagnosis = Diagnosis(Source(folder / "simulated.npy"), now, Findings("inconclusive", (), ()))
    with record_in(folder / "sender"):
        filed, _ = history.keep([diagnosis] * 2, ["", ""])
        filing.file_under(Job(name=_JOB, customer=_CUSTOMER), Specimen(serial=_SERIAL), [filed])
        teardown = Teardown(damage=(Damage("outer", "wear"),))
        signed = SignOff("Zoë", now, "fault", ("outer",), "simulated")  # not shown
        filing.record_teardown(teardown, [Photo(b"simulated", 1)], [filed], signed)
        searches = ["sn0042", "rma 17 轴", "WEAR"]  # not shown
        right = sum(
            [each.id for each in history.search(history.Search(text), 9)] == [filed] for text in searches
        )
    return right == len(searches), phrase(
        "{found} of {total} searches right", found=right, total=len(searches)
    )


def _hand_over(folder: Path, control: Control) -> ProbeResult:
    from engine.records import history
    from engine.records.backup.pack import back_up
    from engine.records.backup.restore import restore
    from engine.records.history_file import record_in
    from engine.records.lab.filing import job_called
    from engine.records.lab.issuing import Subject, draft_for

    quiet = control.redirected(None)
    with record_in(folder / "sender"):
        back_up(folder / "job.zip", quiet, job=job_called(_JOB))
    with record_in(folder / "receiver"):
        first, second = (restore(folder / "job.zip", quiet).counts.total() for _ in range(2))
        ids = [each.id or 0 for each in history.search(history.Search(), 9)]
        draft = draft_for(Subject(ids))
    whole = len(ids) == len(draft.photos) == 1 and draft.particulars.get("customer") == _CUSTOMER
    detail = phrase("Added at first: {first}. Added again: {second}.", first=first, second=second)
    return whole and not second, detail
