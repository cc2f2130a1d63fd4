"""The page that grades a lot's noise against limits: pass and fail counts, a histogram and a decision."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.core.language.phrases import phrase, tr
from engine.core.recording import BenchProfile, Entry, Source
from engine.inspection.grading.bands import QUANTITIES
from engine.inspection.grading.lot import Grade, Lot, NoiseMeasured
from engine.presentation.reports.content import named
from engine.presentation.reports.grading import TITLES, bearings_table, grade_text, histogram
from gui import file_dialogs
from gui.export.lot import export_lot
from gui.importing.dialog import ImportDialog
from gui.lab.figure import FigurePlot
from gui.preferences import preferences
from gui.tabs.record.decision import DecisionDialog
from gui.tabs.record.jobs import measure_lot
from gui.tabs.record.limits_dialog import LimitsDialog
from gui.tabs.record.lot_card import LotCard
from gui.tabs.record.lot_choices import LimitsBox, LotBox
from gui.tabs.record.lot_table import LotTable
from gui.tabs.record.open_lot import OpenLot
from gui.tasks import Task
from gui.widgets.controls import button, choice_box, label, open_dialog
from gui.widgets.empty_state import EmptyState
from gui.widgets.file_drop import FileDrop
from gui.widgets.layouts import column, fill, panel, row, stack
from gui.widgets.message import MessageBar
from gui.widgets.progress import ProgressPanel
from gui.widgets.tables import selected_rows
from gui.workspace import Workspace

_INVITATION = (
    phrase("Grade a lot's noise"),
    phrase(
        "Drop its recordings here, or make them on the Record page. Each bearing's velocity is measured in "
        "the bands of ISO 15242, and set against limits that you type in or derive from a good lot."
    ),
)
_SAMPLE_FILES = 6


class GradingPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._bench = workspace, workspace.bench
        self._waiting: list[Path | Entry] = []
        self.message = message = MessageBar()
        self.task = Task(self, self._take_files, message.show_error)
        self.open_lot = OpenLot(workspace, self, message.show_error)
        self.lot_box, self.limits_box = LotBox(message.show_error), LimitsBox(workspace)
        self.files_button = button(
            tr("Files…"), self._choose_files, tr("Add recordings, or a manifest, to the lot.")
        )
        self.folder_button = button(tr("Folder…"), self._choose_folder)
        self.setup_button = button(
            tr("Setup…"), self._ask, tr("The rate, unit and speed that the files leave open.")
        )
        self.limits_button = button(
            tr("Edit…"), self._edit_limits, tr("Type limits in, or derive them from this lot.")
        )
        self.remove_button = button(
            tr("Remove"), self._remove, tr("Take the selected bearings out of the lot.")
        )
        self.clear_button = button(tr("New lot"), self._begin, tr("This lot stays in History."))
        self.decide_button = button("", self._decide)
        self.export_button = button(tr("Export report…"), self._export, primary=True)
        self.card, self.table, self.finding = LotCard(self.decide_button), LotTable(), label(wrap=True)
        self.quantity_box = choice_box(tr("Histogram"), {TITLES[name]: name for name in QUANTITIES})
        self.plot = FigurePlot()
        self._lay_out()
        self._connect()
        self.open_lot.begin(self.limits_box.last_chosen(), str(preferences().value("grading/lot", "")))

    @property
    def lot(self) -> Lot:
        return self.open_lot.kept.lot

    def _lay_out(self) -> None:
        self.plot.header.insertWidget(2, self.quantity_box)
        below = row((self.table, 5), (self.plot, 3))
        results = panel(column(self.card, (below, 1), row(self.remove_button, (self.finding, 1))))
        choose = button(tr("Choose files…"), self._choose_files, primary=True)
        self._stack = stack(EmptyState(*_INVITATION, choose), results)
        lots = label(tr("Lot"), "muted"), self.lot_box, self.clear_button
        limits = label(tr("Limits"), "muted"), self.limits_box, self.limits_button
        files = self.setup_button, self.files_button, self.folder_button
        bar = row(*lots, *limits, None, *files, self.export_button)
        fill(self, column(bar, self.message, ProgressPanel(self.task), (self._stack, 1)), (0, 6, 0, 0))

    def _connect(self) -> None:
        FileDrop(self).dropped.connect(self.add)
        for changed in (self.task.started, self.task.ended):
            changed.connect(self._show_state)
        self.task.ended.connect(self._waiting.clear)
        self.open_lot.changed.connect(self._show_lot)
        self._workspace.bench_changed.connect(self._follow_bench)
        self.lot_box.chosen.connect(self.open_lot.open)
        self.limits_box.chosen.connect(lambda limits: self._set_header(limits=limits))
        self.card.named.connect(lambda number, supplier: self._set_header(number=number, supplier=supplier))
        self.quantity_box.currentIndexChanged.connect(self._show_histogram)
        self.table.selectionModel().selectionChanged.connect(self._show_finding)

    def showEvent(self, event: QShowEvent) -> None:
        self.lot_box.refresh()

    def add(self, items: Sequence[Path | Entry]) -> None:
        """Measure files and add them to the lot, together with any that are still being measured."""
        if items:
            waiting = [*self._waiting, *items]
            self.message.clear()
            self.task.start(partial(measure_lot, waiting, self._bench))
            self._waiting += waiting

    def take(self, measured: NoiseMeasured) -> Grade:
        """Add a recording that has just been made to the lot, and return its bearing's grade."""
        self._add_measured([(Source(measured.path), measured)])
        return next(grade for grade in self.lot.grades if measured in grade.recordings)

    def _take_files(self, found: tuple[dict[Source, tuple[Entry, NoiseMeasured]], str]) -> None:
        self.message.show_warning(found[1])
        self._add_measured([(source, measured) for source, (_, measured) in found[0].items()])

    def _add_measured(self, measured: list[tuple[Source, NoiseMeasured]]) -> None:
        if self.open_lot.kept.decision:
            self._begin()
            self.message.show_info(tr("The last lot was decided, so a new one was begun."))
        self.open_lot.change(self.open_lot.kept.with_measured(measured))

    def _begin(self) -> None:
        preferences().remove("grading/lot")
        self.open_lot.begin(self.limits_box.last_chosen())
        self.lot_box.refresh()

    def _set_header(self, **fields: Any) -> None:
        if not (kept := self.open_lot.kept).decision:
            self.open_lot.change(replace(kept, header=replace(kept.header, **fields)))

    def _follow_bench(self) -> None:
        """Use the window's bench. The lot is measured again only if the bench was chosen on this page."""
        self._bench = self._workspace.bench
        if self.isVisible():
            self._measure_again()

    def _measure_again(self) -> None:
        if not (kept := self.open_lot.kept).decision:
            self.add([Entry(each.source, specimen=each.measured.specimen) for each in kept.gradings])

    def _show_lot(self) -> None:
        kept = self.open_lot.kept
        self.card.show_lot(kept)
        self.lot_box.show_lot(kept)
        self.limits_box.show_limits(kept.header.limits)
        self.table.show_table(bearings_table(self.lot))
        doubtful = (at for at, grade in enumerate(self.lot.grades) if grade.reasons)
        self.table.selectRow(next(doubtful, len(self.lot.grades) - 1))
        self._show_histogram()
        self._show_state()

    def _show_histogram(self) -> None:
        self.plot.show_figure(histogram(self.lot, self.quantity_box.currentData()))
        self.plot.set_title(tr("Histogram"))
        self.plot.set_axes(TITLES[self.quantity_box.currentData()], tr("Bearings"))

    def _selected(self) -> list[Grade]:
        return [self.lot.grades[at] for at in sorted(selected_rows(self.table))]

    def _show_finding(self) -> None:
        texts = [named(each.name, text) for each in self._selected()[:1] if (text := grade_text(each))]
        self.finding.setText("".join(texts))

    def _show_state(self) -> None:
        kept, idle = self.open_lot.kept, not self.task.running
        self._stack.setCurrentIndex(bool(kept.gradings))
        self.lot_box.setEnabled(idle)
        for each in (self.export_button, self.clear_button, self.decide_button):
            each.setEnabled(bool(kept.gradings) and idle)
        for each in (self.setup_button, self.remove_button):
            each.setEnabled(bool(kept.gradings) and idle and not kept.decision)
        for widget in (self.limits_box, self.limits_button):
            widget.setEnabled(not kept.decision)
        self.decide_button.setText(tr("Reopen…") if kept.decision else tr("Accept or reject…"))

    def _choose_files(self) -> None:
        self.add(file_dialogs.open_files(self, tr("Grade recordings"), "recordings"))

    def _choose_folder(self) -> None:
        if folder := file_dialogs.open_folder(self, tr("Grade a folder"), "recordings"):
            self.add([folder])

    def _ask(self) -> None:
        held = sorted(self.open_lot.kept.gradings, key=lambda each: not each.measured.problems)
        dialog = ImportDialog([each.source.path for each in held[:_SAMPLE_FILES]], self._bench, self)
        dialog.setWindowTitle(tr("Setup of the lot, from some of its files"))
        dialog.accepted.connect(lambda: self._use_bench(dialog.bench() or BenchProfile("", dialog.answers())))
        open_dialog(dialog)

    def _use_bench(self, bench: BenchProfile) -> None:
        if bench.name and bench != self._workspace.bench:
            self._workspace.set_bench(bench)
        else:
            self._bench = bench
            self._measure_again()

    def _edit_limits(self) -> None:
        dialog = LimitsDialog(self, self.lot.limits, [each.measured for each in self.open_lot.kept.gradings])
        dialog.saved.connect(self.limits_box.choose)
        open_dialog(dialog)

    def _remove(self) -> None:
        gone, kept = {id(each) for grade in self._selected() for each in grade.recordings}, self.open_lot.kept
        self.open_lot.change(
            replace(kept, gradings=tuple(each for each in kept.gradings if id(each.measured) not in gone))
        )

    def _decide(self) -> None:
        dialog = DecisionDialog(self, self.open_lot.writer)
        dialog.saved.connect(self.open_lot.change)
        open_dialog(dialog)

    def _export(self) -> None:
        if path := export_lot(self, self.open_lot.kept):
            self.message.show_success(tr("Saved {name}.", name=path))
