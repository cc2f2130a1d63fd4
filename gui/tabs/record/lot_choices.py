"""The grading page's choices among the earlier lots and the saved limits."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from engine.core.language.numbers import moment
from engine.core.language.phrases import clauses, tr
from engine.inspection.grading.limits import Limits
from engine.records.history import Search
from engine.records.lab.finding import find
from engine.records.lab.items import LotHeader
from engine.records.lab.lots import KeptLot
from engine.records.lab.timeline import ListedLot
from engine.records.limits import list_limits
from gui.preferences import preferences
from gui.tasks import Receiver, Task
from gui.widgets.controls import set_choices
from gui.workspace import Workspace

_LOTS_OFFERED = 300


class LotBox(QComboBox):
    chosen = Signal(str)  # an earlier lot's id

    def __init__(self, failed: Receiver) -> None:
        super().__init__(minimumContentsLength=22)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setAccessibleName(tr("Lot"))
        self._lots: dict[str, str] = {}  # each lot's title by its id, newest first
        self._shown = KeptLot()
        self._reader = Task(self, self._take, failed)
        self.activated.connect(lambda: self.chosen.emit(self.currentData()))

    def refresh(self) -> None:
        self._reader.start(lambda control: find(Search(), lots=_LOTS_OFFERED).lots)

    def show_lot(self, kept: KeptLot) -> None:
        self._shown, id = kept, kept.header.id if kept.gradings else ""
        if id:  # a lot that is not listed yet comes first, and a listed one keeps its place
            self._lots = self._lots if id in self._lots else {id: ""} | self._lots
            self._lots[id] = _title(kept.header)
        lots = self._lots if id else {"": tr("New lot")} | self._lots
        set_choices(self, [(title, each) for each, title in lots.items()], id)

    def _take(self, lots: list[ListedLot]) -> None:
        self._lots = {each.header.id: _title(each.header) for each in lots}
        self.show_lot(self._shown)


def _title(header: LotHeader) -> str:
    return clauses(header.number, header.supplier) or moment(header.at.astimezone())


def _saved_limits() -> dict[str, Limits]:
    return {each.name: each for each in list_limits()}


class LimitsBox(QComboBox):
    """The saved limits, and the lot's own copy if they have since been changed or deleted."""

    chosen = Signal(object)  # Limits, or None

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(minimumContentsLength=14)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setAccessibleName(tr("Limits"))
        self._saved = _saved_limits()
        self._offered: list[Limits | None] = [None]
        self.activated.connect(lambda at: self.choose(self._offered[at]))
        workspace.library_changed.connect(self._follow_library)

    def last_chosen(self) -> Limits | None:
        return self._saved.get(str(preferences().value("grading/limits", "")))

    def choose(self, limits: Limits | None) -> None:
        self._saved = _saved_limits()
        preferences().setValue("grading/limits", limits.name if limits else "")
        self.chosen.emit(limits)

    def show_limits(self, limits: Limits | None) -> None:
        self._offered = [None, *self._saved.values()]
        self.clear()
        self.addItems([tr("None"), *self._saved])
        if limits and limits not in self._offered:
            self._offered.append(limits)
            self.addItem(tr("{name} (as graded)", name=limits.name) if limits.name else tr("As given"))
        self.setCurrentIndex(self._offered.index(limits))

    def _follow_library(self) -> None:
        """Pass on an edit to the limits in use. A lot keeps limits that were deleted."""
        shown, before = self._offered[self.currentIndex()], self._saved
        self._saved = _saved_limits()
        self.show_limits(shown)
        if shown and before.get(shown.name) == shown and self._saved.get(shown.name, shown) != shown:
            self.chosen.emit(self._saved[shown.name])
