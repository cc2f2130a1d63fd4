"""The dialog in which the analyst confirms or overrules a verdict. The answer is stored in the history."""

from datetime import datetime

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QVBoxLayout, QWidget

from engine.core.bearings.places import CONDITION_NAMES, FAULT_LINES, Location
from engine.core.language.phrases import capitalized, phrase, tr
from engine.diagnosis.result import Diagnosis, SignOff, Verdict
from engine.diagnosis.sign_off import LONGEST_NAME, LONGEST_TEXT, confirms, standing
from engine.presentation.wording.findings import VERDICT_NAMES, headline_text, signed_verdict_text
from engine.records import history
from gui.preferences import preferences
from gui.results.result import Result
from gui.tasks import Task
from gui.widgets.controls import BoundedText, button, choice_box, label, row
from gui.widgets.message import MessageBar

_VERDICTS: tuple[Verdict, ...] = ("fault", "healthy", "inconclusive", "bad_signal")
_KEPT = phrase("The program's verdict is kept beside yours. Tables and reports show yours, marked as such.")


class SignOffDialog(QDialog):
    signed = Signal(object)  # the Diagnosis, as stored in the history after signing

    def __init__(self, result: Result, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Sign off"))
        self._result, self._findings = result, result.record.findings
        now = standing(self._findings)
        verdicts = dict.fromkeys([*_VERDICTS, self._findings.verdict])
        self.verdict_box = choice_box(
            tr("Your verdict"), {str(VERDICT_NAMES[each]): each for each in verdicts}
        )
        self.verdict_box.setCurrentIndex(self.verdict_box.findData(now.verdict))
        places: list[Location] = [*FAULT_LINES, *(fault.location for fault in self._findings.faults)]
        self.places = {
            place: QCheckBox(capitalized(CONDITION_NAMES[place])) for place in dict.fromkeys(places)
        }
        for fault in now.faults:
            self.places[fault.location].setChecked(True)
        self.name = QLineEdit(str(preferences().value("analyst", "")), maxLength=LONGEST_NAME)
        self.reason = BoundedText(tr("What you saw, in the signal or on the bearing"), LONGEST_TEXT)
        self.action = QLineEdit(maxLength=LONGEST_TEXT)
        self.message = MessageBar()
        self.sign_button = button("", self._sign, primary=True)
        self.sign_button.setDefault(True)
        self._task = Task(self)
        self._lay_out()
        self.resize(620, 360)
        self._task.failed.connect(self.message.show_error)
        self._task.done.connect(self._finish)
        for changed in (self.verdict_box.currentIndexChanged, self._task.started, self._task.ended):
            changed.connect(self._show_state)
        for box in self.places.values():
            box.toggled.connect(self._show_state)
        self._show_state()

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.addRow(tr("Recording"), label(self._result.record.path.name, wrap=True))
        form.addRow(tr("Program's verdict"), label(headline_text(self._findings), "heading", True))
        if self._findings.sign_offs:
            last = self._findings.sign_offs[-1]
            before = tr("{verdict}, by {analyst}", verdict=signed_verdict_text(last), analyst=last.analyst)
            form.addRow(tr("Signed before"), label(before, wrap=True))
        form.addRow(tr("Your &verdict"), self.verdict_box)
        form.addRow(tr("Where"), row(*self.places.values(), None))
        form.addRow(tr("&Reason"), self.reason)
        form.addRow(tr("Recommended &action"), self.action)
        form.addRow(tr("Your &name"), self.name)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 16, 16, 12)
        layout.addLayout(form)
        layout.addWidget(label(_KEPT, "muted", wrap=True))
        layout.addWidget(self.message)
        layout.addLayout(row(None, button(tr("Cancel"), self.reject), self.sign_button))

    def _typed(self) -> SignOff:
        places = tuple(place for place, box in self.places.items() if box.isChecked() and box.isEnabled())
        return SignOff(
            self.name.text().strip(),
            datetime.now().astimezone(),
            self.verdict_box.currentData(),
            places,
            self.reason.toPlainText().strip(),
            self.action.text().strip(),
        )

    def _show_state(self) -> None:
        for box in self.places.values():
            box.setEnabled(self.verdict_box.currentData() == "fault")
        agrees = confirms(self._typed(), self._findings)
        self.sign_button.setText(tr("Confirm") if agrees else tr("Overrule"))
        self.sign_button.setEnabled(not self._task.running)
        self.action.setPlaceholderText(tr("Empty keeps the program's") if agrees else tr("Optional"))

    def reject(self) -> None:
        if not self._task.running:  # a write in progress cannot be cancelled
            super().reject()

    def _sign(self) -> None:
        signed, result = self._typed(), self._result
        preferences().setValue("analyst", signed.analyst)
        self._task.start(lambda control: history.sign_off(result.kept_id(), signed))

    def _finish(self, diagnosis: Diagnosis) -> None:
        self.signed.emit(diagnosis)
        self.accept()
