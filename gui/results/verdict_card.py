"""The card that sums up a diagnosis: verdict, confidence, reason and what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from engine.core.language.phrases import tr
from engine.diagnosis.result import Diagnosis
from engine.diagnosis.sign_off import standing
from engine.presentation.reports.analyst import sign_off_facts
from engine.presentation.reports.content import named
from engine.presentation.wording.findings import (
    action_text,
    bearing_text,
    confidence_text,
    headline_text,
    reason_text,
    sign_off_mark,
    speed_text,
)
from engine.presentation.wording.notices import say
from gui.widgets.controls import ElidedLabel, IconView, TonedCard, label, tooltip


class VerdictCard(TonedCard):
    def __init__(self) -> None:
        super().__init__()
        self._icon = IconView("healthy", "healthy", 36)
        self.headline = ElidedLabel(role="title")
        self.subject = ElidedLabel(role="muted")
        self.confidence = label(role="title")
        self._confidence_caption = label(tr("confidence"), "muted")
        self.reason = label(wrap=True)
        self.action = label(role="heading", wrap=True)
        self.remarks = label(role="muted", wrap=True)
        layout = QGridLayout(self)
        layout.setContentsMargins(16, 10, 14, 10)
        layout.setHorizontalSpacing(12)
        layout.setVerticalSpacing(3)
        layout.addWidget(self._icon, 0, 0, 2, 1)
        layout.addWidget(self.headline, 0, 1)
        layout.addWidget(self.subject, 1, 1)
        layout.addWidget(self.confidence, 0, 2, Qt.AlignmentFlag.AlignRight)
        layout.addWidget(self._confidence_caption, 1, 2, Qt.AlignmentFlag.AlignRight)
        for number, text in enumerate((self.reason, self.action, self.remarks), 2):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            layout.addWidget(text, number, 1, 1, 2)
        layout.setColumnStretch(1, 1)

    def show_diagnosis(self, diagnosis: Diagnosis, specimen: str) -> None:
        finding, mark = standing(diagnosis.findings), sign_off_mark(diagnosis.findings)
        self.set_tone(finding.outcome)
        self._icon.show_icon(finding.outcome, finding.outcome)
        headline = headline_text(finding)
        self.headline.setText(tr("{name} ({note})", name=headline, note=mark) if mark else headline)
        self.subject.setText(_subject(diagnosis, specimen))
        self.subject.setToolTip(tooltip(str(diagnosis.source.path)))
        self.confidence.setText(confidence_text(finding))
        self._confidence_caption.setVisible(finding.confidence is not None)
        self.reason.setText(reason_text(finding, file_named=False))
        self.action.setText(action_text(finding))
        self.action.setVisible(bool(finding.actions))
        signed = [named(*fact) for fact in sign_off_facts(diagnosis.findings)]
        self.remarks.setText("\n".join(filter(None, [*signed, say(*diagnosis.remarks)])))
        self.remarks.setVisible(bool(self.remarks.text()))


def _subject(diagnosis: Diagnosis, specimen: str) -> str:
    parts = [diagnosis.source.path.name]
    if specimen not in diagnosis.source.path.name:
        parts.append(tr("specimen {name}", name=specimen))
    if measured := diagnosis.measurement:
        if measured.bearing:
            parts.append(tr("bearing {name}", name=bearing_text(measured)))
        parts.append(speed_text(measured))
    return "  ·  ".join(filter(None, parts))
