"""The averaged passage over a defect, beside a drawing of the bearing."""

from PySide6.QtWidgets import QGridLayout, QWidget

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.places import Location
from engine.core.language.phrases import paragraph, phrase, tr
from engine.diagnosis.damage.length import Passage
from engine.presentation.reports import defect
from engine.presentation.wording.damage import full_length_text
from gui.plots.plot import Plot
from gui.widgets.controls import label

_NO_PASSAGE = phrase(
    "A length is measured only on a raceway with clear lines, from at least 16 passages at a fast enough "
    "sample rate."
)


class DefectView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plot = Plot(tr("Passage"), defect.ANGLE, defect.OVER_QUIET)
        self.drawing = Plot(tr("Bearing"), "", "")
        self.drawing.item.setAspectLocked(True)
        self.drawing.item.setMouseEnabled(x=False, y=False)
        self.drawing.read_out.hide()
        for side in ("left", "bottom"):
            self.drawing.item.hideAxis(side)
        self.note = label(role="muted", wrap=True)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.plot, 0, 0)
        layout.addWidget(self.drawing, 0, 1)
        layout.addWidget(self.note, 1, 0, 1, 2)
        layout.setColumnStretch(0, 7)
        layout.setColumnStretch(1, 3)
        layout.setRowStretch(0, 1)

    def show_defect(self, passage: Passage | None, bearing: Bearing | None, places: list[Location]) -> None:
        length = passage.length if passage else None
        self.plot.set_title(defect.passage_title(passage) if passage else tr("Passage"))
        self.plot.set_series([defect.passage_series(passage)] if passage else [])
        self.plot.set_marks(defect.passage_marks(passage) if passage else [])
        self.drawing.set_series(
            defect.bearing_drawing(bearing, places, [length] if length else []) if bearing else []
        )
        said = [full_length_text(length), defect.passage_note(passage)] if passage else [str(_NO_PASSAGE)]
        self.note.setText(paragraph(said))
