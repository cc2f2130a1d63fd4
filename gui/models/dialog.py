"""The dialog that lists every saved or opened model, with its classes, bench, scores and date."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.numbers import moment
from engine.core.language.phrases import tr
from engine.learning.card import ModelCard
from engine.presentation.reports.acceptance import acceptance_text
from engine.presentation.reports.content import Facts, Text
from engine.presentation.reports.model import model_blocks
from engine.presentation.reports.reliance import reliance_text
from engine.presentation.reports.training import training_report
from engine.presentation.reports.verdicts import tally_text
from engine.records import model_list
from engine.records.model_file import load_model, read_card, save_model
from engine.records.session import is_unsaved_model
from gui import file_dialogs
from gui.export.dialog import export
from gui.tasks import Task
from gui.widgets.blocks_view import BlocksView
from gui.widgets.controls import button
from gui.widgets.dialogs import dialog_buttons
from gui.widgets.layouts import column
from gui.widgets.message import MessageBar
from gui.widgets.tables import TextTable
from gui.workspace import Workspace


@dataclass(frozen=True)
class _Listed:
    path: Path
    card: ModelCard | None = None
    saved_at: datetime | None = None
    problem: str = ""


class ModelsDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Models"))
        self._workspace = workspace
        self._listed: list[_Listed] = []
        self.message, self.about = MessageBar(), BlocksView()
        self._reader = Task(self, self._show, self.message.show_error)
        self._writer = Task(self, self._written, self.message.show_error)
        self.table = TextTable(
            [tr("Model"), tr("Classes"), tr("Bench"), tr("Score"), tr("Saved")], single=True
        )
        self.table.fit_columns(0, 2)
        add_button = button(
            tr("Open…"), self._open, tr("Add a model file, such as one from a colleague, and use it.")
        )
        self.save_button = button(tr("Save as…"), self._save_as)
        self.report_button = button(tr("Training report…"), self._report)
        self.remove_button = button(
            tr("Remove from list"), self._remove, tr("The model's file is not deleted.")
        )
        self.use_button = button(tr("Use this model"), self._use, primary=True)
        others = (add_button, self.save_button, self.report_button, self.remove_button)
        buttons = dialog_buttons(self, self.use_button, *others, None, leave=tr("Close"))
        self.setLayout(column(self.message, (self.table, 2), (self.about, 3), buttons))
        self.resize(940, 600)
        self.table.itemSelectionChanged.connect(self._follow_selection)
        self.table.doubleClicked.connect(self.use_button.click)
        workspace.model_list_changed.connect(self._read)
        self._follow_selection()
        self._read()

    def _read(self) -> None:
        self._reader.start(_read_list)

    def _show(self, listed: list[_Listed]) -> None:
        before = self._selected()
        self._listed = listed
        self.table.set_rows([self._cells(each) for each in listed])
        self.table.selectRow(
            next((at for at, each in enumerate(listed) if before and each.path == before.path), 0)
        )
        if not listed:
            self.about.show_blocks(
                [Text(tr("No models yet. Train one in the Tuning tab, or open a model file."))]
            )

    def _in_use(self, listed: _Listed) -> bool:
        model, path = self._workspace.model, self._workspace.model_path
        if path:
            return listed.path == path.absolute()
        return bool(model and listed.card and listed.card.identity == model.card.identity)

    def _cells(self, listed: _Listed) -> list[str]:
        name, card = listed.path.stem, listed.card
        if self._in_use(listed):
            name = tr("{name} (in use)", name=name)
        if not (card and listed.saved_at):
            return [name, "", "", tr("Cannot be opened"), ""]
        if card.held_out:
            score = tally_text(card.held_out, card)
        elif card.acceptance:
            score = acceptance_text(card.acceptance)
        else:
            score = tr(
                "{share:percent 1} on {split}", share=card.scores[0].accuracy, split=card.scores[0].title
            )
        bench = card.bench.name if card.bench else "–"
        return [name, str(len(card.classes)), bench, score, moment(listed.saved_at)]

    def _selected(self) -> _Listed | None:
        return None if (at := self.table.selected_row()) is None else self._listed[at]

    def _follow_selection(self) -> None:
        listed = self._selected()
        for each in (self.save_button, self.report_button, self.use_button):
            each.setEnabled(bool(listed and listed.card))
        self.remove_button.setEnabled(bool(listed and not self._in_use(listed)))
        if listed and listed.card:
            more = [(tr("What it goes by"), reliance_text(listed.card)), (tr("File"), str(listed.path))]
            self.about.show_blocks([*model_blocks(listed.card)[1:], Facts(more)])
        else:
            self.about.show_blocks([Text(listed.problem)] if listed else [])

    def _use(self) -> None:
        if listed := self._selected():
            self._workspace.load_model(listed.path)
            self.accept()

    def _open(self) -> None:
        if path := file_dialogs.model_to_open(self):
            self._workspace.load_model(path)
            self.accept()

    def _save_as(self) -> None:
        listed = self._selected()
        assert listed
        name = "Model.blmodel" if is_unsaved_model(listed.path) else listed.path.name  # not shown
        if path := file_dialogs.model_to_save(self, name):
            self._writer.start(partial(_copy, listed.path, path))

    def _remove(self) -> None:
        listed = self._selected()
        assert listed
        self._writer.start(lambda control: model_list.forget_model(listed.path))

    def _written(self, saved: Path | None) -> None:
        if saved:
            self.message.show_success(tr("Saved as {path}. It is now the model in use.", path=saved))
            self._workspace.load_model(saved)
        self._workspace.model_list_changed.emit()

    def _report(self) -> None:
        listed = self._selected()
        assert listed and listed.card
        name = f"Training {listed.path.stem}"  # not shown
        if path := export(self, name, partial(training_report, listed.card)):
            self.message.show_success(tr("The training report was saved as {path}.", path=path))


def _read_list(control: Control) -> list[_Listed]:
    listed = []
    for path in model_list.load_model_list().paths:
        control.check()
        try:
            listed.append(_Listed(path, read_card(path), datetime.fromtimestamp(path.stat().st_mtime)))
        except (InputError, OSError) as error:
            listed.append(_Listed(path, problem=str(error)))
    return listed


def _copy(source: Path, target: Path, control: Control) -> Path:
    save_model(load_model(source), target)
    return target
