"""Editable number fields. In any region, a number is either read as it was meant or refused."""

import re
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QToolTip

from engine.core.errors import InputError
from engine.core.language.choice import region
from engine.core.language.numbers import number
from engine.core.language.phrases import phrase, tr
from engine.reading import spellings
from gui.widgets.controls import tooltip


def number_in(field: QLineEdit) -> float | None:
    """Return the number in a field, or None if it is empty. Use `field_text` to fill such a field."""
    return _meant(text) if (text := field.text().strip()) else None


def _meant(text: str, has_thousandths: bool = True) -> float:
    """Parse a number with either decimal mark, or raise InputError if it is ambiguous.

    Text such as 1.797 is a fraction only if it uses the region's mark and `has_thousandths` is set.
    """
    values = spellings.readings(text)
    if not values:
        raise InputError(
            phrase("“{text}” is not a number.", text=text),
            phrase("Type one such as {example}.", example=0.25),
        )
    if len(values) > 1 and not (has_thousandths and region().decimal_mark in spellings.plain(text)):
        raise InputError(
            phrase("“{text}” can be read in two ways.", text=text),
            phrase("Write it with no thousands separator."),
        )
    return min(values, key=abs)


class NumberBox(QDoubleSpinBox):
    """A spin box that accepts both decimal marks. Qt's own would read 39.04 as 3904 in Germany."""

    def __init__(self, **properties: Any) -> None:
        super().__init__(**properties)
        self._before_typing = self.value()
        self.valueChanged.connect(self._note_value)
        self.editingFinished.connect(self._end_typing)

    def textFromValue(self, value: float) -> str:
        return number(value, f".{self.decimals()}f")

    def valueFromText(self, text: str) -> float:
        return self.value() if self._objection(text) else round(self._read(text), self.decimals())

    def validate(self, text: str, cursor: int) -> tuple[QValidator.State, str, int]:
        if not self._objection(text):
            return QValidator.State.Acceptable, text, cursor
        unfinished = re.fullmatch(r"[\d.,' ]*", self._digits(text))
        return QValidator.State.Intermediate if unfinished else QValidator.State.Invalid, text, cursor

    def fixup(self, text: str) -> str:
        """Restore the value from before typing. Qt would keep as much of the text as it could read."""
        self._explain(text)
        return self.textFromValue(self._before_typing) + self.suffix()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._objection(self.text()):
            self._explain(self.text())  # Enter is not passed on, so the dialog stays open
        else:
            super().keyPressEvent(event)

    def _digits(self, text: str) -> str:
        return spellings.plain(text.removesuffix(self.suffix()))

    def _read(self, text: str) -> float:
        return _meant(self._digits(text), has_thousandths=self.decimals() >= 3)

    def _objection(self, text: str) -> str:
        try:
            if self.minimum() <= self._read(text) <= self.maximum():
                return ""
        except InputError as error:
            return str(error)
        return tr(
            "Type a number from {least:.10g} to {most:.10g}.", least=self.minimum(), most=self.maximum()
        )

    def _explain(self, text: str) -> None:
        QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tooltip(self._objection(text)), self)

    def _note_value(self) -> None:
        if not self.lineEdit().isModified():
            self._end_typing()

    def _end_typing(self) -> None:
        self._before_typing = self.value()
