"""The one dialog for what is true of a bearing: a sign-off from the signal, or what its teardown found."""

from collections.abc import Sequence
from datetime import datetime

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from engine.core.errors import InputError
from engine.core.language.counts import counted
from engine.core.language.phrases import paragraph, phrase, tr
from engine.diagnosis.result import Diagnosis, SignOff, Verdict
from engine.diagnosis.sign_off import LONGEST_TEXT, check_sign_off, confirms, standing
from engine.presentation.reports.teardown import teardown_text
from engine.presentation.wording.findings import VERDICT_NAMES, headline_text, signed_verdict_text
from engine.records import history
from engine.records.lab.attachments import Photo, load_photos
from engine.records.lab.filing import record_teardown
from engine.records.lab.issuing import Subject, teardowns_for
from engine.records.lab.items import LONGEST_FIELD, Teardown
from gui.export.pictures import PhotoList
from gui.lab.saving import NameField, SavingDialog
from gui.preferences import preferences
from gui.results.damage_grid import DamageGrid
from gui.results.labelling import Labeller, known_classes
from gui.results.result import Result
from gui.tasks import Job, Task
from gui.widgets.controls import BoundedText, choice_box, label, select, tick_box, tooltip
from gui.workspace import Workspace

_VERDICTS: tuple[Verdict, ...] = ("fault", "healthy", "inconclusive", "bad_signal")
_KEPT = phrase("The program's verdict is kept beside yours. Tables and reports show yours, marked as such.")


class SignOffDialog(SavingDialog):
    """Signs one result or several alike. With none, it records only the teardown of the specimen `owner`."""

    signed = Signal(object)  # each Diagnosis, as stored in the history after signing

    def __init__(
        self,
        results: Sequence[Result],
        parent: QWidget,
        workspace: Workspace,
        owner: str = "",
        labeller: Labeller | None = None,
    ) -> None:
        super().__init__(parent, tr("Sign off"))
        self._results = results
        self._workspace, self._owner, self._labeller = workspace, owner, labeller
        self._edited = False  # whether the user has chosen a verdict or a place
        self._earlier: Teardown | None = None
        own = [each.record.findings for each in results]
        verdicts = dict.fromkeys([*_VERDICTS, *(each.verdict for each in own)])
        self.teardown_box = QCheckBox(tr("I opened the bearing: record the &teardown"))
        self.verdict_box = choice_box(tr("Your verdict"), {VERDICT_NAMES[each]: each for each in verdicts})
        self.grid = DamageGrid(fault.location for each in own for fault in each.faults)
        self.places = self.grid.places
        self.reason = BoundedText(tr("What you saw, in the signal or on the bearing"), LONGEST_TEXT)
        self.action, self.name, self.photos = QLineEdit(maxLength=LONGEST_TEXT), NameField(), PhotoList()
        self.serial = QLineEdit(maxLength=LONGEST_FIELD)
        self.serial.setToolTip(tooltip(tr("The physical bearing. It keeps one bearing out of its own test.")))
        wanted = preferences().value("teardown/dataset") not in (False, "false")
        self.dataset_box = tick_box(tr("Add the recordings to the &dataset, to train on"), wanted)
        self.label_box = QComboBox(editable=True)
        self.label_box.addItems(sorted(known_classes(workspace)))
        self.label_box.setCurrentIndex(-1)
        typed_label = self.label_box.lineEdit()
        assert typed_label
        typed_label.setMaxLength(LONGEST_FIELD)
        typed_label.setPlaceholderText(tr("Empty takes the place of the damage"))
        self._lay_out()
        self._connect()
        self._follow_teardown_box()
        self.teardown_box.setChecked(not results)
        self.teardown_box.setEnabled(bool(results))

    def _lay_out(self) -> None:
        form, records = self.form, [each.record for each in self._results]
        if len(records) == 1:
            findings = records[0].findings
            form.addRow(tr("Recording"), label(records[0].path.name, wrap=True))
            form.addRow(tr("Program's verdict"), label(headline_text(findings), "heading", True))
            for last in findings.sign_offs[-1:]:
                before = tr(
                    "{verdict}, by {analyst}", verdict=signed_verdict_text(last), analyst=last.analyst
                )
                form.addRow(tr("Signed before"), label(before, wrap=True))
        elif records:
            every = tr("This applies to all {recordings}.", recordings=counted(len(records), "recording"))
            form.addRow(label(every, "heading"))
        form.addRow("", self.teardown_box)
        form.addRow(tr("Your &verdict"), self.verdict_box)
        form.addRow(tr("Where"), self.grid)
        form.addRow(tr("&Reason"), self.reason)
        form.addRow(tr("Photos"), self.photos)
        form.addRow(tr("Serial number"), self.serial)
        form.addRow(tr("Class for training"), self.label_box)
        form.addRow("", self.dataset_box)
        form.addRow(tr("Recommended &action"), self.action)
        form.addRow(tr("Your &name"), self.name)
        form.setRowVisible(self.action, bool(records))
        if records:
            form.addRow(label(_KEPT, "muted", wrap=True))
        unfiled = any(not each.specimen for each in records)
        self._teardown_rows = {  # whether a teardown shows each of them
            self.photos: True,
            self.serial: unfiled,
            self.label_box: bool(records),
            self.dataset_box: bool(records),
        }

    def _connect(self) -> None:
        self.wait_for(self.photos.reader)
        self.photos.refused.connect(self.message.show_error)
        self.teardown_box.toggled.connect(self._follow_teardown_box)
        self.verdict_box.currentIndexChanged.connect(self._show_state)
        for box in self.places.values():
            box.toggled.connect(self._show_state)
        for edited in (self.verdict_box.activated, *(box.clicked for box in self.places.values())):
            edited.connect(lambda: setattr(self, "_edited", True))
        self.saved.connect(self._announce)
        self._reader = Task(self, self._show_earlier)
        subject = Subject([each.record.id for each in self._results if each.record.id], self._owner)
        self._reader.start(
            lambda control: [(each, load_photos(each.photos)) for _, each in teardowns_for(subject)]
        )

    def _show_earlier(self, found: list[tuple[Teardown, Sequence[Photo]]]) -> None:
        """Start from the bearing's last teardown, so that a correction need not be typed afresh."""
        if len(found) == 1 and not self.photos.photos():
            self._earlier, photos = found[0]
            self.photos.add(photos)
            self.label_box.setEditText(self._earlier.label)
            self._follow_teardown_box()

    def _follow_teardown_box(self) -> None:
        opened = self.teardown_box.isChecked()
        for widget, wanted in self._teardown_rows.items():
            self.form.setRowVisible(widget, opened and wanted)
        self.grid.show_details(opened)
        if not self._edited:
            self._suggest(opened)
        self._show_state()
        self.form.activate()
        self.resize(720 if opened else 620, 600 if opened else 380)

    def _suggest(self, opened: bool) -> None:
        """Start from the verdict in force. A teardown never does, since its truth comes from inspection."""
        if opened:
            verdict = "healthy" if self._earlier and not self._earlier.damage else "fault"
            self.grid.show_damage(self._earlier.damage if self._earlier else ())
            if self._earlier and not self.reason.toPlainText():
                self.reason.setPlainText(self._earlier.text)
        elif self._results:
            now = standing(self._results[0].record.findings)
            verdict = now.verdict
            self.grid.tick(fault.location for fault in now.faults)
        else:
            return
        select(self.verdict_box, verdict)

    def _show_state(self) -> None:
        self.grid.setEnabled(self.verdict_box.currentData() == "fault")
        signed = self._typed("", "")
        agrees = all(confirms(signed, each.record.findings) for each in self._results)
        verb = tr("Confirm") if agrees else tr("Overrule")
        self.save_button.setText(tr("Save the teardown") if self.teardown_box.isChecked() else verb)
        self.action.setPlaceholderText(tr("Empty keeps the program's") if agrees else tr("Optional"))

    def _typed(self, name: str, reason: str) -> SignOff:
        verdict, action = self.verdict_box.currentData(), self.action.text().strip()
        return SignOff(name, datetime.now().astimezone(), verdict, self.grid.ticked(), reason, action)

    def job(self) -> Job:
        ids, name = [each.kept_id() for each in self._results], self.name.signed()
        remarks = self.reason.toPlainText().strip()
        if not self.teardown_box.isChecked():
            signed = self._typed(name, remarks)
            return lambda control: history.sign_off(ids, signed)
        if self.verdict_box.currentData() not in ("fault", "healthy"):
            raise InputError(phrase("A teardown finds damage or none."), phrase("Choose Fault or Healthy."))
        label = " ".join(self.label_box.currentText().split())
        teardown = Teardown(
            owner=self._owner, author=name, text=remarks, damage=self.grid.damage(), label=label
        )
        found = tr("Found on teardown: {found}.", found=teardown_text(teardown))
        check_sign_off(signed := self._typed(name, paragraph([found, remarks])[:LONGEST_TEXT]))
        photos, serial = self.photos.photos(), self.serial.text()
        return lambda control: record_teardown(teardown, photos, ids, signed, serial)

    def _announce(self, diagnoses: list[Diagnosis]) -> None:
        for each in diagnoses:
            self.signed.emit(each)
        if self.dataset_box.isVisible():
            preferences().setValue("teardown/dataset", self.dataset_box.isChecked())
            if self.dataset_box.isChecked():
                (self._labeller or self._own_labeller()).add([each.kept_id() for each in self._results])

    def _own_labeller(self) -> Labeller:
        """Return a labeller that outlives the dialog, and reports in the status bar."""
        workspace = self._workspace
        labeller = Labeller(workspace, workspace)
        for ended in (labeller.succeeded, labeller.failed):
            ended.connect(lambda outcome: workspace.status_requested.emit(str(outcome)))
        return labeller
