"""The editors of a table of recordings: free text, with a list of choices where there is one."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractItemModel, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from gui.widgets.tables import Index


class CellEditors(QStyledItemDelegate):
    """The cell editors. One that is opened but not edited changes nothing, even with many rows selected."""

    def __init__(self, choices: Callable[[Index], list[str] | None], parent: QWidget) -> None:
        super().__init__(parent)
        self._choices = choices

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        choices = self._choices(index)
        if not choices:
            return QLineEdit(parent)
        box = QComboBox(parent, editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        box.setCompleter(None)  # type: ignore[arg-type]  # it would complete a new IR0 to IR007
        box.addItems(choices)
        # Enter also emits `activated`, so "browsed" records whether the choice came from the open list.
        box.highlighted.connect(lambda: box.setProperty("browsed", box.view().isVisible()))
        box.activated.connect(lambda: self._picked(box))
        return box

    def updateEditorGeometry(self, editor: QWidget, option: Any, index: Index) -> None:
        editor.setGeometry(option.rect.adjusted(0, 0, max(0, 130 - option.rect.width()), 0))

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        _line(editor).setText(index.data(Qt.ItemDataRole.EditRole))
        _line(editor).selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        line = _line(editor)
        if line.isModified() or line.text() != index.data(Qt.ItemDataRole.EditRole):
            line.setModified(False)
            model.setData(index, line.text())

    def _picked(self, box: QComboBox) -> None:
        if box.property("browsed"):
            _line(box).setModified(True)
            self.commitData.emit(box)
            self.closeEditor.emit(box)


def _line(editor: QWidget) -> QLineEdit:
    line = editor.lineEdit() if isinstance(editor, QComboBox) else editor
    assert isinstance(line, QLineEdit)
    return line
