"""A life test: the lives on the left, their Weibull fit on the right."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QWidget

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.choice import region
from engine.core.language.phrases import phrase, tr
from engine.endurance.life.lives import UNIT_NAMES, Life, LifeUnit, Rating, life_of
from engine.endurance.life.result import LifeTest, life_test
from engine.endurance.life.table import lives_from, read_lives
from engine.endurance.result import Trend
from engine.presentation.reports.content import Facts, Letterhead, Report
from engine.presentation.reports.life import answer, estimate_table, life_report, lives_table
from engine.presentation.reports.sheets import write_csv
from engine.reading.setup_text import parse_field
from engine.workflows.life import same_unit
from gui import file_dialogs
from gui.export.dialog import export
from gui.tabs.trend.life.plot import WeibullPlot
from gui.tabs.trend.life.table import LivesTable
from gui.tasks import Task
from gui.widgets.blocks_view import BlocksView
from gui.widgets.controls import button, choice_box, label, select
from gui.widgets.layouts import column, form, row
from gui.widgets.message import MessageBar
from gui.widgets.numbers import number_in

_TABLES = file_dialogs.files_of(phrase("Tables"), ".csv", ".txt", ".tsv", ".xlsx", ".xls")
_HOW = phrase(
    "Failed is “no” for a bearing that was taken off while still sound. In a sudden-death test, give each "
    "group's first failure and its size. Delete removes a row."
)


class LifeDialog(QDialog):
    """The life test dialog. Closing only hides it, so that runs can be opened and added one by one."""

    def __init__(self, shown_trend: Callable[[], Trend | None], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Life test"))
        self.resize(1100, 640)
        self.test: LifeTest | None = None
        self._saved: dict[int, dict[str, str]] = {}
        self._shown_trend = shown_trend
        self.table, self.message = LivesTable(), MessageBar()
        self._reader = Task(self, lambda found: self._add(*found), self.message.show_error)
        self._fitter = Task(self, self._show, self.message.show_warning)
        self._writer = Task(self, self._note_saved, self.message.show_error)
        self.import_button = button(
            tr("Import table…"), self._import, tr("Columns life and failed, as CSV or Excel.")
        )
        self.run_button = button(
            tr("Add the open run"), self._add_run, tr("Its life to the onset, or else as a suspension.")
        )
        self.save_button = button(tr("Save table…"), self._save)
        self.export_button = button(tr("Export report…"), self._export)
        units = {name: unit for unit, name in UNIT_NAMES.items()}
        self.unit_box = choice_box(tr("Unit"), {phrase("not stated"): None} | units)
        self.kind_box = choice_box(tr("Elements"), {phrase("Ball"): "ball", phrase("Roller"): "roller"})
        self.capacity, self.load, self.rpm = (
            QLineEdit(placeholderText=tr("For the ISO 281 rating")) for _ in range(3)
        )
        self.headline, self.results = label(role="title"), BlocksView()
        self.plot = WeibullPlot()
        self._lay_out()
        self._connect()
        self._fit()

    @property
    def unsaved(self) -> bool:
        return self.table.cells() not in ({}, self._saved)

    @property
    def _unit(self) -> LifeUnit | None:
        unit: LifeUnit | None = self.unit_box.currentData()
        return unit

    def _lay_out(self) -> None:
        rating = form(
            (tr("Lives are in"), self.unit_box),
            (tr("Load rating C (kN)"), self.capacity),
            (tr("Load P (kN)"), self.load),
            (tr("Speed (rpm)"), self.rpm),
            (tr("Elements"), self.kind_box),
        )
        buttons = row(self.import_button, self.run_button, self.save_button, None)
        left = column(buttons, (self.table, 1), label(_HOW, "muted", wrap=True), rating)
        heading = row(self.headline, None, self.export_button)
        right = column(heading, self.message, (self.results, 4), (self.plot, 5))
        self.setLayout(row((left, 2), (right, 3)))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)  # Enter must finish a cell, not press a button

    def _connect(self) -> None:
        self.table.edited.connect(self._fit)
        for box in (self.unit_box, self.kind_box):
            box.currentIndexChanged.connect(self._fit)
        for field in (self.capacity, self.load, self.rpm):
            field.editingFinished.connect(self._fit)

    def _import(self) -> None:
        if path := file_dialogs.open_file(self, tr("A table of lives"), "lives", _TABLES):
            self._reader.start(partial(_read, path, self._unit if self.table.cells() else None))

    def _add_run(self) -> None:
        try:
            if not (trend := self._shown_trend()):
                raise InputError(tr("No run is open."), tr("Choose its folder in the Trend tab first."))
            if self.table.cells() and not self._unit:
                raise InputError(tr("The lives have no unit yet."), tr("Choose it below the table."))
            self._add([life_of(trend, self._unit or "hours")], self._unit or "hours")
        except InputError as error:
            self.message.show_error(error)

    def _add(self, lives: list[Life], unit: LifeUnit | None) -> None:
        select(self.unit_box, unit or self._unit)
        self.table.add(lives)

    def _fit(self) -> None:
        """Clear the results at once, so that none is out of date, and fit the lives again."""
        self._fitter.cancel()
        self._show(None)
        cells, unit = self.table.cells(), self._unit
        self.save_button.setEnabled(bool(cells))
        try:
            capacity, load = number_in(self.capacity), number_in(self.load)
            rpm = cast(float | None, parse_field("rpm", self.rpm.text()))
        except InputError as error:
            self.message.show_warning(error)
            return
        roller = self.kind_box.currentData() == "roller"
        rating = None if capacity is None or load is None else Rating(capacity, load, roller, rpm)
        if cells:
            self._fitter.start(lambda control: life_test(_lives(cells), unit, rating))

    def _show(self, test: LifeTest | None) -> None:
        self.test = test
        self.message.clear()
        self.export_button.setEnabled(bool(test))
        self.plot.clear()
        if not test:
            self.headline.setText(tr("Type or import the lives"))
            self.results.show_blocks([])
            return
        said = answer(test)
        self.headline.setText(said.headline)
        self.results.show_blocks([Facts(said.facts), estimate_table(test)])
        self.plot.show_test(test)

    def _save(self) -> None:
        cells, unit = self.table.cells(), self._unit

        def job(path: Path, control: Control) -> object:
            table = lives_table(_lives(cells), unit)
            write_csv(Report(tr("Lives"), Letterhead(), [table]), path, control)
            return cells

        name, tables = tr("Lives") + ".csv", file_dialogs.files_of(tr("CSV tables"), ".csv")
        if path := file_dialogs.save_file(self, tr("Save the lives"), "lives", name, tables):
            self._writer.start(partial(job, path))

    def _note_saved(self, cells: dict[int, dict[str, str]]) -> None:
        self._saved = cells

    def _export(self) -> None:
        if self.test:
            export(self, tr("Life test"), partial(life_report, self.test))


def _lives(cells: dict[int, dict[str, str]]) -> list[Life]:
    """Parse the cells into lives. In a region that groups thousands with a point, 1.234 is no fraction."""
    return lives_from(cells, point=region().decimal_mark == ".")


def _read(path: Path, unit: LifeUnit | None, control: Control) -> tuple[list[Life], LifeUnit | None]:
    lives, own = read_lives(path)
    return lives, same_unit(unit, own, path)
