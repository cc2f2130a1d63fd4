"""The averaged passage over a defect, beside a drawing of the bearing."""

from PySide6.QtWidgets import QWidget

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.places import Location
from engine.core.language.phrases import paragraph, phrase, tr
from engine.diagnosis.damage.length import Passage
from engine.presentation.reports import defect
from engine.presentation.wording.damage import full_length_text
from gui.plots.plot import Plot
from gui.widgets.controls import label
from gui.widgets.layouts import column, fill, row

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
        self.drawing.hide_axes()
        self.note = label(role="muted", wrap=True)
        fill(self, column((row((self.plot, 7), (self.drawing, 3)), 1), self.note))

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
