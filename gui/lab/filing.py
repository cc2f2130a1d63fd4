"""The dialogs that enter a job or specimen, file diagnoses under them, and add a note or photos."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.counts import counted
from engine.core.language.phrases import Text, tr
from engine.presentation.wording.record import FIELD_NAMES
from engine.records import history
from engine.records.history_file import opened
from engine.records.lab import filing, timeline
from engine.records.lab.finding import Groups, find
from engine.records.lab.items import LONGEST_FIELD, LONGEST_NOTE, Item, Job, Note, Specimen, folded
from gui import tasks
from gui.export.pictures import PhotoList
from gui.lab.saving import NameField, SavingDialog
from gui.results.result import Result
from gui.widgets.controls import BoundedText, confirm, label

_JOB, _SPECIMEN = ("name", "customer", "order"), ("serial", "bearing", "description")
_JOBS_OFFERED = 500


class FilingDialog(SavingDialog):
    """A job and a specimen; either may be left blank. `saved` carries the specimen's id, or the job's.

    An item that has an id is edited. With no `specimen`, only the job's fields are shown.
    """

    def __init__(self, parent: QWidget, title: Text, job: Job, specimen: Specimen | None) -> None:
        super().__init__(parent, title)
        self._job, self._specimen = job, specimen
        self._known: dict[str, tuple[Job, list[Specimen]]] = {}
        self._filled: Job | None = job if job.name else None  # the job whose fields are on show
        self.fields: dict[str, QLineEdit] = {}
        self._offers = {name: QStringListModel(self) for name in ("name", "customer", "serial")}
        for name in (*_JOB, *(_SPECIMEN if specimen else ())):
            self.fields[name] = field = QLineEdit(
                getattr(job if name in _JOB else specimen, name), maxLength=LONGEST_FIELD
            )
            self.form.addRow(str(FIELD_NAMES[name]), field)
            if name in self._offers:
                completer = QCompleter(self._offers[name], self)
                completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
                completer.setFilterMode(Qt.MatchFlag.MatchContains)
                field.setCompleter(completer)
        if specimen:
            self.fields["name"].setPlaceholderText(tr("A new or an earlier job, or none"))
            self.fields["description"].setPlaceholderText(tr("What it is, such as Idler bearing"))
        self._reader = tasks.Task(self, self._offer)
        if not job.id:
            self.fields["name"].textChanged.connect(self._follow_job)
            self._reader.start(lambda control: find(history.Search(), specimens=_JOBS_OFFERED).groups)
        self.setMinimumWidth(480)

    def _offer(self, groups: Groups) -> None:
        self._known = {folded(job.name): (job, own) for job, own in reversed(groups) if job}
        self._offers["name"].setStringList([job.name for job, _ in groups if job])
        self._offers["customer"].setStringList(
            [*{job.customer: None for job, _ in groups if job and job.customer}]
        )

    def _follow_job(self) -> None:
        """Fill in an earlier job's customer and order, and clear them if the name no longer matches it."""
        job, specimens = self._known.get(folded(self.fields["name"].text()), (None, []))
        for name in _JOB[1:]:
            if job or (self._filled and self.fields[name].text() == getattr(self._filled, name)):
                self.fields[name].setText(getattr(job, name, ""))
        self._filled = job
        self._offers["serial"].setStringList([each.serial for each in specimens])

    def typed(self) -> tuple[Job, Specimen | None]:
        name, customer, order, *others = (field.text() for field in self.fields.values())
        # An item with no id only filled the fields, so one that is created from them is dated now.
        job = replace(self._job if self._job.id else Job(), name=name, customer=customer, order=order)
        if not (shown := self._specimen):
            return job, None
        serial, bearing, description = others
        specimen = shown if shown.id else Specimen(lot=shown.lot)
        return job, replace(specimen, serial=serial, bearing=bearing, description=description)

    def job(self) -> tasks.Job:
        job, specimen = self.typed()
        if not (specimen.serial if specimen else job.name + job.customer + job.order).strip():
            raise filing.nameless_error(specimen or job)
        return lambda control: filing.file_under(job, specimen)

    def refuse(self, error: InputError) -> None:
        """Offer to merge the specimen with the one whose serial number it was given."""
        question = tr(
            "Merge the two into one specimen? It then holds the diagnoses, notes, teardowns and reports of "
            "both. This cannot be undone."
        )
        if isinstance(error, filing.SerialTaken) and confirm(self, f"{error.cause}\n{question}", tr("Merge")):
            job, specimen = self.typed()
            self.task.start(lambda control: filing.file_under(job, specimen, merge=True))
        else:
            super().refuse(error)


class FileDiagnosesDialog(FilingDialog):
    def __init__(self, parent: QWidget, results: Sequence[Result], job: Job, specimen: Specimen) -> None:
        super().__init__(parent, tr("File under a job and specimen"), job, specimen)
        self._results = results
        self._several = len({each.record.specimen for each in results}) > 1
        subject = results[0].record.path.name if len(results) == 1 else counted(len(results), "recording")
        self.form.insertRow(0, label(subject, "heading", wrap=True))
        if self._several:
            self.fields["serial"].setPlaceholderText(tr("Empty keeps each one's own"))

    def job(self) -> tasks.Job:
        ids, (job, specimen) = [each.kept_id() for each in self._results], self.typed()
        assert specimen
        keeps_own = self._several and not specimen.serial.strip()
        return lambda control: filing.file_under(job, None if keeps_own else specimen, ids)


def read_filing(results: Sequence[Result], control: Control) -> tuple[Sequence[Result], Job, Specimen]:
    """Return the results with the job and specimen that they share, as fields for `FileDiagnosesDialog`."""
    owners, measured = {each.record.owner for each in results}, results[0].diagnosis().measurement
    with opened(to_read=True) as database:
        jobs, specimens = zip(*(timeline.job_and_specimen(database, each) for each in owners), strict=True)
    new = Specimen(bearing=measured.bearing.name if measured and measured.bearing else "")
    job = (len(set(jobs)) == 1 and jobs[0]) or Job()
    specimen = (len(owners) == 1 and specimens[0]) or new
    # Without their ids they are looked up by name, so that typing another name files elsewhere.
    return results, replace(job, id=""), replace(specimen, id="")


class NoteDialog(SavingDialog):
    def __init__(self, parent: QWidget, owner: Item) -> None:
        super().__init__(parent, tr("Add a note or photos"))
        self._owner = owner.id
        self.text = BoundedText(tr("Load, mounting, lubricant, what you saw…"), LONGEST_NOTE)
        self.photos, self.name = PhotoList(), NameField()
        self.photos.refused.connect(self.message.show_error)
        self.wait_for(self.photos.reader)
        self.photos.list.setMaximumHeight(110)
        self.form.addRow(label(owner.key(), "heading", wrap=True))
        self.form.addRow(tr("Note"), self.text)
        self.form.addRow(tr("Photos"), self.photos)
        self.form.addRow(tr("Your &name"), self.name)
        self.resize(560, 420)

    def job(self) -> tasks.Job:
        note = Note(owner=self._owner, text=self.text.toPlainText().strip(), author=self.name.signed())
        photos = self.photos.photos()
        return lambda control: filing.add_note(note, photos)
