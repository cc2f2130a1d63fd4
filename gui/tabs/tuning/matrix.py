"""A table of counts whose cells are tinted by their share of the row."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from engine.core.chart import Tone
from engine.core.language.phrases import tr
from gui import theme
from gui.widgets.controls import tooltip
from gui.widgets.tables import style_table


class Matrix(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        style_table(self)
        self.setAlternatingRowColors(False)
        self.setShowGrid(True)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(tr("Confusion matrix"))
        self.verticalHeader().show()
        self.verticalHeader().setMaximumWidth(160)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        for header, least in ((self.horizontalHeader(), 44), (self.verticalHeader(), 22)):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            header.setMinimumSectionSize(least)
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def show_counts(
        self,
        truths: Sequence[str],
        answers: Sequence[str],
        counts: Sequence[Sequence[int]],
        tone_at: Callable[[int, int], Tone],
    ) -> None:
        self.clear()
        self.setRowCount(len(truths))
        self.setColumnCount(len(answers))
        self.setVerticalHeaderLabels(truths)
        self.setHorizontalHeaderLabels(answers)
        for down, line in enumerate(counts):
            for across, count in enumerate(line):
                item = QTableWidgetItem(str(count or ""))
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                taken = tr(
                    "{true} taken for {answer}: {count:,}",
                    true=truths[down],
                    answer=answers[across],
                    count=count,
                )
                item.setToolTip(tooltip(taken))
                if count:
                    item.setBackground(theme.tint(tone_at(down, across), 0.1 + 0.3 * count / sum(line)))
                self.setItem(down, across, item)
