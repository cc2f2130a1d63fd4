"""The page that grades a lot's noise against limits: pass and fail counts, a histogram and a report."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from engine.core.language.phrases import Text, paragraph, phrase, tr
from engine.core.recording import BenchProfile, Entry, Source
from engine.inspection.grading.bands import QUANTITIES
from engine.inspection.grading.limits import Limits
from engine.inspection.grading.lot import Grade, Lot, NoiseMeasured, graded
from engine.presentation.reports.grading import (
    TITLES,
    bearings_table,
    grade_text,
    grading_report,
    histogram,
    lot_answer,
)
from engine.records.limits import list_limits
from gui import file_dialogs
from gui.export.dialog import export
from gui.importing.bench_box import BenchBox
from gui.importing.dialog import ImportDialog
from gui.plots.plot import Plot
from gui.preferences import preferences
from gui.tabs.record.jobs import measure_lot
from gui.tabs.record.limits_dialog import LimitsDialog
from gui.tabs.record.lot_table import LotTable
from gui.tasks import Task
from gui.widgets.controls import button, card, label, open_dialog, row
from gui.widgets.empty_state import EmptyState
from gui.widgets.file_drop import FileDrop
from gui.widgets.message import MessageBar
from gui.widgets.progress import ProgressPanel

_INVITATION = (
    phrase("Grade a lot's noise"),
    phrase(
        "Drop its recordings here, or make them on the Record page. Each bearing's velocity is measured in "
        "the bands of ISO 15242, and set against limits that you type in or derive from a good lot."
    ),
)
_SAMPLE_FILES = 6


class GradingPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lot = Lot((), None)
        self._held: dict[Source, tuple[Entry, NoiseMeasured]] = {}
        self._waiting: list[Path | Entry] = []
        self.task, self.message = Task(self), MessageBar()
        self.files_button = button(
            tr("Files…"), self._choose_files, tr("Add recordings, or a manifest, to the lot.")
        )
        self.folder_button = button(tr("Folder…"), self._choose_folder)
        self.bench_box, self.limits_box, self.quantity_box = BenchBox(), QComboBox(), QComboBox()
        self.limits_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.limits_box.setMinimumContentsLength(14)
        self.setup_button = button(
            tr("Setup…"), self._ask, tr("The rate, unit and speed that the files leave open.")
        )
        self.limits_button = button(
            tr("Edit…"), self._edit_limits, tr("Type limits in, or derive them from this lot.")
        )
        self.remove_button = button(
            tr("Remove"), self._remove, tr("Take the selected bearings out of the lot.")
        )
        self.clear_button = button(tr("New lot"), self._clear, tr("Empties the table. The files stay."))
        self.export_button = button(tr("Export report…"), self._export, primary=True)
        self.headline, self.facts = label("", "title"), label(role="muted", wrap=True)
        self.table, self.finding = LotTable(), label(wrap=True)
        self.plot = Plot(tr("Histogram"), "", tr("Bearings"))
        for name in QUANTITIES:
            self.quantity_box.addItem(str(TITLES[name]), name)
        self._lay_out()
        self._connect()
        self.bench_box.show_bench(None)
        self._use_limits(str(preferences().value("grading/limits", "")))

    def _lay_out(self) -> None:
        self.plot.header.insertWidget(2, self.quantity_box)
        answer = QVBoxLayout(top := card())
        answer.addLayout(row(self.headline, None, self.remove_button, self.clear_button))
        answer.addWidget(self.facts)
        below = QHBoxLayout()
        below.addWidget(self.table, 5)
        below.addWidget(self.plot, 3)
        body = QVBoxLayout(results := QWidget())
        body.setContentsMargins(0, 0, 0, 0)
        body.addWidget(top)
        body.addLayout(below, 1)
        body.addWidget(self.finding)
        self._stack = QStackedWidget()
        self._stack.addWidget(
            EmptyState(*_INVITATION, button(tr("Choose files…"), self._choose_files, primary=True))
        )
        self._stack.addWidget(results)
        bench = label(tr("Bench"), "muted"), self.bench_box, self.setup_button
        limits = label(tr("Limits"), "muted"), self.limits_box, self.limits_button
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.addLayout(
            row(*bench, *limits, None, self.files_button, self.folder_button, self.export_button)
        )
        layout.addWidget(self.message)
        layout.addWidget(ProgressPanel(self.task))
        layout.addWidget(self._stack, 1)

    def _connect(self) -> None:
        FileDrop(self).dropped.connect(self.add)
        self.task.done.connect(self._hold)
        self.task.failed.connect(self.message.show_error)
        for changed in (self.task.started, self.task.ended):
            changed.connect(self._show_state)
        self.task.ended.connect(self._waiting.clear)
        self.bench_box.chosen.connect(self._use_bench)
        self.limits_box.activated.connect(lambda: self._use_limits(self.limits_box.currentData()))
        self.quantity_box.currentIndexChanged.connect(self._show_histogram)
        self.table.selectionModel().selectionChanged.connect(self._show_finding)

    def add(self, items: Sequence[Path | Entry]) -> None:
        """Measure files and add them to the lot, together with any that are still being measured."""
        if items:
            waiting = [*self._waiting, *items]
            self.message.clear()
            self.task.start(partial(measure_lot, waiting, self.bench_box.bench()))
            self._waiting += waiting

    def take(self, measured: NoiseMeasured) -> Grade:
        """Add a recording that has just been made to the lot, and return its bearing's grade."""
        entry = Entry(Source(measured.path), specimen=measured.specimen)
        self._held[entry.source] = entry, measured
        self._grade(self.lot.limits)
        return next(grade for grade in self.lot.grades if measured in grade.recordings)

    def _hold(self, found: tuple[dict[Source, tuple[Entry, NoiseMeasured]], str]) -> None:
        self._held |= found[0]
        self.message.show_warning(found[1])
        self._grade(self.lot.limits)

    def _use_limits(self, name: str) -> None:
        saved = {each.name: each for each in list_limits()}
        self.limits_box.clear()
        for each in ("", *saved):
            self.limits_box.addItem(each or tr("None"), each)
        self.limits_box.setCurrentIndex(max(0, self.limits_box.findData(name)))
        preferences().setValue("grading/limits", name)
        self._grade(saved.get(name))

    def _use_bench(self, bench: BenchProfile | None) -> None:
        self.bench_box.show_bench(bench)
        self.add([entry for entry, _ in self._held.values()])

    def _grade(self, limits: Limits | None) -> None:
        self.lot = graded([measured for _, measured in self._held.values()], limits)
        answer = lot_answer(self.lot)
        self.headline.setText(_named(answer.subject, answer.headline))
        self.facts.setText(paragraph(_named(*fact) for fact in answer.facts))
        self.table.show_table(bearings_table(self.lot))
        doubtful = (at for at, grade in enumerate(self.lot.grades) if grade.reasons)
        self.table.selectRow(next(doubtful, len(self.lot.grades) - 1))
        self._show_histogram()
        self._show_state()

    def _show_histogram(self) -> None:
        figure = histogram(self.lot, self.quantity_box.currentData())
        self.plot.clear()
        self.plot.set_axes(TITLES[self.quantity_box.currentData()], tr("Bearings"))
        if figure:
            self.plot.set_series([replace(each, style="bold") for each in figure.series])
            self.plot.set_marks(figure.marks)

    def _selected(self) -> list[Grade]:
        return [self.lot.grades[index.row()] for index in self.table.selectionModel().selectedRows()]

    def _show_finding(self) -> None:
        texts = [_named(each.name, text) for each in self._selected()[:1] if (text := grade_text(each))]
        self.finding.setText("".join(texts))

    def _show_state(self) -> None:
        self._stack.setCurrentIndex(bool(self._held))
        for each in (self.setup_button, self.export_button, self.remove_button, self.clear_button):
            each.setEnabled(bool(self._held) and not self.task.running)

    def _choose_files(self) -> None:
        self.add(file_dialogs.open_files(self, tr("Grade recordings"), "recordings"))

    def _choose_folder(self) -> None:
        if folder := file_dialogs.open_folder(self, tr("Grade a folder"), "recordings"):
            self.add([folder])

    def _ask(self) -> None:
        held = sorted(self._held.values(), key=lambda each: not each[1].problems)
        dialog = ImportDialog([each.path for _, each in held[:_SAMPLE_FILES]], self.bench_box.bench(), self)
        dialog.setWindowTitle(tr("Setup of the lot, from some of its files"))
        dialog.accepted.connect(lambda: self._use_bench(dialog.bench() or BenchProfile("", dialog.answers())))
        open_dialog(dialog)

    def _edit_limits(self) -> None:
        dialog = LimitsDialog(self, self.lot.limits, [measured for _, measured in self._held.values()])
        dialog.saved.connect(lambda limits: self._use_limits(limits.name))
        open_dialog(dialog)

    def _remove(self) -> None:
        gone = {id(each) for grade in self._selected() for each in grade.recordings}
        self._held = {source: each for source, each in self._held.items() if id(each[1]) not in gone}
        self._grade(self.lot.limits)

    def _clear(self) -> None:
        self._held = {}
        self._grade(self.lot.limits)

    def _export(self) -> None:
        if path := export(self, tr("Noise grading"), partial(grading_report, self.lot)):
            self.message.show_success(tr("Saved {name}.", name=path))


def _named(name: Text, value: Text) -> str:
    return tr("{name}: {value}", name=name, value=value)
