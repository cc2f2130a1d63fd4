"""The fields that address a report to a customer."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.numbers import day
from engine.core.language.phrases import phrase, tr
from engine.presentation.reports.particulars import TITLES, Particulars, Photo
from gui import file_dialogs
from gui.export.pictures import read_photo
from gui.tasks import Task
from gui.widgets.controls import button, row

LONGEST_FIELD = 120  # characters
_MOST_PHOTOS = 8
_THUMBNAIL = QSize(40, 30)


class ParticularsForm(QWidget):
    """The customer's fields. They are not remembered, so that no report carries the last customer's name."""

    refused = Signal(object)  # an InputError

    def __init__(self) -> None:
        super().__init__()
        self.fields = {name: QLineEdit(maxLength=LONGEST_FIELD) for name in TITLES}
        self.fields["measured_on"].setPlaceholderText(
            tr("Date, such as {example}", example=day(date.today()))
        )
        self.fields["specimen"].setPlaceholderText(tr("What it is, such as Idler bearing"))
        self._photos: list[Photo] = []
        self.photo_list = QListWidget()
        self.photo_list.setIconSize(_THUMBNAIL)
        self.photo_list.setToolTip(tr("Double-click a photo to write its caption."))
        self.photo_list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add_button = button(tr("Add photos…"), self._choose)
        self.remove_button = button(tr("Remove"), self._remove)
        self.remove_button.setEnabled(False)
        self.reader = Task(self)
        self.reader.emitted.connect(self._take)
        self.photo_list.currentRowChanged.connect(lambda at: self.remove_button.setEnabled(at >= 0))
        self.reader.failed.connect(self.refused)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 6)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name, title in TITLES.items():
            form.addRow(str(title), self.fields[name])
        form.addRow(tr("Photos"), self.photo_list)
        form.addRow("", row(self.add_button, self.remove_button, None))

    def particulars(self) -> Particulars:
        photos = (
            Photo(photo.jpeg, photo.aspect, self.photo_list.item(at).text()[: 2 * LONGEST_FIELD])
            for at, photo in enumerate(self._photos)
        )
        texts = {name: field.text().strip() for name, field in self.fields.items()}
        return Particulars(**texts, photos=tuple(photos))

    def _choose(self) -> None:
        pictures = tr("Pictures ({patterns})", patterns="*.jpg *.jpeg *.png *.bmp")
        paths = file_dialogs.open_files(self, tr("Add photos"), "photos", pictures)
        if len(self._photos) + len(paths) > _MOST_PHOTOS:
            cause = phrase("A report holds at most {most} photos.", most=_MOST_PHOTOS)
            self.refused.emit(InputError(cause, phrase("Choose fewer.")))
        elif paths:
            self.reader.start(partial(_read, paths))

    def _take(self, arrivals: list[Photo | InputError]) -> None:
        for each in arrivals:
            if isinstance(each, InputError):
                self.refused.emit(each)
                continue
            picture = QPixmap()
            picture.loadFromData(each.jpeg)
            thumbnail = picture.scaled(_THUMBNAIL * 2, Qt.AspectRatioMode.KeepAspectRatio)
            item = QListWidgetItem(thumbnail, each.caption)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self._photos.append(each)
            self.photo_list.addItem(item)

    def _remove(self) -> None:
        at = self.photo_list.currentRow()
        del self._photos[at]
        self.photo_list.takeItem(at)


def _read(paths: list[Path], control: Control) -> None:
    """Emit each photo or its error, so that one bad file does not stop the others."""
    for path in paths:
        control.check()
        try:
            control.emit(read_photo(path))
        except InputError as error:
            control.emit(error)
