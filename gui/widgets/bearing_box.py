"""The bearing field: type a designation or size, choose from the catalogue, or add a bearing to it."""

from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit

from engine.core.bearings.bearing import Bearing
from engine.core.errors import InputError
from engine.core.language.phrases import Text, phrase, tr
from engine.presentation.wording.findings import orders_text, source_text
from engine.records import catalogue
from gui import theme
from gui.icons import icon
from gui.widgets.bearing_dialog import BearingDialog
from gui.widgets.controls import open_dialog, select, tooltip

_NOT_STATED = phrase("Not stated")


class BearingBox(QComboBox):
    """A bearing field, read with `name()` and set with `set_name()`. Only the user's edits emit `changed`."""

    changed = Signal()

    def __init__(self, blank: Text = _NOT_STATED) -> None:
        super().__init__()
        self._name: str | None = None
        self._line = QLineEdit(placeholderText=str(blank))
        self.setLineEdit(self._line)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._completions = QStringListModel(self)
        # Completions appear in a list, since completing in place would turn a typed N205 into N205EM.
        completer = QCompleter(self._completions, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.setCompleter(completer)
        self.mark = QAction(self)  # icon for an estimated geometry or an unknown name
        self._line.addAction(self.mark, QLineEdit.ActionPosition.TrailingPosition)
        self.setAccessibleName(tr("Bearing"))
        self.setMinimumContentsLength(14)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        tip = tr(
            "Type a designation such as 6308-2RS, or bore and outside diameter such as 25x52. "
            "With a bearing, damage is located from its fault frequencies."
        )
        self.setToolTip(tooltip(tip))
        self.activated.connect(self._choose)
        self.editTextChanged.connect(self._follow_text)
        theme.notifier.changed.connect(self._show_state)
        self.set_name(None)

    def name(self) -> str | None:
        """Return the name as typed, even if unknown, so that the code that uses it can report the error."""
        return self._name

    def set_name(self, name: str | None) -> None:
        self._name = name or None
        with QSignalBlocker(self):
            self._fill_list()
            select(self, self._name)
            self.setEditText(name or "")
        self._line.setCursorPosition(0)
        self._show_state()

    def showPopup(self) -> None:
        self.set_name(self._name)  # another box may have added a bearing
        super().showPopup()

    def _fill_list(self) -> None:
        bearings = catalogue.list_bearings()
        self._completions.setStringList([bearing.name for bearing in bearings])
        self.clear()
        self.addItem(self._line.placeholderText())
        for bearing in bearings:
            self.addItem(bearing.name, bearing.name)
            self.setItemData(self.count() - 1, tooltip(_described(bearing)), Qt.ItemDataRole.ToolTipRole)
        self.insertSeparator(self.count())
        self.addItem(tr("New bearing…"))
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)

    def _found(self) -> Bearing | InputError | None:
        try:
            return catalogue.find_bearing(self._name) if self._name else None
        except InputError as error:
            return error

    def _show_state(self) -> None:
        found = self._found()
        refused = isinstance(found, InputError)
        estimated = isinstance(found, Bearing) and found.estimated
        text = _described(found) if isinstance(found, Bearing) else str(found or "")
        self.mark.setVisible(refused or estimated)
        self.mark.setIcon(icon("error", "danger") if refused else icon("info", "warning"))
        self.mark.setText(tr("Unknown bearing") if refused else tr("Estimated geometry"))
        self.mark.setToolTip(tooltip(text))
        self._line.setToolTip(tooltip(text))
        colour = f"color: {theme.colours().danger};" if refused else ""
        self._line.setStyleSheet(f"QLineEdit {{ border: none; padding: 0; min-height: 0; {colour} }}")
        self.setAccessibleDescription(text)

    def _follow_text(self, text: str) -> None:
        at = self.findText(text)  # choosing from the list also puts the item's text into the line
        name = None if at == 0 else text.strip() or None
        if name != self._name and at != self.count() - 1:  # the last item is "New bearing…"
            self._name = name
            self._show_state()
            self.changed.emit()

    def _choose(self, index: int) -> None:
        if index == 0:
            self.setEditText("")
        elif index == self.count() - 1:
            dialog = BearingDialog(self)
            dialog.saved.connect(self._take)
            self.set_name(self._name)
            open_dialog(dialog)

    def _take(self, bearing: Bearing) -> None:
        self.set_name(bearing.name)
        self.changed.emit()


def _described(bearing: Bearing) -> str:
    title = tr("{name} (estimated geometry)", name=bearing.name) if bearing.estimated else bearing.name
    return f"{title}\n{orders_text(bearing)}\n{source_text(bearing)}".strip()
