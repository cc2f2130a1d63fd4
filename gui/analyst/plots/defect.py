"""The analyst's view of the defect, where the marks of entry and exit can be dragged and kept."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from engine.core.bearings.places import CONDITION_NAMES
from engine.core.curve import Range
from engine.core.language.phrases import capitalized, tr
from engine.diagnosis.damage.grading import with_passage
from engine.diagnosis.damage.length import Passage
from engine.records import history
from gui.analyst.session import AnalystSession
from gui.plots.defect import DefectView
from gui.plots.span import DraggedSpan
from gui.widgets.controls import button


class MarkedDefect(DefectView):
    amended = Signal(object)  # an Amendment to make

    def __init__(self, session: AnalystSession) -> None:
        super().__init__()
        self._session = session
        self.passage: Passage | None = None
        self.span = DraggedSpan(self.plot.item.vb)
        self.span.dragged.connect(self._drag)
        self.race_box = QComboBox()
        self.race_box.activated.connect(self._show_found)
        self.reset_button = button(tr("Reset marks"), self._show_found)
        self.keep_button = button(
            tr("Keep this length"),
            self._keep,
            tr("It replaces the length on record, and goes into the report."),
        )
        self.plot.add_controls(self.race_box, self.reset_button, self.keep_button)
        self.plot.item.setMouseEnabled(x=True, y=False)
        session.evidence_changed.connect(self._follow)
        self._follow()

    def _found(self) -> tuple[Passage, ...]:
        return self._session.seen.passages if self._session.seen else ()

    def _follow(self) -> None:
        self.race_box.clear()
        self.race_box.addItems([capitalized(CONDITION_NAMES[each.raceway.race]) for each in self._found()])
        self.race_box.setVisible(len(self._found()) > 1)
        self._show_found()

    def _show_found(self) -> None:
        passage = self._found()[self.race_box.currentIndex()] if self._found() else None
        self._show(passage)
        self.span.setVisible(passage is not None)
        if passage:
            reach = passage.raceway.spacing_deg / 2
            self.span.place(passage.marks or passage.stretch or (0, reach / 4), reach, -reach)
            self.plot.reset_view()

    def _drag(self, ends: Range) -> None:
        if self.passage and ends[1] > ends[0]:
            self._show(replace(self.passage, marks=ends, by_analyst=True))

    def _show(self, passage: Passage | None) -> None:
        session, self.passage = self._session, passage
        places = [fault.location for fault in session.seen.findings.faults] if session.seen else []
        self.show_defect(passage, session.bearing, places)
        on_record = [fault.location for fault in session.diagnosis.findings.faults]
        can_keep = passage and passage.marks and passage.raceway.race in on_record and not session.outdated
        self.keep_button.setEnabled(bool(can_keep))
        self.reset_button.setEnabled(bool(passage and passage.by_analyst))

    def _keep(self) -> None:
        assert self.passage
        self.amended.emit(partial(history.amend, change=partial(with_passage, self.passage)))
