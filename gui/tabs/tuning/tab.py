"""The Tuning tab: one Start button, the searches as they run, and the model that they give."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QTabWidget, QWidget

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.counts import counted
from engine.core.language.phrases import phrase, plural, tr
from engine.core.recording import Entry
from engine.learning.settings import ComparePlan
from engine.presentation.reports.methods import method_words
from engine.presentation.reports.verdicts import succession_blocks, succession_text
from engine.reading.datasets.classes import only_good
from gui import file_dialogs
from gui.export.dialog import export
from gui.tabs.tuning.advanced import AdvancedPanel
from gui.tabs.tuning.compare_dialog import CompareDialog
from gui.tabs.tuning.comparison_view import ComparisonView
from gui.tabs.tuning.details_view import DetailsView
from gui.tabs.tuning.jobs import NewModel, Tested, new_model, tested
from gui.tabs.tuning.new_model import NewModelBar
from gui.tabs.tuning.reliance_view import RelianceView
from gui.tabs.tuning.search_view import SearchView
from gui.tabs.tuning.verdicts_view import VerdictsView
from gui.tasks import Job, Task
from gui.widgets.blocks_view import BlocksView
from gui.widgets.controls import ElidedLabel, action, button, menu_button, open_dialog
from gui.widgets.empty_state import EmptyState
from gui.widgets.layouts import column, row, spaced, stack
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
        self._contest: Contest | None = None
        self._plan = ComparePlan()
        self._tuned_on: Sequence[Entry] | None = None
        self.message = MessageBar()
        self.task = Task(self, self._show_outcome, self.message.show_error)
        self.progress = ProgressPanel(self.task)
        self.summary = ElidedLabel(role="muted")
        self.start_button = button(tr("Start"), self._train, tr("Tune a model on the dataset."), primary=True)
        self.compare_button = button(
            tr("Compare methods…"), self._ask_methods, tr("Which one to trust on your data?")
        )
        self.test_menu = QMenu(self)
        self.test_menu.addAction(action(self, tr("The model in use"), lambda: self._test(workspace.model)))
        self.test_menu.addAction(action(self, tr("A saved model…"), self._test_saved))
        self.test_button = menu_button(
            tr("Test a model"), self.test_menu, tr("Count its verdicts on the dataset.")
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
        self.search, self.result, self.comparison = SearchView(), VerdictsView(), ComparisonView()
        self.details, self.reliance, self.test = DetailsView(), RelianceView(), VerdictsView()
        self.changes, self.new_model = BlocksView(), NewModelBar(workspace, self.message)
        self._changes_page = spaced(self.changes)
        self.views = QTabWidget(documentMode=True)
        for view, title in (
            (self.search, tr("Search")),
            (self.result, tr("Result")),
            (self._changes_page, tr("Against the model in use")),
            (self.details, tr("Details")),
            (self.reliance, tr("What it goes by")),
            (self.comparison, tr("Comparison")),
            (self.test, tr("Test")),
        ):
            self.views.setTabVisible(self.views.addTab(view, title), False)
        self._lay_out()
        self._connect()
        self._refresh()

    def _lay_out(self) -> None:
        self._stack = stack(self.empty, self.views)
        commands = (self.start_button, self.advanced.method_box, self.compare_button, self.test_button)
        bar = row(*commands, (self.summary, 1), self.advanced_button)
        body = row((self._stack, 1), self.advanced)
        self.setLayout(column(bar, self.message, self.progress, (body, 1), self.new_model))
        self.advanced.hide()

    def _connect(self) -> None:
        for changed in (
            self._workspace.entries_changed,
            self._workspace.model_changed,
            self.advanced.changed,
            self.task.started,
            self.task.ended,
        ):
            changed.connect(self._refresh)
        self.task.emitted.connect(self.search.take)
        self.task.cancelled.connect(
            lambda: self.message.show_info(tr("Cancelled. The model in use is unchanged."))
        )
        self.advanced.method_box.currentIndexChanged.connect(self._follow_method)
        self.new_model.approved.connect(self.details.show_card)
        self.new_model.approved.connect(self.message.clear)
        for view in (self.result, self.test):
            view.opening_requested.connect(self._workspace.diagnosis_requested)
        self.comparison.model_requested.connect(self._adopt)
        self.comparison.report_requested.connect(self._export_comparison)

    def menu_actions(self) -> dict[str, list[QAction]]:
        start = action(self, tr("Start &tuning"), self.start_button.click, "Ctrl+T")
        return {"tools": [start, action(self, tr("Compare &methods…"), self.compare_button.click)]}

    def unfinished_work(self) -> str:
        if self.task.running:
            return tr("Tuning is still running.")
        return tr("The new model is neither approved nor saved.") if self.new_model.would_be_lost else ""

    def _refresh(self) -> None:
        entries = self._workspace.entries
        classes = len({entry.label for entry in entries} - {""})
        good = only_good(entries)
        self.start_button.setEnabled(bool(entries) and not self.task.running)
        self.compare_button.setEnabled(self.start_button.isEnabled() and not good)
        self.test_button.setEnabled(self.start_button.isEnabled())
        self.test_menu.actions()[0].setEnabled(bool(self._workspace.model))
        self.advanced.method_box.setEnabled(not good)
        self.comparison.model_button.setEnabled(not self.task.running)
        self.empty.set_text(*(_ONLY_GOOD if good else _READY if classes > 1 else _NO_DATA))
        self._dataset_button.setVisible(classes < 2 and not good)
        size = plural("{recordings} in {count:,} class", "{recordings} in {count:,} classes", classes)
        method = self.advanced.method().name
        parts = [
            str(size.given(recordings=counted(len(entries), "recording"))),
            tr("From good bearings alone") if good else method_words(method),
        ]
        if self._tuned_on is not None and self._tuned_on != entries:
            parts.append(tr("What is shown below is of the dataset before its last change"))
        self.summary.setText("   ·   ".join(parts) if entries else "")

    def _show_advanced(self) -> None:
        self.advanced.setVisible(self.advanced_button.isChecked())

    def _follow_method(self) -> None:
        if not self.advanced.method_box.currentData():
            self.advanced_button.setChecked(True)
            self._show_advanced()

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
        beside_the_last = partial(new_model, self._workspace.model, entries, bench)
        try:
            settings = self.advanced.settings()
        except InputError as error:
            self.message.show_error(error)
            return

        def job(control: Control) -> "NewModel | Contest":
            from engine.workflows.compare import compare
            from engine.workflows.train import train

            if plan:
                return compare(entries, settings, plan, control, bench)
            return beside_the_last(partial(train, entries, settings, bench=bench), control)

        if entries != self._tuned_on:
            for stale in range(self.views.count()):
                self.views.setTabVisible(stale, False)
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
        made, entries = partial(self._contest.model, method), self._contest.data.checked.entries
        self._run(partial(new_model, self._workspace.model, entries, self._contest.bench, made))

    def _test_saved(self) -> None:
        if path := file_dialogs.model_to_open(self):
            self._test(path)

    def _test(self, model: "Model | Path | None") -> None:
        assert model
        self._run(partial(tested, model, self._workspace.entries, self._workspace.bench))

    def _run(self, job: Job) -> None:
        self.message.clear()
        self.task.start(job)

    def _offer(self, view: QWidget, offered: bool) -> None:
        self.views.setTabVisible(self.views.indexOf(view), offered)

    def _bring_up(self, view: QWidget) -> None:
        self._offer(view, True)
        self.views.setCurrentWidget(view)
        self._stack.setCurrentWidget(self.views)

    def _show_outcome(self, outcome: "NewModel | Tested | Contest") -> None:
        if isinstance(outcome, NewModel):
            self._show_model(outcome)
        elif isinstance(outcome, Tested):
            self.test.show_verdicts(outcome.found, outcome.entries)
            self._bring_up(self.test)
        else:
            self._contest = outcome
            self.comparison.show_comparison(outcome.comparison)
            self._bring_up(self.comparison)

    def _show_model(self, new: "NewModel") -> None:
        card = new.model.card
        assert card.held_out
        self.new_model.offer(new.model)
        self.result.show_verdicts(card.held_out, new.entries, card)
        self.details.show_card(card)
        self.reliance.show_card(card)
        if new.succession:
            self.changes.show_blocks(succession_blocks(new.succession))
            self.message.show_info(succession_text(new.succession))
        for view, offered in (
            (self.details, True),
            (self.reliance, card.reliance),
            (self._changes_page, new.succession),
        ):
            self._offer(view, bool(offered))
        self._bring_up(self.result)

    def _export_comparison(self) -> None:
        from engine.presentation.reports.comparison import comparison_report

        assert self._contest
        report = partial(comparison_report, self._contest.comparison)
        if path := export(self, "Comparison", report):  # not shown
            self.message.show_success(tr("Saved {path}.", path=path))
