"""Back up, restore, send a job and find moved recordings."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QWidget

from engine.core.control import Control
from engine.core.language.phrases import Text, phrase, tr
from engine.presentation.wording.record import packed_text, relinked_text, restored_text
from engine.records.backup import pack
from engine.records.backup.restore import Restored, restore
from engine.records.lab.items import Job
from engine.records.lab.relinking import relink
from gui import file_dialogs
from gui.tasks import Task
from gui.widgets.controls import action, button, label, open_dialog, tick_box
from gui.widgets.layouts import column, fill, panel, row
from gui.widgets.message import MessageBar
from gui.widgets.progress import ProgressPanel
from gui.workspace import Workspace

_BACKUPS = file_dialogs.files_of(phrase("BearingLab backups"), ".zip")


def transfer_actions(parent: QWidget, workspace: Workspace) -> list[QAction]:
    return [
        action(parent, tr("Back up everything…"), partial(back_up, parent)),
        action(parent, tr("Restore a backup or a job…"), partial(restore_backup, parent, workspace)),
        action(parent, tr("Find moved recordings…"), partial(find_moved, parent, workspace)),
    ]


def back_up(parent: QWidget) -> None:
    about = tr(
        "One file holds the history, jobs, specimens, lots, photos and issued reports, with your models, "
        "benches, bearings and limits. Keep it on another disk."
    )
    open_dialog(PackDialog(parent, tr("Back up everything"), about, "BearingLab backup", ""))  # not shown


def send_job(parent: QWidget, job: Job) -> None:
    about = tr(
        "One file holds the job “{name}”, with its specimens, diagnoses, photos, reports and the models that "
        "were used. Your colleague opens it with Restore.",
        name=job.name,
    )
    name = f"BearingLab job {job.name}"  # not shown
    open_dialog(PackDialog(parent, tr("Send a job"), about, name, job.id))


def restore_backup(parent: QWidget, workspace: Workspace) -> None:
    if path := file_dialogs.open_file(parent, tr("Restore a backup or a job"), "backups", _BACKUPS):
        about = tr("{name} is merged with what is here. Nothing of yours is removed.", name=path.name)
        dialog = TransferDialog(parent, tr("Restore a backup or a job"), about)
        dialog.task.done.connect(partial(_restored, dialog, workspace))
        for changed in (workspace.history_changed, workspace.library_changed, workspace.model_list_changed):
            dialog.task.ended.connect(changed)  # a cancelled restore keeps what it had added
        dialog.task.cancelled.connect(
            partial(dialog.message.show_info, tr("Stopped. Restore again to add the rest."))
        )
        dialog.run(partial(restore, path))


def _restored(dialog: "TransferDialog", workspace: Workspace, restored: Restored) -> None:
    dialog.tell(restored_text(restored), not restored.remarks)
    if restored.model and not workspace.model:
        workspace.load_model(restored.model)


def find_moved(parent: QWidget, workspace: Workspace) -> None:
    if folder := file_dialogs.open_folder(parent, tr("Find moved recordings"), "recordings"):
        about = tr(
            "{folder} and its subfolders are searched for the recordings that the history has lost. "
            "Each is recognised by its contents, even if it was renamed.",
            folder=folder,
        )
        dialog = TransferDialog(parent, tr("Find moved recordings"), about)
        dialog.task.done.connect(lambda counts: dialog.tell(relinked_text(*counts), not counts[1]))
        dialog.task.ended.connect(workspace.history_changed)
        dialog.run(partial(relink, folder))


class TransferDialog(QDialog):
    """Shows a long job's progress, and then its outcome until it is closed."""

    def __init__(self, parent: QWidget, title: Text, about: Text, *more: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(str(title))
        self.message = MessageBar()
        self.task = Task(self, failed=self.message.show_error)
        self.close_button = button(tr("Close"), self.reject)
        buttons = panel(row(None, self.close_button, *more))
        self.column = column(label(about, wrap=True), ProgressPanel(self.task), self.message, None, buttons)
        fill(self, self.column, (16, 16, 16, 12))
        self.task.failed.connect(self._make_room)
        self.task.started.connect(buttons.hide)  # meanwhile, the progress bar has its own Cancel
        self.task.ended.connect(buttons.show)
        self.finished.connect(self.task.cancel)
        self.resize(600, 150)

    def run(self, job: Callable[[Control], object]) -> None:
        open_dialog(self)
        self.task.start(job)

    def tell(self, outcome: str, complete: bool) -> None:
        (self.message.show_success if complete else self.message.show_warning)(outcome)
        self._make_room()

    def _make_room(self) -> None:
        self.resize(self.width(), max(self.height(), self.column.heightForWidth(self.width())))


class PackDialog(TransferDialog):
    def __init__(self, parent: QWidget, title: Text, about: Text, name: str, job: str) -> None:
        save_button = button(tr("Save as…"), self._save, primary=True)
        super().__init__(parent, title, about, save_button)
        self._name, self._job, self._path, self.save_button = name, job, Path(), save_button
        save_button.setDefault(True)
        self.recordings_box = tick_box(tr("Add the recordings themselves, which may be large"), bool(job))
        self.column.insertWidget(1, self.recordings_box)
        self.task.done.connect(lambda packed: self.tell(packed_text(packed, self._path), not packed.missing))

    def _save(self) -> None:
        name = f"{self._name} {date.today()}.zip"
        if path := file_dialogs.save_file(self, self.windowTitle(), "backups", name, _BACKUPS):
            self._path = path
            self.message.clear()
            self.task.start(
                partial(pack.back_up, path, recordings=self.recordings_box.isChecked(), job=self._job)
            )
