"""The card that sums up a diagnosis: the place, its numbers and what to do next, with the reasons folded."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QToolButton

from engine.core.language.phrases import capitalized, paragraph, tr
from engine.diagnosis.result import Diagnosis
from engine.diagnosis.sign_off import standing
from engine.presentation.reports.analyst import sign_off_facts
from engine.presentation.reports.content import named
from engine.presentation.wording.damage import (
    grounds_text,
    interval_text,
    is_graded_alone,
    length_in,
    length_text,
    stage_text,
)
from engine.presentation.wording.findings import (
    action_text,
    bearing_text,
    confidence_text,
    headline_text,
    reason_text,
    rms_text,
    sign_off_mark,
    speed_text,
)
from engine.presentation.wording.notices import say
from gui.widgets.controls import ElidedLabel, IconView, TonedCard, label, tooltip


class VerdictCard(TonedCard):
    def __init__(self) -> None:
        super().__init__()
        self._icon = IconView("healthy", "healthy", 36)
        self.headline, self.subject = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self._figures = [(label(role="heading"), label(role="muted")) for _ in range(4)]
        self.severity, self.length, self.confidence, self.level = (value for value, _ in self._figures)
        self.action, self.reason = label(role="heading", wrap=True), label(wrap=True)
        self.remarks, self.signed = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.fold = QToolButton(autoRaise=True)
        self.fold.setCheckable(True)
        self.fold.setText(tr("Reasons"))
        self.fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.fold.toggled.connect(self._show_reasons)
        self._is_answer = True
        layout = QGridLayout(self)
        layout.setContentsMargins(16, 8, 14, 6)
        layout.setHorizontalSpacing(16)
        layout.setVerticalSpacing(2)
        layout.addWidget(self._icon, 0, 0, 2, 1)
        layout.addWidget(self.headline, 0, 1, 2, 1)
        for column, pair in enumerate(self._figures, 2):
            for line, text in enumerate(pair):
                layout.addWidget(text, line, column, Qt.AlignmentFlag.AlignRight)
        layout.addWidget(self.subject, 2, 1, 1, 4)
        layout.addWidget(self.fold, 2, 5, Qt.AlignmentFlag.AlignRight)
        for line, text in enumerate((self.action, self.signed, self.reason, self.remarks), 3):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            layout.addWidget(text, line, 1, 1, 5)
        layout.setColumnStretch(1, 1)

    def show_diagnosis(self, diagnosis: Diagnosis, specimen: str) -> None:
        finding, mark = standing(diagnosis.findings), sign_off_mark(diagnosis.findings)
        self.set_tone(finding.outcome)
        self._icon.show_icon(finding.outcome, finding.outcome)
        headline = headline_text(finding)
        self.headline.setText(tr("{name} ({note})", name=headline, note=mark) if mark else headline)
        self.subject.setText(_subject(diagnosis, specimen))
        self.subject.setToolTip(tooltip(str(diagnosis.source.path)))
        length, measured = length_in(finding), diagnosis.measurement
        figures = (
            (
                capitalized(stage_text(finding)),
                tr("with no baseline") if is_graded_alone(finding) else tr("severity"),
            ),
            (length_text(length), interval_text(length) or tr("defect length")),
            (confidence_text(finding), tr("confidence")),
            (rms_text(measured.indicators.rms, measured.unit) if measured else "", tr("RMS")),
        )
        for labels, (value, caption) in zip(self._figures, figures, strict=True):
            for each, text in zip(labels, (value, caption), strict=True):
                each.setText(text)
                each.setVisible(bool(value))
        self.action.setText(action_text(finding))
        self.signed.setText("\n".join(named(*fact) for fact in sign_off_facts(diagnosis.findings)))
        self.reason.setText(paragraph([reason_text(finding, file_named=False), grounds_text(finding)]))
        self.remarks.setText(say(*diagnosis.remarks))
        self._is_answer = finding.verdict in ("fault", "healthy")
        self._show_reasons()

    def _show_reasons(self) -> None:
        """Fold only the reasons for an answer. Where there is none, the reason is what the user needs."""
        unfolded = self.fold.isChecked()
        self.fold.setArrowType(Qt.ArrowType.DownArrow if unfolded else Qt.ArrowType.RightArrow)
        self.fold.setVisible(self._is_answer)
        self.reason.setVisible(unfolded or not self._is_answer)
        for text in (self.action, self.signed, self.remarks):
            text.setVisible(bool(text.text()))


def _subject(diagnosis: Diagnosis, specimen: str) -> str:
    parts = [diagnosis.source.path.name]
    if specimen not in diagnosis.source.path.name:
        parts.append(tr("specimen {name}", name=specimen))
    if measured := diagnosis.measurement:
        if measured.bearing:
            parts.append(tr("bearing {name}", name=bearing_text(measured)))
        parts.append(speed_text(measured))
    return "  ·  ".join(filter(None, parts))
