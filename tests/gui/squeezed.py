"""Finds the controls that have less height than they need."""

from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox


def squeezed(holder):
    controls = [
        each for kind in (QAbstractButton, QAbstractSpinBox, QComboBox) for each in holder.findChildren(kind)
    ]
    assert controls
    return [
        each
        for each in controls
        if each.isVisible() and each.visibleRegion().boundingRect().height() < each.sizeHint().height()
    ]
