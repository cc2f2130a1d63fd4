"""A report as a PDF of vector drawings and searchable text, written a page at a time."""

from collections.abc import Iterable
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter, QPen, QPolygonF
from shiboken6 import VoidPtr

from engine import VERSION
from engine.core.control import Control
from engine.core.curve import Array
from engine.core.language.phrases import phrase
from engine.presentation.reports.content import Report, dotted, moment, printable
from engine.presentation.reports.drawing import draw
from engine.presentation.reports.shapes import Box, Dots, Label, Picture, Shape, Stroke, shortened
from engine.presentation.reports.style import MUTED, RULE
from engine.records.atomic import atomic_write
from gui.pdf.pages import LOGO_HEIGHT, LOGO_WIDTH, Page, pages
from gui.pdf.typeface import SCALE, Typeface, start_qt
from gui.pdf.typesetting import Typesetter

_SIDE, _TOP, _BOTTOM = 46, 40, 52  # margins, in points
_LAYING_OUT = phrase("Laying out section {done:,} of {total:,}")
_MOST_PAGES_KEPT = 2500  # of about 70 kB each
_ANCHORS = {"middle": 0.5, "end": 1}


def write_pdf(report: Report, path: Path, control: Control) -> None:
    start_qt()
    # Qt does not report a failed write, so it writes to memory and each page is then copied to the file.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = _writer(report, buffer)
    paper = writer.pageLayout().fullRectPoints()
    width, height = paper.width() - 2 * _SIDE, paper.height() - _TOP - _BOTTOM
    setter = Typesetter(Typeface(writer), width)
    # The footers need the count. Only a huge batch is laid out twice for it, to bound the memory.
    counting = pages(report, setter, height, control.part(0, 0.25), _LAYING_OUT)
    kept = list(islice(counting, _MOST_PAGES_KEPT))
    count = len(kept) + sum(1 for _ in counting)
    with atomic_write(path) as stream:
        with QPainter(writer) as painter:
            canvas = _Canvas(painter, setter.face)
            again = pages(report, setter, height, control.redirected(None), _LAYING_OUT)
            for number, (page, about) in enumerate(kept if count == len(kept) else again, 1):
                page_number = phrase("Page {number} of {count}", number=number, count=count)
                control.progress(page_number, 0.25 + 0.75 * number / count)
                if number == 1:
                    canvas.logo(report.letterhead.logo, width)
                else:
                    writer.newPage()
                    _drain(buffer, stream)
                canvas.page(page, width)
                canvas.paint(_footer(report, about, str(page_number), width), height)
        _drain(buffer, stream)


def _writer(report: Report, buffer: QBuffer) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setTitle(printable(report.title))
    writer.setAuthor(printable(report.letterhead.operator))
    writer.setCreator(f"BearingLab {VERSION}")
    writer.setResolution(72 * SCALE)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId[report.letterhead.paper]))
    writer.setPageMargins(QMarginsF())
    return writer


def _drain(buffer: QBuffer, stream: BinaryIO) -> None:
    stream.write(buffer.data().data())
    buffer.close()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly | QBuffer.OpenModeFlag.Truncate)


def _footer(report: Report, about: str, page_number: str, width: float) -> list[Shape]:
    about = shortened(dotted(report.particulars.reference, about), 7, 230)
    line = dotted(about, moment(report.created), f"BearingLab {VERSION}")
    return [
        Box(0, 12, width, 0.5, RULE),
        Label(0, 23, line, 7, MUTED),
        Label(width, 23, page_number, 7, MUTED, anchor="end"),
    ]


class _Canvas:
    """A painter of shapes, whose positions are in points from the top left corner of the page's text area."""

    def __init__(self, painter: QPainter, face: Typeface) -> None:
        self._painter, self._face = painter, face
        self._font: tuple[float, bool] | None = None
        self._ink: str | None = None  # the pen's colour, while the pen is that of a label
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)

    def page(self, page: Page, width: float) -> None:
        for top, row in page:
            self.paint(draw(row.figure, width) if row.figure else row.shapes, top)

    def logo(self, png: bytes, right: float) -> None:
        image = QImage.fromData(png)
        if not image.isNull():
            size = QSizeF(image.size()).scaled(LOGO_WIDTH, LOGO_HEIGHT, Qt.AspectRatioMode.KeepAspectRatio)
            self._painter.drawImage(_rectangle(right - size.width(), 0, size.width(), size.height()), image)

    def paint(self, shapes: Iterable[Shape], top: float) -> None:
        for shape in shapes:
            match shape:
                case Box():
                    area = _rectangle(shape.x, top + shape.y, shape.width, shape.height)
                    self._painter.fillRect(area, _colour(shape.colour))
                case Label():
                    self._label(shape, top)
                case Stroke() | Dots():
                    self._points(shape, top)
                case Picture():
                    self._picture(shape, top)

    def _picture(self, picture: Picture, top: float) -> None:
        area = _rectangle(picture.x, top + picture.y, picture.width, picture.height)
        self._painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering, not picture.photo)
        self._painter.drawImage(area, QImage.fromData(picture.content))

    def _label(self, label: Label, top: float) -> None:
        painter, text = self._painter, self._face.checked(label.text)
        if self._font != (font := (label.size, label.bold)):
            painter.setFont(self._face.font(*font))
        if self._ink != label.colour:
            painter.setPen(_colour(label.colour))
        self._font, self._ink = font, label.colour
        back = 0
        if label.anchor != "start":
            back = round(_ANCHORS[label.anchor] * self._face.width(text, label.size, label.bold) * SCALE)
        x, y = round((_SIDE + label.x) * SCALE), round((_TOP + top + label.y) * SCALE)
        if label.upright:
            painter.translate(x, y)
            painter.rotate(-90)
            painter.drawText(-back, 0, text)
            painter.resetTransform()
        else:
            painter.drawText(x - back, y, text)

    def _points(self, shape: Stroke | Dots, top: float) -> None:
        # Rounding to whole device pixels (a tenth of a point) halves the room that points take in the file.
        points = _polygon(np.rint(shape.points * SCALE))
        points.translate(_SIDE * SCALE, round((_TOP + top) * SCALE))
        self._ink = None
        if isinstance(shape, Dots):
            self._painter.setPen(_pen(shape.colour, shape.size, Qt.PenCapStyle.RoundCap))
            self._painter.drawPoints(points)
        else:
            self._painter.setPen(_pen(shape.colour, shape.width, Qt.PenCapStyle.FlatCap, shape.dashes))
            self._painter.drawPolyline(points)


@cache
def _colour(name: str) -> QColor:
    return QColor(name)


@cache
def _pen(colour: str, width: float, cap: Qt.PenCapStyle, dashes: tuple[float, ...] = ()) -> QPen:
    pen = QPen(_colour(colour), width * SCALE, Qt.PenStyle.SolidLine, cap)
    if dashes:
        pen.setDashPattern([length / width for length in dashes])
    return pen


def _polygon(points: Array) -> QPolygonF:
    """Copy the points straight into a polygon. A Python object for each would take longer than drawing it."""
    polygon = QPolygonF()
    polygon.resize(len(points))
    if len(points):
        memory: Any = VoidPtr(polygon.data(), points.size * 8, True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory)[:] = points.ravel()
    return polygon


def _rectangle(x: float, y: float, width: float, height: float) -> QRectF:
    return QRectF((_SIDE + x) * SCALE, (_TOP + y) * SCALE, width * SCALE, height * SCALE)
