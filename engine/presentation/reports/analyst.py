"""What the analyst added to a diagnosis: sign-offs, and pinned views."""

from collections.abc import Sequence

from engine.core.chart import PinnedView
from engine.core.language.phrases import clauses, tr
from engine.diagnosis.result import Findings
from engine.diagnosis.sign_off import confirms
from engine.presentation.reports.content import Block, Column, Figure, Heading, Table, Text, moment
from engine.presentation.wording.findings import (
    confidence_text,
    headline_text,
    reason_text,
    signed_verdict_text,
)


def sign_off_facts(findings: Findings) -> list[tuple[str, str]]:
    """Return the facts about the latest sign-off, for the panel that opens the report."""
    if not findings.sign_offs:
        return []
    signed = findings.sign_offs[-1]
    who = clauses(signed.analyst, moment(signed.at))
    if confirms(signed, findings):
        return [(tr("Confirmed by"), who), (tr("Analyst's reason"), signed.reason)]
    verdict, reason = headline_text(findings), reason_text(findings)
    if confidence := confidence_text(findings):
        verdict = tr("{verdict} (confidence {confidence})", verdict=verdict, confidence=confidence)
    own = tr("{statement}. {explanation}", statement=verdict, explanation=reason)
    return [(tr("Overruled by"), who), (tr("Program's verdict"), own)]


def earlier_sign_offs(findings: Findings) -> list[Block]:
    rows = [
        [moment(each.at), each.analyst, signed_verdict_text(each), each.reason]
        for each in findings.sign_offs[:-1]
    ]
    columns = [Column(title) for title in (tr("Signed"), tr("Analyst"), tr("Verdict"), tr("Reason"))]
    return [Heading(tr("Earlier sign-offs, since replaced")), Table(columns, rows)] if rows else []


def pinned_blocks(pins: Sequence[PinnedView]) -> list[Block]:
    blocks: list[Block] = [Heading(tr("The analyst's views"))] if pins else []
    for pin in pins:
        figure = Figure(
            str(pin.title),
            str(pin.x_label),
            str(pin.y_label),
            pin.series,
            [mark for mark in pin.marks if mark.until is None],
            spans=[mark for mark in pin.marks if mark.until is not None],
            x_range=pin.x_range,
            y_range=pin.y_range,
            backdrop=pin.backdrop,
            height=185,
            captioned=True,
        )
        blocks += [figure, Text(pin.caption), Text(str(pin.conditions), muted=True)]
    return blocks
