"""The dialog for named noise limits, which are typed in, or derived from the lot and edited before saving."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from PySide6.QtWidgets import QLineEdit, QWidget

from engine.core.errors import InputError
from engine.core.language.counts import counted
from engine.core.language.phrases import tr
from engine.inspection.grading.bands import QUANTITIES
from engine.inspection.grading.limits import Limits
from engine.inspection.grading.lot import NoiseMeasured, derived
from engine.presentation.reports.grading import TITLES
from engine.reading.setup_text import field_text, parse_field
from engine.records.limits import save_limits
from gui.widgets.controls import button, label
from gui.widgets.dialogs import FormDialog, dialog_buttons
from gui.widgets.layouts import column, form


class LimitsDialog(FormDialog):
    def __init__(self, parent: QWidget, shown: Limits | None, lot: Sequence[NoiseMeasured]) -> None:
        super().__init__(parent, tr("Noise limits"))
        self._opened, self._filled, self._lot = shown, shown, lot
        self.name, self.rpm = QLineEdit(shown.name if shown else ""), QLineEdit()
        self.fields = {name: QLineEdit(placeholderText=tr("Not limited")) for name in QUANTITIES}
        self.derive_button = button(
            tr("Derive from the lot"), self._derive, tr("Every bearing in it must be good.")
        )
        self.derive_button.setEnabled(bool(lot))
        rows = form(
            (tr("Name"), self.name),
            (tr("Nominal speed (rpm)"), self.rpm),
            *((TITLES[name], field) for name, field in self.fields.items()),
        )
        if shown and lot:
            rows.insertRow(0, label(tr("Give a new name to keep the present limits as well."), "muted"))
        buttons = dialog_buttons(self, self.save_button, self.derive_button, None)
        self.setLayout(column(rows, self.message, buttons))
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

    def save(self) -> Limits:
        name, before = " ".join(self.name.text().split()), self._filled
        typed = {key: parse_field("limit", field.text()) for key, field in self.fields.items()}
        limits = Limits(name, self._nominal() or 0, {key: float(at) for key, at in typed.items() if at})
        if before and (before.rpm, before.most) == (limits.rpm, limits.most):
            limits = replace(before, name=name)
        same = bool(self._opened and self._opened.name.casefold() == name.casefold())
        return save_limits(limits, overwrite=same)
