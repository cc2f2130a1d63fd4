"""The card above a lot's table: its number and supplier, its counts and its decision."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.core.language.phrases import tr
from engine.presentation.reports.content import dotted, named
from engine.presentation.reports.grading import decision_answer, lot_answer
from engine.records.lab.items import LONGEST_FIELD
from engine.records.lab.lots import KeptLot
from gui.widgets.controls import ElidedLabel, TonedCard, fit_width, label
from gui.widgets.layouts import column, fill, row


class LotCard(TonedCard):
    named = Signal(str, str)  # the lot's number and supplier, as the user left them

    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self.headline, self.facts = ElidedLabel(role="title"), label(role="muted", wrap=True)
        self.number = QLineEdit(placeholderText=tr("Lot number"), maxLength=LONGEST_FIELD)
        self.supplier = QLineEdit(placeholderText=tr("Supplier"), maxLength=LONGEST_FIELD)
        for field, letters in ((self.number, 14), (self.supplier, 22)):
            field.setAccessibleName(field.placeholderText())
            fit_width(field, "0" * letters)
            field.editingFinished.connect(self._tell)
        line = row((self.headline, 1), self.number, self.supplier, *buttons)
        fill(self, column(line, self.facts), (16, 9, 9, 9))

    def show_lot(self, kept: KeptLot) -> None:
        answer = decision_answer(kept)
        self.set_tone(answer.tone)
        self.headline.setText(
            answer.headline if kept.decision else named(lot_answer(kept.lot).subject, answer.headline)
        )
        self.facts.setText(dotted(*(named(*fact) for fact in answer.facts)))
        for field, text in ((self.number, kept.header.number), (self.supplier, kept.header.supplier)):
            if not field.isModified():  # a new recording must not wipe what is being typed
                field.setText(text)
                field.setCursorPosition(0)
            field.setReadOnly(bool(kept.decision))

    def _tell(self) -> None:
        if self.number.isModified() or self.supplier.isModified():
            for field in (self.number, self.supplier):
                field.setModified(False)
            self.named.emit(*(" ".join(field.text().split()) for field in (self.number, self.supplier)))
