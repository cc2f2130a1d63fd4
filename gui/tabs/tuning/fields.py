"""Input fields that each explain themselves in a tooltip."""

from typing import TypeVar

from PySide6.QtWidgets import QCheckBox, QWidget

from engine.core.language.phrases import Text
from gui.widgets.controls import tooltip

_Field = TypeVar("_Field", bound=QWidget)


def explained(field: _Field, tip: Text) -> _Field:
    field.setToolTip(tooltip(tip))
    return field


def tick_box(text: str, ticked: bool, tip: Text) -> QCheckBox:
    box = explained(QCheckBox(text), tip)
    box.setChecked(ticked)
    return box
