"""A model's final verdicts on labelled recordings: its fitness, the counts, and a matrix to click on."""

from collections import defaultdict
from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.core.language.phrases import tr
from engine.core.recording import Entry
from engine.learning.card import ModelCard
from engine.learning.validation.verdicts import Evaluation, LabelledVerdict
from engine.presentation.reports.content import named
from engine.presentation.reports.verdicts import (
    TALLY_NAMES,
    TALLY_TONES,
    counts_table,
    fitness_answer,
    recordings_table,
    verdict_name,
)
from gui.tabs.tuning.matrix import Matrix
from gui.widgets.answer_card import AnswerCard
from gui.widgets.blocks_view import BlocksView
from gui.widgets.controls import button, label
from gui.widgets.layouts import column, fill, row
from gui.widgets.tables import TextTable, selected_rows


class VerdictsView(QWidget):
    opening_requested = Signal(object)  # a list of Entry

    def __init__(self) -> None:
        super().__init__()
        self._entries: Sequence[Entry] = ()
        self._cells: list[list[list[LabelledVerdict]]] = []
        self._labels: list[str] = []
        self._answers: list[str] = []
        self._listed: Sequence[LabelledVerdict] = ()
        self.card, self.listed_title = AnswerCard(), label(role="heading")
        self.counts, self.matrix, self.recordings = BlocksView(), Matrix(), TextTable([])
        self.open_button = button(
            tr("Open in Diagnosis"), self._open, tr("The selected recordings, or all listed.")
        )
        self._lay_out()
        self.matrix.cellClicked.connect(self._list_cell)
        self.recordings.doubleClicked.connect(self._open)

    def _lay_out(self) -> None:
        self.counts.setFixedHeight(6 * self.fontMetrics().height() + 84)
        key = label(tr("Labels down, verdicts across. Click a cell to list its recordings."), "muted")
        right = column(self.counts, row(self.listed_title, None, self.open_button), self.recordings)
        sides = row((column(key, self.matrix), 1), (right, 1))
        fill(self, column(self.card, (sides, 1)), (0, 6, 0, 0))

    def show_verdicts(
        self, found: Evaluation, entries: Sequence[Entry], card: ModelCard | None = None
    ) -> None:
        """Give the `card` if these are its held-out verdicts."""
        answer, self._entries = fitness_answer(found, card), entries
        facts = "\n".join(named(*fact) for fact in answer.facts)
        self.card.show_answer(answer.tone, answer.headline, answer.subject, facts)
        self.counts.show_blocks([counts_table(found)])
        self._show_matrix(found)
        title = tr("Recordings to look at") if found.notable else tr("No recording needs a closer look")
        self._list(title, found.notable)

    def _show_matrix(self, found: Evaluation) -> None:
        undecided, cells = str(TALLY_NAMES["undecided"]), defaultdict(list)
        # In order of location, the right verdicts fall along the diagonal.
        for each in sorted(
            found.recordings, key=lambda each: (each.truth != "healthy", each.truth or "", each.label)
        ):
            cells[each.label, undecided if each.tally == "undecided" else verdict_name(each)].append(each)
        self._labels = list(dict.fromkeys(label for label, _ in cells))
        answers = sorted(cells, key=lambda cell: (cell[1] == undecided, cells[cell][0].tally != "right"))
        self._answers = list(dict.fromkeys([*(answer for _, answer in answers), undecided]))
        self._cells = [[cells[label, answer] for answer in self._answers] for label in self._labels]
        counts = [[len(cell) for cell in line] for line in self._cells]
        self.matrix.show_counts(
            self._labels,
            self._answers,
            counts,
            lambda down, across: TALLY_TONES[self._cells[down][across][0].tally],
        )

    def _list_cell(self, down: int, across: int) -> None:
        self._list(named(self._labels[down], self._answers[across]), self._cells[down][across])

    def _list(self, title: str, recordings: Sequence[LabelledVerdict]) -> None:
        self._listed = recordings
        self.listed_title.setText(title)
        self.recordings.show_table(recordings_table(recordings))
        self.recordings.fit_columns(0)
        self.open_button.setEnabled(bool(recordings))

    def _open(self) -> None:
        chosen = [self._listed[at] for at in sorted(selected_rows(self.recordings))]
        self.opening_requested.emit([self._entries[each.row] for each in chosen or self._listed])
