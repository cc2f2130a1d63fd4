"""A frequency band, a time stretch or an arc that is dragged by its edges or its middle."""

import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt, Signal

from engine.core.curve import Range
from gui import theme


class DraggedSpan(pg.LinearRegionItem):
    dragged = Signal(object)  # the span's two ends; `place` does not emit it

    def __init__(self, view: pg.ViewBox, on_map: bool = False) -> None:
        """Add the span to `view`. On a map it is horizontal, and its middle passes on clicks and panning."""
        super().__init__(orientation="horizontal" if on_map else "vertical")
        self._view, self._on_map = view, on_map
        self.setZValue(2)
        view.addItem(self, ignoreBounds=True)
        for line in self.lines:
            line.setCursor(Qt.CursorShape.SplitVCursor if on_map else Qt.CursorShape.SplitHCursor)
            line.addMarker("<|>", 0.5, 7)
        self.sigRegionChanged.connect(lambda: self.dragged.emit(tuple(map(float, self.getRegion()))))
        view.sigXRangeChanged.connect(self._yield_to_panning)
        theme.notifier.changed.connect(self._restyle)
        self._restyle()

    def place(self, ends: Range, top: float, bottom: float = 0) -> None:
        if not (self.moving or any(line.moving for line in self.lines)):
            with QSignalBlocker(self):
                self.setBounds((bottom, top))
                self.setRegion(ends)
        self._yield_to_panning()

    def _yield_to_panning(self) -> None:
        """Make a drag in the span's middle pan the plot, if the span is on a map or fills the view."""
        (low, high), (left, right) = self.getRegion(), self._view.viewRange()[0]
        self.movable = self.moving or not (
            self._on_map or min(high, right) - max(low, left) > 0.95 * (right - left)
        )
        self.setBrush(theme.tint("accent", 0.1 * self.movable))
        self.setHoverBrush(theme.tint("accent", 0.16))
        self.update()

    def _restyle(self) -> None:
        colour = "w" if self._on_map else theme.colour("text")
        for line in self.lines:
            line.setPen(colour, width=1)
            line.setHoverPen(colour, width=3)
        self._yield_to_panning()
