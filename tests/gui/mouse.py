"""Real mouse events, at places given in a plot's own units."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def pixel(plot, x, y=None):
    y = sum(plot.item.viewRange()[1]) / 2 if y is None else y
    return plot.view.mapFromScene(plot.item.vb.mapViewToScene(QPointF(x, y)))


def move(plot, point):
    QTest.qSleep(12)  # pyqtgraph drops moves that come faster
    QTest.mouseMove(plot.view.viewport(), point)


def click_at(plot, x, y=None):
    QTest.mouseClick(plot.view.viewport(), LEFT, PLAIN, pixel(plot, x, y))


def take_hold(plot, x):
    move(plot, pixel(plot, x) + QPoint(0, 2))
    move(plot, pixel(plot, x))
    QTest.mousePress(plot.view.viewport(), LEFT, PLAIN, pixel(plot, x))


def drag(plot, start, end):
    take_hold(plot, start)
    for x in ((start + end) / 2, end):
        move(plot, pixel(plot, x))
    QTest.mouseRelease(plot.view.viewport(), LEFT, PLAIN, pixel(plot, end))


def zoom(plot, x, notches):
    at = QPointF(pixel(plot, x))
    where = plot.view.viewport().mapToGlobal(at)
    turn = QPoint(0, 120 * notches)
    event = QWheelEvent(
        at, where, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(plot.view.viewport(), event)
