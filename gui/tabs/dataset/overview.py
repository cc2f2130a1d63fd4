"""The classes of the dataset, and what should be looked at before training."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSplitter, QTabWidget

from engine.core.language.numbers import number
from engine.core.language.phrases import tr
from engine.core.recording import Entry, Source
from engine.learning.coverage import record_next
from engine.presentation.wording.notices import say
from engine.reading.datasets.scan import Reading
from gui.icons import icon
from gui.tabs.dataset.coverage import CoverageTable, RecordingMap
from gui.widgets.controls import label, tooltip
from gui.widgets.layouts import card, column
from gui.widgets.tables import TextTable

if TYPE_CHECKING:
    from engine.reading.datasets.check import Concern
    from engine.workflows.review import Review

_MOST_LISTED = 200


class Overview(QSplitter):
    rows_wanted = Signal(object)  # the rows of the class or concern that was clicked

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.setObjectName("overview")
        self._members: list[list[int]] = []
        self._concerns: list[Concern] = []
        self.classes = TextTable([tr("Class"), tr("Files"), tr("Specimens"), tr("Seconds")])
        self.classes.fit_columns(0)
        self.classes.cellClicked.connect(lambda row: self.rows_wanted.emit(self._members[row]))
        self.checks = QListWidget()
        self.checks.setWordWrap(True)
        self.checks.setSpacing(3)
        self.checks.setIconSize(QSize(16, 16))
        self.checks.setStyleSheet("QListWidget { border: none }")
        self.checks.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.checks.setAccessibleName(tr("Checks"))
        self.checks.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.checks.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.checks.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.checks.clicked.connect(lambda index: self._show_concern(index.row()))
        self.coverage, self.map, self.views = CoverageTable(), RecordingMap(), QTabWidget(documentMode=True)
        self.views.addTab(self.classes, tr("Classes"))
        self.views.addTab(self.coverage, tr("Coverage"))
        self.views.addTab(self.map, tr("Map"))
        for view in (self.coverage, self.map):
            view.rows_wanted.connect(self.rows_wanted)
        self.addWidget(self.views)
        self.addWidget(card(column(label(tr("Checks"), "heading"), self.checks)))
        self.setSizes([500, 500])

    def show_classes(self, entries: Sequence[Entry], readings: dict[Source, Reading]) -> None:
        classes = defaultdict(list)
        for row, entry in enumerate(entries):
            classes[entry.label].append(row)
        names = sorted(classes, key=lambda name: (not name, name.casefold()))[:_MOST_LISTED]
        self._members = [classes[name] for name in names]
        self.classes.set_rows([_counts([entries[row] for row in rows], readings) for rows in self._members])
        self._concerns = []
        self.coverage.set_rows([])
        self.map.clear()
        self.checks.clear()
        unread = sum(entry.source not in readings for entry in entries)
        self.checks.addItem(
            QListWidgetItem(
                icon("info"), tr("{count:,} not checked yet.", count=unread) if unread else tr("Checking…")
            )
        )

    def show_concerns(self, concerns: "list[Concern]") -> None:
        self._list(concerns)
        self.checks.addItem(QListWidgetItem(icon("info"), tr("Checking the labels…")))

    def show_labels(self, data: "Review") -> None:
        blocking = [each for each in data.checked.concerns if each.blocks_training]
        others = [each for each in data.checked.concerns if not each.blocks_training]
        self._list([*blocking, *data.suspect_labels.values(), *others])
        advice = [] if blocking else record_next(data.files, data.classes)
        if not self._concerns:
            text = tr("Every file can be read, none is a duplicate, and nothing contradicts a label.")
            self.checks.addItem(QListWidgetItem(icon("info") if advice else icon("healthy", "good"), text))
        for each in advice:
            self.checks.addItem(QListWidgetItem(icon("info", "warning"), say(each)))
        self.coverage.show_review(data)
        self.map.show_review(data)

    def _list(self, concerns: "list[Concern]") -> None:
        self._concerns = concerns[:_MOST_LISTED]
        self.checks.clear()
        for concern in self._concerns:
            item = QListWidgetItem(
                icon("fault", "danger" if concern.blocks_training else "warning"), say(*concern.notices)
            )
            item.setToolTip(tooltip(tr("Click to select these recordings.")) if concern.rows else "")
            self.checks.addItem(item)

    def _show_concern(self, at: int) -> None:
        if at < len(self._concerns) and self._concerns[at].rows:
            self.rows_wanted.emit(self._concerns[at].rows)


def _counts(members: Sequence[Entry], readings: dict[Source, Reading]) -> list[str]:
    specimens = len({entry.specimen for entry in members} - {""})
    seconds = sum(found.seconds or 0 for entry in members if (found := readings.get(entry.source)))
    return [
        members[0].label or tr("(no label)"),
        number(len(members), ","),
        str(specimens or "–"),
        number(seconds, ",.1f"),
    ]
