"""Issues a report: numbers its revision, writes it, and keeps a copy in the record."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.presentation.reports.content import Figure, Report
from engine.records import history
from engine.records.encoding import to_json
from engine.records.lab.issuing import Subject, keep_issued, revision_for
from engine.records.lab.items import IssuedReport


def issue(report: Report, subject: Subject, path: Path, write: Callable[[Report], None]) -> InputError | None:
    """Write the report to `path` with `write`. Return why the record could not keep it, if it could not."""
    content, trouble = "", None
    try:
        content = _content(report, subject)
        revision = revision_for(subject, report.particulars.number, content)
    except InputError as error:  # the report is still worth having
        revision, trouble = 1, error
    write(replace(report, particulars=replace(report.particulars, revision=revision)))
    issued = IssuedReport(
        at=report.created,
        author=report.letterhead.operator,
        text=report.notes,
        title=report.title,
        particulars=report.particulars.texts(),
        revision=revision,
        content=content,
    )
    try:
        if not trouble:
            keep_issued(issued, report.particulars.photos, subject, path)
    except InputError as error:
        trouble = error
    cause = phrase("The report was saved, but the history could not keep it.")
    return trouble and InputError(cause, str(trouble), path)


def _content(report: Report, subject: Subject) -> str:
    """Return a digest of what the report says, whatever its date and file format."""
    digest = hashlib.sha256(
        repr((report.title, report.letterhead.lab, report.signers())).encode(errors="replace")
    )
    for block in report.opening():
        digest.update(repr(block.title if isinstance(block, Figure) else block).encode(errors="replace"))
    if subject.ids:  # a batch gives its sign-offs in full only in its chapters
        digest.update(to_json([each.findings for each in history.records(subject.ids).values()]))
    return digest.hexdigest()
