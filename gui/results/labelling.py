"""The labelling of diagnosed recordings with their true condition, to add them to the dataset."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from engine.core.bearings.places import CONDITION_NAMES, Condition
from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.counts import counted
from engine.core.language.phrases import capitalized, phrase, tr
from engine.core.recording import ALL_CHANNELS, Entry, Setup, Source
from gui.results.result import Result, check_unchanged
from gui.widgets.controls import button, label, row, tooltip
from gui.workspace import Workspace


@dataclass(frozen=True)
class Candidate:
    source: Source  # includes its bench's settings, so that it reads the same under any bench
    specimen: str
    listed_as: frozenset[Source]  # the dataset's sources that refer to this same signal


def candidates_for_dataset(
    results: Sequence[Result], entries: Sequence[Entry], control: Control
) -> list[Candidate]:
    found = {}
    for number, result in enumerate(results):
        control.progress(phrase("Reading {name}", name=result.record.path.name), number / len(results))
        candidate = _candidate(result, entries, control)
        source = candidate.source  # the history may hold several diagnoses of one signal
        found[source.path, source.setup.channel, source.start_s, source.end_s] = candidate
    return list(found.values())


def _candidate(result: Result, entries: Sequence[Entry], control: Control) -> Candidate:
    from engine.reading.channels.choice import matching
    from engine.reading.load import open_file, recording_from

    diagnosis = result.diagnosis()
    source, bench, measured = diagnosis.source, diagnosis.bench, diagnosis.measurement
    if measured is None:
        raise InputError(
            phrase("It could not be read, so it cannot be labelled."), phrase("Leave it out."), source.path
        )
    file = open_file(source.path, control)
    check_unchanged(diagnosis, file.sha256)
    recording = recording_from(file, source, bench)
    names = {signal.name for signal in recording.signals}
    listed_as = frozenset(
        listed
        for listed in (entry.source for entry in entries)
        if (listed.path, listed.start_s, listed.end_s) == (source.path, source.start_s, source.end_s)
        and (
            listed.setup.channel in (None, ALL_CHANNELS)
            or any(each.name in names for each in matching(file.channels, listed.setup.channel or ""))
        )
    )
    setup = replace(recording.setup, rpm=measured.rpm)
    return Candidate(replace(source, setup=setup, overruled=Setup()), result.record.specimen, listed_as)


class LabelDialog(QDialog):
    """The dialog for the true label. It suggests none from the verdict: labels must come from inspection."""

    def __init__(self, workspace: Workspace, candidates: Sequence[Candidate], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Add to the dataset"))
        self._workspace, self._candidates = workspace, candidates
        specimens = {each.specimen for each in candidates}
        classes = workspace.model.card.classes if workspace.model else ()
        self._known: dict[str, Condition | None] = {each.label: each.location for each in classes}
        self._known |= {each.label: each.location for each in workspace.entries if each.label}
        self.label_box = QComboBox(editable=True)
        self.label_box.addItems(sorted(self._known))
        self.label_box.setCurrentIndex(-1)
        self.label_box.setToolTip(tooltip(tr("Pick a class, or type a new one.")))
        self.location_box = QComboBox()
        self.location_box.addItem(tr("Not stated"), None)
        for condition, name in CONDITION_NAMES.items():
            self.location_box.addItem(capitalized(name), condition)
        self.specimen = QLineEdit(specimens.pop() if len(specimens) == 1 else "")
        self.specimen.setToolTip(
            tooltip(tr("The physical bearing. It keeps one bearing out of its own test."))
        )
        self.add_button = button(tr("Add to dataset"), self._add, primary=True)
        self.add_button.setDefault(True)
        self.add_button.setEnabled(False)
        self.label_box.editTextChanged.connect(self._follow_label)
        form = QFormLayout(self)
        recordings = counted(len(candidates), "recording")
        form.addRow(label(tr("What did inspection show for {recordings}?", recordings=recordings), "heading"))
        form.addRow(tr("True &label"), self.label_box)
        form.addRow(tr("&Damage at"), self.location_box)
        form.addRow(tr("&Specimen"), self.specimen)
        form.addRow(row(None, button(tr("Cancel"), self.reject), self.add_button))
        self.setMinimumWidth(420)

    def _label(self) -> str:
        typed = " ".join(self.label_box.currentText().split())
        return next((known for known in self._known if known.casefold() == typed.casefold()), typed)

    def _follow_label(self) -> None:
        name = self._label()
        self.add_button.setEnabled(bool(name))
        if name in self._known:
            self.location_box.setCurrentIndex(max(0, self.location_box.findData(self._known[name])))

    def _add(self) -> None:
        """Add the labelled recordings to the dataset. One that is already there is relabelled instead."""
        entries = list(self._workspace.entries)
        for each in self._candidates:
            rows = [number for number, entry in enumerate(entries) if entry.source in each.listed_as]
            if not rows:
                entries.append(Entry(each.source))
            for number in rows or [len(entries) - 1]:
                entries[number] = replace(
                    entries[number],
                    label=self._label(),
                    location=self.location_box.currentData(),
                    specimen=self.specimen.text().strip() or each.specimen or entries[number].specimen,
                )
        change = tr("label {recordings}", recordings=counted(len(self._candidates), "recording"))
        self._workspace.set_entries(entries, change)
        self.accept()
