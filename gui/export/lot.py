"""Exporting the report on a graded lot."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.core.language.phrases import tr
from engine.presentation.reports.grading import grading_report
from engine.records.lab.lots import KeptLot
from gui.export.dialog import export


def export_lot(parent: QWidget, kept: KeptLot) -> Path | None:
    name = f"{tr('Noise grading')} {kept.header.number}".strip()
    return export(parent, name, partial(grading_report, kept), kept.header.id)
