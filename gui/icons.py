"""The line icons in resources/icons, drawn in the theme's colours."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

import resources
from gui import theme

TONE_ICONS = {"danger": "fault", "warning": "inconclusive", "good": "healthy", "muted": "info"}


def icon(name: str, role: int | str = "muted") -> QIcon:
    """Return the named icon in a theme colour. For a verdict's icon, call `icon(verdict, verdict)`."""
    return _drawn(name, theme.colour(role).name())


def tone_icon(tone: str) -> QIcon:
    return icon(TONE_ICONS[tone], tone)


def program_icon() -> QIcon:
    return _drawn("bearinglab", "")


@cache
def _drawn(name: str, colour: str) -> QIcon:
    drawing = (resources.FOLDER / "icons" / f"{name}.svg").read_bytes()
    renderer = QSvgRenderer(drawing.replace(b"currentColor", colour.encode()))
    drawn = QIcon()
    for size in (16, 32, 64, 192):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        drawn.addPixmap(pixmap)
        drawn.addPixmap(pixmap, QIcon.Mode.Selected)
    return drawn
