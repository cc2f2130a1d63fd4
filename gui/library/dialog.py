"""The dialog that lists, edits, copies and deletes benches, bearings and limits."""

from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from engine.core.errors import InputError
from engine.core.language.phrases import paragraph, tr
from engine.core.recording import BenchProfile
from gui.library.kinds import BEARINGS, BENCHES, LIMITS, Kind
from gui.widgets.controls import button, confirm, label, open_dialog
from gui.widgets.layouts import column, fill, row
from gui.widgets.message import MessageBar
from gui.widgets.tables import TextTable
from gui.workspace import Workspace


class LibraryDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Benches, bearings and limits"))
        self._workspace, self.pages = workspace, QTabWidget()
        self.benches, self.bearings, self.limits = _Page(BENCHES), _Page(BEARINGS), _Page(LIMITS)
        pages = (self.benches, self.bearings, self.limits)
        self.benches.changed.connect(self._follow_bench)
        for page in pages:
            self.pages.addTab(page, str(page.kind.title))
            page.changed.connect(workspace.library_changed)
        self.pages.currentChanged.connect(lambda at: pages[at].fill())
        self.benches.fill(workspace.bench.name if workspace.bench else "")
        self.setLayout(column(self.pages, row(None, button(tr("Close"), self.accept))))
        self.resize(1000, 520)

    def _follow_bench(self, former_name: str, edited: BenchProfile | None) -> None:
        """Follow the window's bench through an edit, a new name or its deletion."""
        chosen = self._workspace.bench
        if former_name and chosen and chosen.name.casefold() == former_name.casefold():
            self._workspace.set_bench(edited)


class _Page(QWidget):
    changed = Signal(str, object)  # an item's former name, blank for a new one; the item, or None if deleted

    def __init__(self, kind: Kind) -> None:
        super().__init__()
        self.kind = kind
        self._items: list[Any] = []
        self.table, self.message = TextTable([tr("Name"), *kind.columns], single=True), MessageBar()
        self.table.setAccessibleName(str(kind.title))
        self.table.fit_columns()
        header = self.table.horizontalHeader()
        header.setMaximumSectionSize(360)
        header.setMinimumSectionSize(70)
        header.setStretchLastSection(True)
        self.new_button = button(tr("New…"), lambda: self._open(None, ""))
        self.edit_button = button(tr("Edit…"), self._edit)
        self.copy_button = button(tr("Copy…"), self._copy)
        self.delete_button = button(tr("Delete"), self._delete)
        self.table.itemSelectionChanged.connect(self._follow_selection)
        self.table.doubleClicked.connect(self.edit_button.click)
        buttons = row(self.new_button, self.edit_button, self.copy_button, self.delete_button, None)
        about = label(kind.about, "muted", wrap=True)
        fill(self, column(buttons, self.message, self.table, about), (0, 8, 0, 0))

    def fill(self, selected: str = "") -> None:
        self.table.clearSelection()
        self._items = items = list(self.kind.all())
        self.table.set_rows([[each.name, *self.kind.cells(each)] for each in items])
        self.table.selectRow(next((at for at, each in enumerate(items) if each.name == selected), 0))
        self._follow_selection()

    def _selected(self) -> Any:
        return None if (at := self.table.selected_row()) is None else self._items[at]

    def _follow_selection(self) -> None:
        item = self._selected()
        self.copy_button.setEnabled(item is not None)
        for each in (self.edit_button, self.delete_button):
            each.setEnabled(item is not None and self.kind.is_own(item.name))

    def _edit(self) -> None:
        item = self._selected()
        self._open(item, item.name)

    def _copy(self) -> None:
        item, taken = self._selected(), {each.name.casefold() for each in self._items}
        names = (f"{item.name} ({number})" for number in count(2))
        self._open(replace(item, name=next(name for name in names if name.casefold() not in taken)), "")

    def _open(self, item: Any, former_name: str) -> None:
        self.message.clear()
        dialog = self.kind.editor(self, item)
        dialog.saved.connect(partial(self._take, former_name))
        open_dialog(dialog)

    def _delete(self) -> None:
        name = self._selected().name
        question = paragraph([tr("Delete “{name}”?", name=name), self.kind.warning(name)])
        if confirm(self, question, tr("Delete")):
            self._take(name, None)

    def _take(self, former_name: str, item: Any) -> None:
        """Delete what was renamed or removed. The new name is saved first, so a crash loses nothing."""
        try:
            if former_name and not (item and item.name.casefold() == former_name.casefold()):
                self.kind.delete(former_name)
        except InputError as error:
            self.message.show_error(error)
        else:
            self.changed.emit(former_name, item)
        self.fill(item.name if item else "")
