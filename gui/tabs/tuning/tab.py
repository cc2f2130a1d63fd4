"""The Tuning tab: one Start button, the searches as they run, and the model that they give."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QTabWidget, QVBoxLayout, QWidget

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.counts import counted
from engine.core.language.phrases import phrase, plural, tr
from engine.core.recording import Entry
from engine.learning.settings import ComparePlan
from engine.presentation.reports.content import named
from engine.presentation.reports.methods import method_words
from engine.presentation.reports.training import training_report
from engine.reading.datasets.classes import only_good
from engine.records.model_file import SUFFIX, save_model
from gui import file_dialogs
from gui.export.dialog import export
from gui.tabs.tuning.advanced import AdvancedPanel
from gui.tabs.tuning.compare_dialog import CompareDialog
from gui.tabs.tuning.comparison_view import ComparisonView
from gui.tabs.tuning.reliance_view import RelianceView
from gui.tabs.tuning.result_view import ResultView
from gui.tabs.tuning.search_view import SearchView
from gui.tasks import Job, Task
from gui.widgets.controls import ElidedLabel, action, button, open_dialog, row
from gui.widgets.empty_state import EmptyState
from gui.widgets.message import MessageBar
from gui.widgets.progress import ProgressPanel
from gui.workspace import Workspace

if TYPE_CHECKING:
    from engine.learning.model import Model
    from engine.workflows.compare import Contest

_NO_DATA = (
    phrase("Nothing to learn from yet"),
    phrase("In the Dataset tab, add recordings and label them: good bearings alone, or several classes."),
)
_ONLY_GOOD = (
    phrase("Ready to learn what good looks like"),
    phrase(
        "These are all good bearings. Press Start to draw limits from their spread. The model will pass what "
        "is like them, and say by how much anything else differs."
    ),
)
_READY = (
    phrase("Ready to tune"),
    phrase(
        "Press Start. A part of the data is set aside for an honest test, and a swarm searches the rest for "
        "the best settings. It usually takes a minute or less."
    ),
)


class TuningTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._model: Model | None = None
        self._contest: Contest | None = None
        self._plan = ComparePlan()
        self._tuned_on: Sequence[Entry] | None = None
        self.task, self._saver = Task(self), Task(self)
        self.message, self.progress = MessageBar(), ProgressPanel(self.task)
        self.summary = ElidedLabel(role="muted")
        self.start_button = button(tr("Start"), self._train, tr("Tune a model on the dataset."), primary=True)
        self.compare_button = button(
            tr("Compare methods…"), self._ask_methods, tr("Which one to trust on your data?")
        )
        self.advanced_button = button(
            tr("Advanced"), self._show_advanced, tr("The method, its budget and its bounds.")
        )
        self.advanced_button.setCheckable(True)
        self.advanced = AdvancedPanel()
        self._dataset_button = button(
            tr("Go to Dataset"), lambda: workspace.tab_requested.emit("dataset"), primary=True
        )
        self.empty = EmptyState(*_NO_DATA, self._dataset_button)
        self.search, self.result, self.comparison = SearchView(), ResultView(), ComparisonView()
        self.reliance = RelianceView()
        self.views = QTabWidget(documentMode=True)
        for view, title in (
            (self.search, tr("Search")),
            (self.result, tr("Result")),
            (self.reliance, tr("What it goes by")),
            (self.comparison, tr("Comparison")),
        ):
            self.views.setTabVisible(self.views.addTab(view, title), False)
        self._lay_out()
        self._connect()
        self._refresh()

    def _lay_out(self) -> None:
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self.views)
        bar = row(self.start_button, self.compare_button, self.summary, self.advanced_button)
        bar.setStretchFactor(self.summary, 1)
        body = QHBoxLayout()
        body.addWidget(self._stack, 1)
        body.addWidget(self.advanced)
        layout = QVBoxLayout(self)
        layout.addLayout(bar)
        layout.addWidget(self.message)
        layout.addWidget(self.progress)
        layout.addLayout(body, 1)
        self.advanced.hide()

    def _connect(self) -> None:
        for changed in (
            self._workspace.entries_changed,
            self.advanced.changed,
            self.task.started,
            self.task.ended,
        ):
            changed.connect(self._refresh)
        self.task.emitted.connect(self.search.take)
        self.task.done.connect(self._show_outcome)
        self.task.cancelled.connect(
            lambda: self.message.show_info(tr("Cancelled. The model in use is unchanged."))
        )
        for task in (self.task, self._saver):
            task.failed.connect(self.message.show_error)
        self._saver.done.connect(self._show_saved)
        self.result.save_requested.connect(self._save)
        self.result.report_requested.connect(self._export_training)
        self.comparison.model_requested.connect(self._adopt)
        self.comparison.report_requested.connect(self._export_comparison)

    def menu_actions(self) -> dict[str, list[QAction]]:
        start = action(self, tr("Start &tuning"), self.start_button.click, "Ctrl+T")
        return {"tools": [start, action(self, tr("Compare &methods…"), self.compare_button.click)]}

    def unfinished_work(self) -> str:
        return tr("Tuning is still running.") if self.task.running else ""

    def _refresh(self) -> None:
        entries = self._workspace.entries
        classes = len({entry.label for entry in entries} - {""})
        good = only_good(entries)
        self.start_button.setEnabled(bool(entries) and not self.task.running)
        self.compare_button.setEnabled(self.start_button.isEnabled() and not good)
        self.comparison.model_button.setEnabled(not self.task.running)
        self.empty.set_text(*(_ONLY_GOOD if good else _READY if classes > 1 else _NO_DATA))
        self._dataset_button.setVisible(classes < 2 and not good)
        size = plural("{recordings} in {count:,} class", "{recordings} in {count:,} classes", classes)
        method = self.advanced.method().name
        parts = [
            str(size.given(recordings=counted(len(entries), "recording"))),
            tr("From good bearings alone") if good else named(method, method_words(method)),
        ]
        if self._tuned_on is not None and self._tuned_on != entries:
            parts.append(tr("What is shown below is of the dataset before its last change"))
        self.summary.setText("   ·   ".join(parts) if entries else "")

    def _show_advanced(self) -> None:
        self.advanced.setVisible(self.advanced_button.isChecked())

    def _train(self) -> None:
        self._start([self.advanced.method().name], None)

    def _ask_methods(self) -> None:
        dialog = CompareDialog(self, self._plan, self.advanced.method().name)
        dialog.chosen.connect(self._compare)
        open_dialog(dialog)

    def _compare(self, plan: ComparePlan) -> None:
        self._plan = plan
        self._start(plan.methods, plan)

    def _start(self, methods: Sequence[str], plan: ComparePlan | None) -> None:
        entries, bench = self._workspace.entries, self._workspace.bench
        try:
            settings = self.advanced.settings()
        except InputError as error:
            self.message.show_error(error)
            return

        def job(control: Control) -> "Model | Contest":
            from engine.workflows.compare import compare
            from engine.workflows.train import train

            return (
                compare(entries, settings, plan, control, bench)
                if plan
                else train(entries, settings, control, bench)
            )

        if entries != self._tuned_on:
            for stale in (self.result, self.reliance, self.comparison):
                self._offer(stale, False)
        self._tuned_on = entries
        if only_good(entries):  # nothing is searched
            self._offer(self.search, False)
            self._stack.setCurrentWidget(self.empty)
        else:
            self.search.begin(methods)
            self._bring_up(self.search)
        self._run(job)

    def _adopt(self, method: str) -> None:
        assert self._contest
        self._run(partial(self._contest.model, method))

    def _run(self, job: Job) -> None:
        self.message.clear()
        self.task.start(job)

    def _offer(self, view: QWidget, offered: bool) -> None:
        self.views.setTabVisible(self.views.indexOf(view), offered)

    def _bring_up(self, view: QWidget) -> None:
        self._offer(view, True)
        self.views.setCurrentWidget(view)
        self._stack.setCurrentWidget(self.views)

    def _show_outcome(self, outcome: "Model | Contest") -> None:
        from engine.learning.model import Model

        if isinstance(outcome, Model):
            self._model = outcome
            self._workspace.use_model(outcome)
            self.result.show_card(outcome.card)
            self.reliance.show_card(outcome.card)
            self._offer(self.reliance, bool(outcome.card.reliance))
            self._bring_up(self.result)
        else:
            self._contest = outcome
            self.comparison.show_comparison(outcome.comparison)
            self._bring_up(self.comparison)

    def _save(self) -> None:
        model, manifest = self._model, self._workspace.manifest_path
        name = f"{manifest.stem if manifest else 'model'}{SUFFIX}"
        path = file_dialogs.save_file(self, tr("Save model"), "models", name, file_dialogs.MODEL_FILES)
        if not (model and path):
            return

        def job(control: Control) -> "tuple[Model, Path]":
            save_model(model, path)
            return model, path

        self._saver.start(job)

    def _show_saved(self, saved: "tuple[Model, Path]") -> None:
        self._workspace.use_model(*saved)
        self.message.show_success(tr("Saved {path}. It is ready in the Diagnosis tab.", path=saved[1]))

    def _export_training(self) -> None:
        assert self._model
        card = self._model.card
        name = f"Training {card.identity}"  # not shown
        self._show_exported(export(self, name, partial(training_report, card)))

    def _export_comparison(self) -> None:
        from engine.presentation.reports.comparison import comparison_report

        assert self._contest
        report = partial(comparison_report, self._contest.comparison)
        self._show_exported(export(self, "Comparison", report))  # not shown

    def _show_exported(self, path: Path | None) -> None:
        if path:
            self.message.show_success(tr("Saved {path}.", path=path))
