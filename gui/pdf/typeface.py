"""Text measurement and line breaking for a PDF. Lengths are in points."""

import os
import sys
from functools import lru_cache
from pathlib import Path

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QPaintDevice, QTextLayout, QTextOption
from PySide6.QtWidgets import QApplication

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.presentation.reports.content import printable
from engine.presentation.reports.style import CHINESE_FONTS, FONTS

# Fonts are sized in whole device pixels, so one point is made this many pixels.
SCALE = 10
_WINDOWS_FONTS = ("segoeui.ttf", "segoeuib.ttf", "arial.ttf", "arialbd.ttf", "msyh.ttc", "simsun.ttc")


def start_qt() -> None:
    """Create the QApplication that fonts need if there is none, as on the command line."""
    if not QApplication.instance():
        QApplication(["bearinglab", "-platform", "windows" if sys.platform == "win32" else "offscreen"])
    if sys.platform == "win32" and not QFontDatabase.families():  # offscreen Qt finds no fonts itself
        folder = Path(os.environ["SYSTEMROOT"], "Fonts")  # not shown
        for name in _WINDOWS_FONTS:
            QFontDatabase.addApplicationFont(str(folder / name))


class Typeface:
    """The fonts and text metrics of one document. Use it on one thread only."""

    def __init__(self, device: QPaintDevice) -> None:
        installed = QFontDatabase.families()
        if not installed:
            raise InputError(
                phrase("No font is installed, so a PDF would be blank."),
                phrase("Install one, such as DejaVu."),
            )
        latin = next((family for family in FONTS if family in installed), QApplication.font().family())
        # These are not filtered by `installed`, because a Chinese system lists them under Chinese names.
        self._families = [latin, *CHINESE_FONTS]
        self._device = device
        self._fonts: dict[tuple[float, bool], tuple[QFont, QFontMetricsF]] = {}
        # A batch repeats most of its words, and measuring them takes a third of the layout's time.
        self.width, self.lines = lru_cache(4096)(self._width), lru_cache(4096)(self._lines)
        self.checked = lru_cache(4096)(self._checked)

    def font(self, size: float, bold: bool) -> QFont:
        return self._sized(size, bold)[0]

    def _width(self, text: str, size: float, bold: bool = False) -> float:
        return self._sized(size, bold)[1].horizontalAdvance(printable(text)) / SCALE

    def _lines(self, text: str, size: float, bold: bool, room: float) -> list[str]:
        paragraphs = printable(text).expandtabs(4).splitlines() or [""]
        return [line for paragraph in paragraphs for line in self._broken(paragraph, size, bold, room)]

    def _checked(self, text: str) -> str:
        """Return the text to draw. Raise InputError if no font has one of its letters."""
        text = printable(text)
        for letter in () if text.isascii() else sorted(set(text)):
            if letter.isalnum() and not self._sized(10, False)[1].inFontUcs4(ord(letter)):
                raise InputError(
                    phrase(
                        "No installed font has the character '{letter}', so the PDF would show a box.",
                        letter=letter,
                    ),
                    phrase(
                        "Install a font for that language, such as Noto Sans CJK SC for Chinese, "
                        "or export as .html."
                    ),
                )
        return text

    def _broken(self, paragraph: str, size: float, bold: bool, room: float) -> list[str]:
        if self.width(paragraph, size, bold) <= room + 0.01:
            return [paragraph]
        layout = QTextLayout(paragraph, self.font(size, bold), self._device)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        units, lines = paragraph.encode("utf-16-le"), []  # Qt counts in UTF-16 code units
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(room * SCALE)
            start, end = line.textStart(), line.textStart() + line.textLength()
            lines.append(units[2 * start : 2 * end].decode("utf-16-le").rstrip())
        layout.endLayout()
        return lines

    def _sized(self, size: float, bold: bool) -> tuple[QFont, QFontMetricsF]:
        if (size, bold) not in self._fonts:
            font = QFont(self._families)
            font.setPixelSize(round(size * SCALE))
            font.setBold(bold)
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
            # Shaping is slow, and its ligatures could not be searched for. Scripts that need it keep it.
            font.setStyleStrategy(QFont.StyleStrategy.PreferNoShaping)
            self._fonts[size, bold] = font, QFontMetricsF(font, self._device)
        return self._fonts[size, bold]
