"""A level bar and a clipping light for each input."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.core.language.phrases import phrase, phrase_as, tr
from gui import theme

if TYPE_CHECKING:
    from engine.inspection.acquisition.live import Live

_FLOOR_DB, _NEAR_DB = -72, -6
_COLUMNS_FROM = 5  # with this many inputs or more, the meters take two columns


class Meters(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Input levels"))
        self.setToolTip(
            tr("Each input's peak against its full scale. The light stays red once it has clipped.")
        )
        self.levels_db: dict[int, float] = {1: _FLOOR_DB}
        self.clipped: list[int] = []
        self._fit()

    def show_live(self, live: Live) -> None:
        self.levels_db = {
            at: max(_FLOOR_DB, 20 * math.log10(peak or 1e-9)) for at, peak in live.peaks.items()
        }
        self.clipped = live.clipped
        self._fit()

    def rest(self) -> None:
        self.levels_db = dict.fromkeys(self.levels_db, _FLOOR_DB)
        self.update()

    def _grid(self) -> tuple[int, int]:
        columns = 1 + (len(self.levels_db) >= _COLUMNS_FROM)
        return columns, math.ceil(len(self.levels_db) / columns)

    def _fit(self) -> None:
        self.setFixedHeight(min(8, self._grid()[1]) * (self.fontMetrics().height() + 4))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        columns, rows = self._grid()
        width, height = self.width() / columns, self.height() / rows
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, at in enumerate(self.levels_db):
                self._paint(painter, QRectF(place // rows * width, place % rows * height, width, height), at)

    def _paint(self, painter: QPainter, line: QRectF, at: int) -> None:
        level, clipped = self.levels_db[at], at in self.clipped
        name, lit, unlit = (
            phrase("Input {number}"),
            tr("Clipped"),
            str(phrase_as("a light that is off", "Clip")),
        )
        width = self.fontMetrics().horizontalAdvance
        for_name, for_level = width(f"{name.given(number='00')} "), width(" −00 dB ")
        for_light = max(width(f" {lit} "), width(f" {unlit} ")) + 24
        inset = line.height() / 2 - 5
        bar = line.adjusted(for_name, inset, -for_level - for_light, -inset)
        light = QRectF(bar.right() + for_level + 8, bar.top(), 10, 10)
        painter.setPen(Qt.PenStyle.NoPen)
        for shape, role in (
            (bar, "border"),
            (
                bar.adjusted(0, 0, -bar.width() * level / _FLOOR_DB, 0),
                "warning" if level > _NEAR_DB else "good",
            ),
            (light, "danger" if clipped else "border"),
        ):
            painter.setBrush(theme.colour(role))
            painter.drawRoundedRect(shape, 5, 5)
        for left, words, role in (
            (line.left(), str(name.given(number=at)), "muted"),
            (bar.right(), f" {level:z.0f} dB".replace("-", "−") if level > _FLOOR_DB else "", "muted"),
            (light.right(), f" {lit if clipped else unlit}", "danger" if clipped else "disabled"),
        ):
            painter.setPen(theme.colour(role))
            painter.drawText(
                QRectF(left, line.top(), line.width(), line.height()), Qt.AlignmentFlag.AlignVCenter, words
            )
