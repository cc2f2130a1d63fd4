"""The dialog that accepts, rejects or reopens a lot, under a name."""

from PySide6.QtWidgets import QWidget

from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.diagnosis.sign_off import LONGEST_TEXT
from engine.presentation.reports.grading import decision_answer, lot_answer
from engine.records.lab.items import Decision
from engine.records.lab.lots import LotWriter, decided
from gui.lab.saving import NameField, SavingDialog
from gui.tasks import Job
from gui.widgets.controls import BoundedText, choice_box, label


class DecisionDialog(SavingDialog):
    """`saved` carries the lot with its decision, once the history holds both."""

    def __init__(self, parent: QWidget, writer: LotWriter) -> None:
        super().__init__(parent, tr("Decide on the lot"))
        self._writer, kept = writer, writer.latest
        open_choices = {phrase("Accept the lot"): "accepted", phrase("Reject the lot"): "rejected"}
        choices = {phrase("Reopen the lot"): "reopened"} if kept.decision else open_choices
        self.outcome_box = choice_box(tr("Decision"), choices)
        self.outcome_box.setPlaceholderText(tr("Choose"))
        self.outcome_box.setCurrentIndex(0 if kept.decision else -1)
        self.reason = BoundedText(tr("Needed if the decision does not follow from the grades"), LONGEST_TEXT)
        self.name = NameField()
        self.form.addRow(label(decision_answer(kept).subject, "muted", wrap=True))
        self.form.addRow(label(lot_answer(kept.lot).headline, "heading"))
        self.form.addRow(tr("Decision"), self.outcome_box)
        self.form.addRow(tr("&Reason"), self.reason)
        self.form.addRow(tr("Your &name"), self.name)
        self.resize(520, 280)

    def job(self) -> Job:
        if not (outcome := self.outcome_box.currentData()):
            raise InputError(phrase("No decision is chosen."), phrase("Accept or reject the lot."))
        reason, writer = self.reason.toPlainText().strip(), self._writer
        kept = decided(writer.latest, Decision(outcome=outcome, author=self.name.signed(), text=reason))
        return lambda control: writer.write_decided(kept)
