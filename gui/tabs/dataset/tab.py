"""The Dataset tab: the table of recordings, its classes and checks, and the selected recording's signal."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from engine.core.language.phrases import Text, phrase, phrase_as, plural, tr
from engine.core.recording import Entry, Source
from engine.reading.datasets.discovery import natural_key
from engine.reading.datasets.scan import Reading
from engine.reading.formats.kinds import FORMAT_NAMES
from gui.importing.columns import COLUMNS, READ_ONLY, shown_value
from gui.importing.entry_table import EntryTable
from gui.importing.preview import Preview, PreviewContent
from gui.plots.signals import SpectrumPlot
from gui.tabs.dataset.checker import Checker
from gui.tabs.dataset.files import DatasetFiles
from gui.tabs.dataset.overview import Overview
from gui.widgets.controls import action, button, menu_button
from gui.widgets.empty_state import EmptyState
from gui.widgets.file_drop import FileDrop
from gui.widgets.layouts import column, panel, row, splitter, stack
from gui.widgets.message import MessageBar
from gui.widgets.progress import ProgressPanel
from gui.widgets.tables import selected_rows
from gui.workspace import Workspace

# These columns are shown only while some entry has a value in them.
_OCCASIONAL = ("tacho", "pulses_per_rev", "turning_ring", "sensitivity_mv_per_g", "start_s", "end_s")
_DOWNLOAD_TIP = phrase(
    "Ten labelled recordings from Case Western Reserve University, 30 MB. Uses the internet."
)


class DatasetTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._sorted_by: tuple[int, bool] | None = None
        self.message = MessageBar()
        self.checker = Checker(workspace, self)
        self.files = DatasetFiles(workspace, self.checker, self.message, self)
        self.table = EntryTable(list(COLUMNS), self.checker.scans)
        self.overview = Overview()
        self.preview = Preview()
        self.spectrum = SpectrumPlot()
        self._make_actions()
        self.pages = stack(self._empty_page(), self._filled_page())
        self.progress = ProgressPanel(self.checker.scanner)
        self.setLayout(column(self.message, ProgressPanel(self.files.task), self.progress, self.pages))
        self._connect()
        self._show_entries()
        if workspace.entries:
            self.checker.refresh()

    def menu_actions(self) -> dict[str, list[QAction]]:
        return self._menus

    def unfinished_work(self) -> str:
        return tr("The dataset is still being saved.") if self.files.saver.running else ""

    def _make_actions(self) -> None:
        files = self.files
        self._needing_entries = [
            action(self, tr("&Save dataset"), files.save, "Ctrl+S"),
            action(self, tr("Save dataset &as…"), files.save_as, "Ctrl+Shift+S"),
            action(self, tr("&Find moved files…"), files.find_moved_files),
            action(self, tr("Read the dataset's files a&gain"), self.checker.read_again),
        ]
        self._menus = {
            "file": [
                action(self, tr("&New dataset"), files.clear, "Ctrl+N"),
                action(self, tr("&Open dataset…"), files.choose_manifest, "Ctrl+O"),
                action(self, tr("Add recordings to the dataset…"), files.add_files, "Ctrl+I"),
                action(self, tr("Add a folder to the dataset…"), files.add_folder, "Ctrl+Shift+I"),
                *self._needing_entries[:2],
            ],
            "edit": self._needing_entries[2:],
            "tools": [
                action(self, tr("Try the &simulated rig"), files.try_simulated_rig),
                action(self, tr("Download the &CWRU data"), files.download_public_data),
            ],
        }
        self.edit_menu = QMenu(self)
        for field, (title, _) in COLUMNS.items():
            if field not in READ_ONLY:
                name = tr("Sensitivity (mV/g)") if field == "sensitivity_mv_per_g" else title
                self.edit_menu.addAction(action(self, name, partial(self._edit, field)))
        self.edit_menu.addSeparator()
        self.edit_menu.addAction(remove := action(self, tr("Remove from the dataset"), self._remove))
        remove.setShortcut(Qt.Key.Key_Delete)
        remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.table.addAction(remove)

    def _empty_page(self) -> QWidget:
        files = self.files
        self.first_files_button = button(tr("Add recordings…"), files.add_files, primary=True)
        self.first_folder_button = button(
            tr("Add a folder…"), files.add_folder, tr("Its subfolders can be the classes.")
        )
        self.open_button = button(
            tr("Open dataset…"),
            files.choose_manifest,
            tr("From a manifest: a table of files and their labels."),
        )
        self.rig_button = button(
            tr("Try the simulated rig"), files.try_simulated_rig, tr("Needs no data of your own.")
        )
        self.download_button = button(tr("Download CWRU data"), files.download_public_data, _DOWNLOAD_TIP)
        return EmptyState(
            tr("Add recordings of bearings whose condition you know"),
            tr(
                "Drop files, folders or a manifest here: {formats}. Good bearings alone are enough "
                "for a model; damaged ones let it name classes. To get a verdict with no model, go straight "
                "to Diagnosis.",
                formats=FORMAT_NAMES,
            ),
            self.first_files_button,
            self.first_folder_button,
            self.open_button,
            self.rig_button,
            self.download_button,
        )

    def _filled_page(self) -> QWidget:
        files = self.files
        self.add_button = button(tr("Add recordings…"), files.add_files)
        self.folder_button = button(tr("Add a folder…"), files.add_folder)
        self.edit_button = menu_button(
            tr("Edit selected"), self.edit_menu, tr("Sets one value in every selected row.")
        )
        self.remove_button = button(
            tr("Remove"), self._remove, tr("Takes the selected rows out. The files stay.")
        )
        self.find_button = button(
            tr("Find moved files…"), files.find_moved_files, tr("Point at their new folder.")
        )
        self.find_button.hide()
        self.save_button = button(
            tr("Save dataset"), files.save, tr("As a manifest: a CSV table that you can reopen or edit.")
        )
        self.next_button = button(
            tr("Go to Tuning"), lambda: self._workspace.tab_requested.emit("tuning"), primary=True
        )
        plots = splitter("plots", Qt.Orientation.Horizontal, {self.preview: 600, self.spectrum: 400})
        left = splitter("rows", Qt.Orientation.Vertical, {self.table: 600, plots: 400})
        sides = splitter("sides", Qt.Orientation.Horizontal, {left: 980, self.overview: 360})
        editing = row(self.add_button, self.folder_button, self.edit_button, self.remove_button)
        buttons = row(editing, self.find_button, None, self.save_button, self.next_button)
        return panel(column(buttons, (sides, 1)))

    def _connect(self) -> None:
        workspace, table = self._workspace, self.table
        workspace.entries_changed.connect(self._show_entries)
        workspace.bench_changed.connect(self._show_current)
        workspace.dataset_requested.connect(self.files.open_paths)
        FileDrop(self).dropped.connect(self.files.add_paths)
        self.checker.scanned.connect(self._show_review)
        self.checker.labels_checked.connect(self.overview.show_labels)
        self.checker.checked.connect(self.overview.show_concerns)
        self.checker.failed.connect(self.message.show_error)
        table.changed.connect(self._apply)
        table.refused.connect(self.message.show_error)
        table.current_changed.connect(self._show_current)
        table.horizontalHeader().sectionClicked.connect(self._sort)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(
            lambda at: self.edit_menu.popup(table.viewport().mapToGlobal(at))
        )
        self.overview.rows_wanted.connect(table.select_rows)
        self.preview.shown.connect(self._show_spectrum)
        self.preview.stretch_chosen.connect(
            lambda ends: self._apply(table.with_stretch(*ends), phrase_as("after Undo", "choose a stretch"))
        )

    def _apply(self, entries: list[Entry], what: Text) -> None:
        self.message.clear()
        self._workspace.set_entries(entries, what)

    def _show_entries(self) -> None:
        entries = self._workspace.entries
        self.pages.setCurrentIndex(bool(entries))
        for each in self._needing_entries:
            each.setEnabled(bool(entries))
        for field in _OCCASIONAL:
            unused = all(shown_value(entry, field, None) is None for entry in entries)
            self.table.setColumnHidden(self.table.fields.index(field), unused)
        self.table.show_entries(entries)
        self._show_current()

    def _show_review(self, readings: dict[Source, Reading]) -> None:
        self.table.show_readings(readings)
        self.overview.show_classes(self._workspace.entries, readings)
        scans = self.checker.scans
        self.find_button.setVisible(any(each.path in scans and scans[each.path].missing for each in readings))

    def _show_current(self) -> None:
        entry = self.table.current_entry()
        self.preview.show_source(entry.source if entry else None, self._workspace.bench)

    def _show_spectrum(self, picture: PreviewContent | None) -> None:
        if picture and picture.spectrum:
            self.spectrum.show_spectrum(picture.spectrum, picture.unit)
        else:
            self.spectrum.clear()

    def _edit(self, field: str) -> None:
        self.table.setColumnHidden(self.table.fields.index(field), False)
        self.table.edit_selected(field)

    def _remove(self) -> None:
        rows = selected_rows(self.table)
        kept = [entry for number, entry in enumerate(self._workspace.entries) if number not in rows]
        self._apply(kept, plural("remove {count:,} recording", "remove {count:,} recordings", len(rows)))

    def _sort(self, at: int) -> None:
        """Sort the dataset itself, so that it is saved in the order shown. A second click reverses it."""
        field, readings = self.table.fields[at], self.table.rows.readings
        backwards = self._sorted_by == (at, False)
        self._sorted_by = at, backwards

        def key(entry: Entry) -> tuple[bool, Any]:
            reading = readings.get(entry.source)
            if field == "file":
                return False, natural_key(entry.source.path)
            if field == "status" and reading and not reading.problem:
                return True, reading.seconds or 0  # by length, after the unusable files
            value = shown_value(entry, field, reading)
            return value is None, value.casefold() if isinstance(value, str) else value or 0

        self._apply(
            sorted(self._workspace.entries, key=key, reverse=backwards), phrase_as("after Undo", "sort")
        )
