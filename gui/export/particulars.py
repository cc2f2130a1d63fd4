"""The fields that address a report to a customer."""

from datetime import date

from PySide6.QtWidgets import QLineEdit, QWidget

from engine.core.language.numbers import day
from engine.core.language.phrases import tr
from engine.presentation.reports.particulars import TITLES, Particulars
from engine.records.lab.issuing import Draft
from engine.records.lab.items import LONGEST_FIELD
from gui.export.pictures import PhotoList
from gui.widgets.layouts import fill, form


class ParticularsForm(QWidget):
    """The customer's fields. They start from the report's own subject, never from the last customer's."""

    def __init__(self) -> None:
        super().__init__()
        self.fields = {name: QLineEdit(maxLength=LONGEST_FIELD) for name in TITLES}
        self.fields["measured_on"].setPlaceholderText(
            tr("Date, such as {example}", example=day(date.today()))
        )
        self.fields["specimen"].setPlaceholderText(tr("What it is, such as Idler bearing"))
        self.photos = PhotoList()
        self._draft = Draft()
        rows = [(title, self.fields[name]) for name, title in TITLES.items()]
        fill(self, form(*rows, (tr("Photos"), self.photos)))

    def show_draft(self, draft: Draft) -> None:
        """Replace the last draft's fields and photos, and keep those that the user gave."""
        for name, field in self.fields.items():
            if field.text() == self._draft.particulars.get(name, ""):
                field.setText(draft.particulars.get(name, ""))
        drafted = {each.jpeg for each in (*self._draft.photos, *draft.photos)}
        own = [each for each in self.photos.photos() if each.jpeg not in drafted]
        self.photos.clear()
        self.photos.add([*own, *draft.photos])
        self._draft = draft

    def particulars(self) -> Particulars:
        return Particulars.of(
            {name: field.text().strip() for name, field in self.fields.items()}, self.photos.photos()
        )
