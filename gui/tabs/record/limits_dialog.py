"""The dialog for named noise limits, which are typed in, or derived from the lot and edited before saving."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from engine.core.errors import InputError
from engine.core.language.counts import counted
from engine.core.language.phrases import tr
from engine.inspection.grading.bands import QUANTITIES
from engine.inspection.grading.limits import Limits
from engine.inspection.grading.lot import NoiseMeasured, derived
from engine.presentation.reports.grading import TITLES
from engine.reading.setup_text import field_text, parse_field
from engine.records.limits import save_limits
from gui.widgets.controls import button, label, row
from gui.widgets.message import MessageBar


class LimitsDialog(QDialog):
    saved = Signal(object)

    def __init__(self, parent: QWidget, shown: Limits | None, lot: Sequence[NoiseMeasured]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Noise limits"))
        self._opened, self._filled, self._lot = shown, shown, lot
        self.name, self.rpm = QLineEdit(shown.name if shown else ""), QLineEdit()
        self.fields = {name: QLineEdit(placeholderText=tr("Not limited")) for name in QUANTITIES}
        self.message = MessageBar()
        self.derive_button = button(
            tr("Derive from the lot"), self._derive, tr("Every bearing in it must be good.")
        )
        self.derive_button.setEnabled(bool(lot))
        self.save_button = button(tr("Save"), self._save, primary=True)
        self.save_button.setDefault(True)
        form = QFormLayout(self)
        if shown and lot:
            form.addRow(label(tr("Give a new name to keep the present limits as well."), "muted"))
        form.addRow(tr("Name"), self.name)
        form.addRow(tr("Nominal speed (rpm)"), self.rpm)
        for name, field in self.fields.items():
            form.addRow(str(TITLES[name]), field)
        form.addRow(self.message)
        form.addRow(row(self.derive_button, None, button(tr("Cancel"), self.reject), self.save_button))
        self.setMinimumWidth(440)
        if shown:
            self._fill(shown)

    def _fill(self, limits: Limits) -> None:
        self._filled = limits
        self.rpm.setText(field_text(limits.rpm))
        for name, field in self.fields.items():
            field.setText(field_text(limits.most.get(name)))

    def _nominal(self) -> float | None:
        return cast(float | None, parse_field("rpm", self.rpm.text()))

    def _derive(self) -> None:
        try:
            self._fill(limits := derived("", self._lot, self._nominal()))
        except InputError as error:
            self.message.show_error(error)
        else:
            self.message.show_info(
                tr("From {bearings}, all taken as good.", bearings=counted(limits.derived_from, "bearing"))
            )

    def _save(self) -> None:
        name, before = " ".join(self.name.text().split()), self._filled
        try:
            typed = {key: parse_field("limit", field.text()) for key, field in self.fields.items()}
            limits = Limits(name, self._nominal() or 0, {key: float(at) for key, at in typed.items() if at})
            if before and (before.rpm, before.most) == (limits.rpm, limits.most):
                limits = replace(before, name=name)
            same = bool(self._opened and self._opened.name.casefold() == name.casefold())
            self.saved.emit(save_limits(limits, overwrite=same))
        except InputError as error:
            self.message.show_error(error)
        else:
            self.accept()
