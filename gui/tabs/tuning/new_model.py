"""The bar under a newly tuned model: it is saved and reported here, and put to use once it is approved."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.core.control import Control
from engine.core.language.phrases import tr
from engine.presentation.reports.training import training_report
from engine.records.model_file import SUFFIX, save_model
from gui import file_dialogs
from gui.export.dialog import export
from gui.tasks import Task
from gui.widgets.controls import ElidedLabel, button, explained
from gui.widgets.layouts import fill, row
from gui.widgets.message import MessageBar
from gui.workspace import Workspace

if TYPE_CHECKING:
    from engine.learning.model import Model


class NewModelBar(QWidget):
    approved = Signal(object)  # the model's new card

    def __init__(self, workspace: Workspace, message: MessageBar) -> None:
        super().__init__()
        self._workspace, self._message = workspace, message
        self._saver = Task(self, self._saved, message.show_error)
        self.model: Model | None = None
        self._path: Path | None = None
        self.status = ElidedLabel(role="muted")
        self.approver = explained(
            QLineEdit(placeholderText=tr("Your name"), maxLength=80), tr("Kept in the model.")
        )
        self.approver.setFixedWidth(170)
        self.approve_button = button(
            tr("Approve and use"), self._approve, tr("Diagnosis then uses this model."), primary=True
        )
        self.save_button = button(tr("Save model…"), self._ask_path, tr("Keep it for diagnosis."))
        self.report_button = button(tr("Training report…"), self._export)
        fill(
            self,
            row((self.status, 1), self.report_button, self.save_button, self.approver, self.approve_button),
        )
        self.approver.textChanged.connect(self._refresh)
        workspace.model_changed.connect(self._refresh)
        self.hide()

    @property
    def in_use(self) -> bool:
        return bool(self.model and self._workspace.model and _same(self.model, self._workspace.model))

    @property
    def would_be_lost(self) -> bool:
        return bool(self.model and not (self.in_use or self.model.card.approver or self._path))

    def offer(self, model: "Model") -> None:
        """Take a new model. It goes into use at once only if it displaces no other."""
        self.model = model
        self._path = self._workspace.model_path if self.in_use else None
        if not (self._workspace.model or self._workspace.model_loader.running):
            self._workspace.use_model(model)
        self._refresh()
        self.show()

    def _refresh(self) -> None:
        if not self.model:
            return
        card = self.model.card
        if not self.in_use:
            status = tr(
                "Version {version}. Diagnosis will not use it until you approve it.", version=card.version
            )
        elif card.approver:
            status = tr(
                "Version {version}, in use, approved by {name}.", version=card.version, name=card.approver
            )
        else:
            status = tr("Version {version}, in use, not yet approved.", version=card.version)
        self.status.setText(status)
        name = self.approver.text().strip()
        self.approve_button.setEnabled(bool(name) and not (self.in_use and name == card.approver))

    def _approve(self) -> None:
        from engine.workflows.evaluate import approved

        assert self.model
        self.model = approved(self.model, self.approver.text())
        self._workspace.use_model(self.model)
        self.approved.emit(self.model.card)
        if self._path:  # so that its file names the approver too
            self._save(self._path)

    def _ask_path(self) -> None:
        assert self.model
        manifest, version = self._workspace.manifest_path, self.model.card.version
        name = f"{manifest.stem if manifest else 'model'}{f'-{version}' if version > 1 else ''}{SUFFIX}"
        path = file_dialogs.model_to_save(self, name)
        if path and path == self._workspace.model_path and not self.in_use:
            self._message.show_error(
                tr("That is the file of the model in use. Approve this one first, or choose another name.")
            )
        elif path:
            self._save(path)

    def _save(self, path: Path) -> None:
        model = self.model
        assert model

        def job(control: Control) -> "tuple[Model, Path]":
            save_model(model, path)
            return model, path

        self._saver.start(job)

    def _saved(self, saved: "tuple[Model, Path]") -> None:
        model, path = saved
        if model is self.model:
            self._path = path
        if self._workspace.model and _same(model, self._workspace.model):
            self._workspace.use_model(model, path)
        self._message.show_success(tr("Saved {path}.", path=path))

    def _export(self) -> None:
        assert self.model
        card = self.model.card
        if path := export(self, f"Training {card.identity}", partial(training_report, card)):  # not shown
            self._message.show_success(tr("Saved {path}.", path=path))


def _same(one: "Model", other: "Model") -> bool:
    return one.card.identity == other.card.identity
