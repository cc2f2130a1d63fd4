"""The detail of the selected event: a diagnosis, a note, a teardown, an issued report, a run or a lot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from engine.core.control import Control
from engine.core.language.phrases import tr
from engine.diagnosis.result import Diagnosis
from engine.presentation.reports.content import Answer, Block, Facts, Heading, Text, dotted
from engine.presentation.reports.grading import bearings_table, decision_answer
from engine.presentation.reports.recording import recording_blocks
from engine.presentation.wording.record import earlier_text, event_blocks
from engine.records.history import Record
from engine.records.history_file import opened
from engine.records.lab import store
from engine.records.lab.attachments import Photo, copy_attachment, load_photos, viewing_copy
from engine.records.lab.items import IssuedReport, Note, Run
from engine.records.lab.lots import lot_under
from engine.records.lab.timeline import Event, ListedLot
from gui import file_dialogs
from gui.export.pictures import thumbnail
from gui.plots.envelope import EnvelopePlot
from gui.results.result import Result
from gui.tasks import Task
from gui.widgets.blocks_view import BlocksView
from gui.widgets.controls import button
from gui.widgets.layouts import column, fill, row
from gui.widgets.message import MessageBar
from gui.workspace import Workspace

_PHOTO = QSize(200, 150)
_MOST_BEARINGS = 200  # of a lot; its report has them all


@dataclass(frozen=True)
class _Shown:
    event: Event | None = None
    blocks: Sequence[Block] = ()
    photos: Sequence[Photo] = ()
    diagnosis: Diagnosis | None = None


class Preview(QWidget):
    def __init__(self, workspace: Workspace, message: MessageBar) -> None:
        super().__init__()
        self._workspace = workspace
        self._reader = Task(self, self._show, message.show_error)
        self._reader.failed.connect(lambda: self._show(_Shown()))
        self._opener = Task(
            self, lambda path: QDesktopServices.openUrl(QUrl.fromLocalFile(str(path))), message.show_error
        )
        self._copier = Task(
            self, lambda path: message.show_success(tr("Saved {name}.", name=path)), message.show_error
        )
        self.blocks = BlocksView()
        self.envelope: EnvelopePlot | None = None  # made when first needed, as plots slow start-up
        self.photos = QListWidget()
        self.photos.setViewMode(QListWidget.ViewMode.IconMode)
        self.photos.setMovement(QListWidget.Movement.Static)
        self.photos.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.photos.setIconSize(_PHOTO)
        self.photos.setGridSize(_PHOTO + QSize(16, 30))
        self.photos.setAccessibleName(tr("Photos"))
        self.photos.setToolTip(tr("Double-click a photo to open it."))
        self.open_button = button(tr("Open as issued"), self.open_report)
        self.copy_button = button(tr("Save a copy…"), self._save_copy, tr("The very file that was issued."))
        self.run_button = button(tr("Open in Trend"), self._open_run)
        buttons = row(None, self.copy_button, self.open_button, self.run_button)
        self._column = column((self.blocks, 2), (self.photos, 2), buttons)
        fill(self, self._column)
        self.photos.activated.connect(lambda index: self._open(self._shown.photos[index.row()].file))
        self._show(_Shown())

    def show_event(self, event: Event | None) -> None:
        if event:
            self._reader.start(partial(_read, event))
        else:
            self._reader.cancel()
            self._show(_Shown())

    def open_report(self) -> None:
        if isinstance(report := self._shown.event, IssuedReport):
            self._open(report.file)

    def _show(self, shown: _Shown) -> None:
        self._shown, diagnosis = shown, shown.diagnosis
        evidence = diagnosis.evidence if diagnosis else None
        if diagnosis and evidence:
            if not self.envelope:
                self.envelope = EnvelopePlot()
                self._column.insertWidget(1, self.envelope, 3)
            self.envelope.show_evidence(evidence, diagnosis.findings.location)
        if self.envelope:
            self.envelope.setVisible(bool(evidence))
        self.blocks.show_blocks(shown.blocks)
        self.photos.clear()
        for each in shown.photos:
            self.photos.addItem(
                QListWidgetItem(thumbnail(each, _PHOTO * self.devicePixelRatio()), each.caption)
            )
        self.photos.setVisible(bool(shown.photos))
        for each_button in (self.open_button, self.copy_button):
            each_button.setVisible(isinstance(shown.event, IssuedReport))
        self.run_button.setVisible(isinstance(shown.event, Run))

    def _open(self, attachment: str) -> None:
        self._opener.start(lambda control: viewing_copy(attachment))

    def _save_copy(self) -> None:
        report = self._shown.event
        assert isinstance(report, IssuedReport)
        suffix = Path(report.file).suffix
        name, kind = Path(report.name).stem + suffix, file_dialogs.files_of(tr("Report"), suffix)
        if path := file_dialogs.save_file(self, tr("Save the report"), "reports", name, kind):
            self._copier.start(lambda control: copy_attachment(report.file, path))

    def _open_run(self) -> None:
        assert isinstance(self._shown.event, Run)
        self._workspace.run_requested.emit(self._shown.event.folder)


def _read(event: Event, control: Control) -> _Shown:
    if isinstance(event, Record):
        diagnosis = Result(event).diagnosis()
        answer = recording_blocks(diagnosis, "")[0]
        assert isinstance(answer, Answer)
        return _Shown(event, _blocks_of(answer), diagnosis=diagnosis)
    if isinstance(event, ListedLot):
        return _Shown(event, _lot_blocks(event))
    return _Shown(event, event_blocks(event), load_photos(event.photos) if isinstance(event, Note) else ())


def _blocks_of(answer: Answer) -> list[Block]:
    return [
        Heading(answer.headline),
        Text(dotted(answer.subject, answer.aside), muted=True),
        Facts(answer.facts),
    ]


def _lot_blocks(listed: ListedLot) -> list[Block]:
    with opened(to_read=True) as database:
        kept, earlier = lot_under(database, listed.header), store.earlier_values(database, listed.header.id)
    lot = kept.lot
    table = bearings_table(replace(lot, grades=lot.grades[:_MOST_BEARINGS]))
    blocks = _blocks_of(decision_answer(kept))
    blocks += [Text(earlier_text(earlier), muted=True)] if earlier else []
    blocks.append(table.without(len(table.columns) - 1))
    if len(lot.grades) > _MOST_BEARINGS:
        blocks.append(Text(tr("The report lists all {count:,}.", count=len(lot.grades)), muted=True))
    return blocks
