"""What the dataset covers: its classes against speeds, and a map on which alike recordings lie together."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView

from engine.core.bearings.places import PLACE_COLOURS
from engine.core.chart import Series
from engine.core.language.numbers import number
from engine.core.language.phrases import tr
from engine.learning.coverage import coverage
from gui import theme
from gui.plots.plot import Plot
from gui.widgets.controls import tooltip
from gui.widgets.tables import TextTable

if TYPE_CHECKING:
    from engine.workflows.review import Review

_MOST_SPEEDS, _MOST_CLASSES = 30, 50
_SPEEDS_IN_VIEW = 4


class CoverageTable(TextTable):
    rows_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__([])
        self._members: list[list[list[int]]] = []
        self.cellClicked.connect(lambda down, across: self.rows_wanted.emit(self._members[down][across]))

    def show_review(self, data: "Review") -> None:
        cells, kept = coverage(data.files), data.checked.kept
        labels = sorted({label for label, _ in cells} - {""}, key=str.casefold)[:_MOST_CLASSES]
        speeds = sorted({rpm for _, rpm in cells}, key=lambda rpm: rpm or 0)[:_MOST_SPEEDS]
        found = [[cells.get((label, rpm), []) for rpm in speeds] for label in labels]

        def text(members: list[int]) -> str:
            specimens = len({data.files[at].specimen for at in members} - {""})
            return f"{len(members)} ({specimens or '–'})" if members else "–"

        self.set_titles([tr("rpm"), *(number(rpm, ".0f") if rpm else "?" for rpm in speeds)])
        if len(speeds) > _SPEEDS_IN_VIEW:
            self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setToolTip(
            tooltip(tr("Recordings at each speed, with their specimens in brackets."))
        )
        self.set_rows([[label, *map(text, line)] for label, line in zip(labels, found, strict=True)])
        whole = [[[at for cell in line for at in cell], *line] for line in found]
        self._members = [[[kept[at] for at in cell] for cell in line] for line in whole]
        for down, line in enumerate(whole):
            for across, members in enumerate(line):
                if not members and (item := self.item(down, across)):
                    item.setBackground(theme.tint("warning", 0.25))


class RecordingMap(Plot):
    rows_wanted = Signal(object)

    def __init__(self) -> None:
        self._data: Review | None = None
        super().__init__(tr("Alike recordings lie together"), "", "")
        self.hide_axes()
        self.clicked.connect(self._select)

    def show_review(self, data: "Review") -> None:
        self._data, labels = data, np.array([file.label for file in data.files])
        by_place = {each.label: PLACE_COLOURS.get(each.location, 0) for each in data.classes}
        # Classes that share a place, such as sizes of one fault, must still be told apart.
        colours = by_place if len(set(by_place.values())) == len(by_place) else {}
        self.set_series(
            [
                Series(
                    data.map[labels == label, 0],
                    data.map[labels == label, 1],
                    label or tr("(no label)"),
                    colours.get(label, at),
                    "dots",
                )
                for at, label in enumerate(sorted(set(labels.tolist()))[:_MOST_CLASSES])
            ]
        )
        self.reset_view()

    def describe(self, x: float, y: float) -> str:
        at = self._nearest(x, y)
        return self._data.files[at].name if self._data and at is not None else ""

    def _select(self, x: float, y: float) -> None:
        if self._data and (at := self._nearest(x, y)) is not None:
            self.rows_wanted.emit([self._data.checked.kept[at]])

    def _nearest(self, x: float, y: float) -> int | None:
        if not (self._data and self.series):
            return None
        return self.nearest(self._data.map[:, 0], self._data.map[:, 1], x, y)
