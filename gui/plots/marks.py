"""A plot's cursors, levels and bands. They are painted together, as an item for each takes 3 ms to make."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from engine.core.chart import Mark
from gui import theme

_LABEL_ROWS = 4


class MarkLayers:
    """The marks: lines behind the curves, labels in front. If room is short, earlier labels win."""

    def __init__(self, view: pg.ViewBox) -> None:
        self._layers = (_Lines(view, -1), _Labels(view, 1))
        self._levels = _Levels()
        view.addItem(self._levels)

    def show(self, marks: Sequence[Mark]) -> None:
        for layer in self._layers:
            layer.marks = marks
            layer.update()
        self._levels.include([mark.at for mark in marks if mark.level])


class _Layer(pg.GraphicsWidget):
    """A layer that covers the view and works in the view's pixels."""

    def __init__(self, view: pg.ViewBox, depth: int) -> None:
        super().__init__(view)
        self.marks: Sequence[Mark] = ()
        self.setZValue(depth)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        view.sigResized.connect(self._follow)
        view.sigTransformChanged.connect(self._follow)

    def _follow(self) -> None:
        self.setGeometry(self.parentItem().rect())
        self.update()

    def pixel(self, mark: Mark, value: float) -> float:
        point = self.parentItem().mapFromView(QPointF(value, value))
        return min(max(point.y() if mark.level else point.x(), -1e4), 1e5)


class _Lines(_Layer):
    def paint(self, painter: QPainter, *_: object) -> None:
        width, height = self.rect().width(), self.rect().height()
        for mark in self.marks:
            at = self.pixel(mark, mark.at)
            if mark.until is not None:
                span = self.pixel(mark, mark.until) - at
                band = QRectF(0, at, width, span) if mark.level else QRectF(at, 0, span, height)
                painter.fillRect(band.normalized(), theme.tint(mark.colour))
                continue
            dashes = Qt.PenStyle.DotLine if mark.faint else Qt.PenStyle.DashLine
            painter.setPen(QPen(theme.tint(mark.colour, 0.9 if mark.level else 0.6), 1, dashes))
            painter.drawLine(QLineF(0, at, width, at) if mark.level else QLineF(at, 0, at, height))


class _Labels(_Layer):
    def paint(self, painter: QPainter, *_: object) -> None:
        taken: list[QRectF] = []
        for mark in (mark for mark in self.marks if mark.label):
            size = painter.fontMetrics().size(0, str(mark.label))
            places = self._places(mark, size.width() + 4, size.height())
            box = next((box for box in places if not any(map(box.intersects, taken))), None)
            if box is not None:
                taken.append(box)
                if mark.until is None:
                    painter.fillRect(box, theme.tint("surface", 0.75))
                painter.setPen(theme.colour(mark.colour))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(mark.label))

    def _places(self, mark: Mark, width: float, height: float) -> list[QRectF]:
        """Return the rectangles where a mark's label may go, best first."""
        view, at = self.rect(), self.pixel(mark, mark.at)
        if mark.level:
            right = max(mark.height * view.width(), width)
            top = at - height - 1 if at > height else at + 1
            places = [QRectF(right - width - step * (width + 8), top, width, height) for step in range(3)]
            return places if 0 <= at <= view.height() else []
        if mark.until is not None and at < 0 < self.pixel(mark, mark.until):
            at = 0
        left = at + 1 if at + width < view.width() else at - width - 1
        places = [QRectF(left, 1 + row * height, width, height) for row in range(_LABEL_ROWS)]
        return places if 0 <= at <= view.width() else []


class _Levels(pg.GraphicsObject):
    """An invisible item that makes automatic ranging include the level marks."""

    def __init__(self) -> None:
        super().__init__()
        self._levels: list[float] = []

    def include(self, levels: list[float]) -> None:
        if levels != self._levels:
            self._levels = levels
            self.informViewBoundsChanged()

    def dataBounds(self, axis: int, **_: object) -> tuple[float, float] | None:
        return (min(self._levels), max(self._levels)) if axis == 1 and self._levels else None

    def boundingRect(self) -> QRectF:
        return QRectF()

    def paint(self, *_: object) -> None:
        pass
