"""A recording whose true condition is known, added to the dataset for the next training."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from engine.bearing import CONDITION_NAMES, Condition
from engine.control import Control
from engine.errors import InputError
from engine.recording import Entry, Source
from gui.results.result import Result
from gui.widgets.basics import button, counted, label, row, tooltip
from gui.workspace import Workspace


def settled_sources(results: Sequence[Result], control: Control) -> list[tuple[Source, str]]:
    """Each source and its specimen. The bench's answers are written in, to hold under any other bench."""
    from engine.readers.choice import choose
    from engine.workflows.load import open_file, settled

    sources = []
    for number, result in enumerate(results):
        control.progress(f"Reading {result.record.path.name}", number / len(results))
        diagnosis = result.diagnosis()
        source, bench, measured = diagnosis.source, diagnosis.bench, diagnosis.measurement
        if measured is None:
            raise InputError("It could not be read, so it cannot be labelled.", "Leave it out.", source.path)
        file = open_file(source.path, control)
        if file.sha256 != measured.sha256:
            raise InputError("It has changed since it was diagnosed.", "Diagnose it again.", source.path)
        channel = choose(
            file.channels, source.setup.channel, bench.setup.channel if bench else None, file.path
        )
        setup = replace(settled(channel, source.setup, bench), rpm=measured.rpm)
        sources.append((replace(source, setup=setup), result.record.specimen))
    return sources


class LabelDialog(QDialog):
    """Nothing is proposed from the verdict: the label must come from an inspection."""

    def __init__(
        self, workspace: Workspace, sources: Sequence[Source], specimens: Sequence[str], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add to the dataset")
        self._workspace, self._sources, self._specimens = workspace, sources, specimens
        classes = workspace.model.card.classes if workspace.model else ()
        self._known: dict[str, Condition | None] = {each.label: each.location for each in classes}
        self._known |= {each.label: each.location for each in workspace.entries if each.label}
        self.label_box = QComboBox(editable=True)
        self.label_box.addItems(sorted(self._known))
        self.label_box.setCurrentIndex(-1)
        self.label_box.setToolTip(tooltip("Pick a class, or type a new one."))
        self.location_box = QComboBox()
        self.location_box.addItem("Not stated", None)
        for condition, name in CONDITION_NAMES.items():
            self.location_box.addItem(name.capitalize(), condition)
        self.specimen = QLineEdit(specimens[0] if len(set(specimens)) == 1 else "")
        self.specimen.setToolTip(tooltip("The physical bearing. It keeps one bearing out of its own test."))
        self.add_button = button("Add to dataset", self._add, primary=True)
        self.add_button.setDefault(True)
        self.add_button.setEnabled(False)
        self.label_box.editTextChanged.connect(self._follow_label)
        form = QFormLayout(self)
        form.addRow(label(f"What did inspection show for {counted(len(sources), 'recording')}?", "heading"))
        form.addRow("True &label", self.label_box)
        form.addRow("&Damage at", self.location_box)
        form.addRow("&Specimen", self.specimen)
        form.addRow(row(None, button("Cancel", self.reject), self.add_button))
        self.setMinimumWidth(420)

    def _label(self) -> str:
        typed = " ".join(self.label_box.currentText().split())
        return next((known for known in self._known if known.casefold() == typed.casefold()), typed)

    def _follow_label(self) -> None:
        name = self._label()
        self.add_button.setEnabled(bool(name))
        self.location_box.setCurrentIndex(max(0, self.location_box.findData(self._known.get(name))))

    def _add(self) -> None:
        """A recording that is in the dataset already is relabelled, never listed twice."""
        entries = list(self._workspace.entries)
        for source, specimen in zip(self._sources, self._specimens, strict=True):
            same = [number for number, entry in enumerate(entries) if _same_signal(entry.source, source)]
            if not same:
                entries.append(Entry(source))
            for number in same or [len(entries) - 1]:
                entries[number] = replace(
                    entries[number],
                    label=self._label(),
                    location=self.location_box.currentData(),
                    specimen=self.specimen.text().strip() or specimen or entries[number].specimen,
                )
        self._workspace.set_entries(entries, f"label {counted(len(self._sources), 'recording')}")
        self.accept()


def _same_signal(listed: Source, new: Source) -> bool:
    same_stretch = (listed.path, listed.start_s, listed.end_s) == (new.path, new.start_s, new.end_s)
    return same_stretch and listed.setup.channel in (None, new.setup.channel)
