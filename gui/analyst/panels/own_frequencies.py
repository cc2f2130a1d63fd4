"""The panel where the analyst lists frequencies that are not this bearing's, such as a gear mesh."""

from PySide6.QtWidgets import QLineEdit, QWidget

from engine.core.language.numbers import number
from engine.core.language.phrases import phrase, tr, verbatim
from gui.analyst.session import AnalystSession, SetAsideFrequency
from gui.widgets.controls import button, choice_box, label
from gui.widgets.layouts import column, fill, row
from gui.widgets.numbers import NumberBox
from gui.widgets.tables import TextTable, selected_rows

_HELP = phrase(
    "A gear mesh, a neighbouring bearing or anything else that you know. It is marked, and its first ten "
    "harmonics, with their shaft sidebands, count for no fault in this window's evidence."
)


class OwnFrequenciesPanel(QWidget):
    def __init__(self, session: AnalystSession) -> None:
        super().__init__()
        self._session = session
        self.name = QLineEdit(placeholderText=tr("Name, such as Gear mesh"), maxLength=30)
        self.value = NumberBox(decimals=3, minimum=0, maximum=1e6)
        self.value.setAccessibleName(tr("Frequency"))
        self.unit_box = choice_box(tr("Unit"), {verbatim("Hz"): False, phrase("Orders"): True})
        self.add_button = button(tr("Add"), self._add)
        self.table = TextTable([tr("Name"), tr("Frequency")])
        self.remove_button = button(tr("Remove"), self._remove)
        adding = column(self.name, row(self.value, self.unit_box, self.add_button))
        fill(
            self, column(label(_HELP, "muted", wrap=True), adding, self.table, row(None, self.remove_button))
        )
        self.name.returnPressed.connect(self.add_button.click)
        for changed in (self.value.valueChanged, self.table.itemSelectionChanged):
            changed.connect(self._enable)
        self._enable()

    def propose(self, hz: float) -> None:
        """Propose a frequency. If the speed changes, use orders, since Hz would fit only this stretch."""
        excerpt = self._session.excerpts[0]
        self.unit_box.setCurrentIndex(bool(excerpt.course))
        self.value.setValue(hz / excerpt.shaft_hz if excerpt.course and excerpt.shaft_hz else hz)
        self.name.setFocus()

    def _add(self) -> None:
        name = self.name.text().strip() or phrase("Own {number}", number=len(self._session.own) + 1)
        self._set(
            (*self._session.own, SetAsideFrequency(name, self.value.value(), self.unit_box.currentData()))
        )
        self.name.clear()
        self.value.setValue(0)

    def _remove(self) -> None:
        gone = selected_rows(self.table)
        self._set(tuple(each for at, each in enumerate(self._session.own) if at not in gone))

    def _set(self, own: tuple[SetAsideFrequency, ...]) -> None:
        self._session.set_own(own)
        self.table.set_rows([[each.name, _place_text(each)] for each in own])

    def _enable(self) -> None:
        self.add_button.setEnabled(self.value.value() > 0)
        self.remove_button.setEnabled(bool(self.table.selectedIndexes()))


def _place_text(own: SetAsideFrequency) -> str:
    return tr("{orders:g} orders", orders=own.value) if own.in_orders else f"{number(own.value)} Hz"
