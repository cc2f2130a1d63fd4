"""The user's pictures in a report: the lab's logo, and photos."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QImage, QImageReader, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.presentation.reports.particulars import Photo
from gui import file_dialogs
from gui.plots.export import encoded
from gui.widgets.controls import button, label, row

_LARGEST = QSize(1100, 370)  # pixels: 600 dpi at the size that it is printed
_LARGEST_PHOTO = QSize(1200, 1200)  # 350 dpi
_PREVIEW = QSize(130, 30)


class LogoField(QWidget):
    refused = Signal(object)  # an InputError

    def __init__(self, png: bytes) -> None:
        super().__init__()
        self._preview = label(role="muted")
        self.choose_button = button(tr("Choose…"), self._choose, tr("A picture for the top of page one."))
        self.remove_button = button(tr("Remove"), lambda: self._show(b""))
        layout = row(self._preview, None, self.choose_button, self.remove_button)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self._show(png)

    def _choose(self) -> None:
        pictures = tr("Pictures ({patterns})", patterns="*.png *.jpg *.jpeg *.bmp *.svg")
        if path := file_dialogs.open_file(self, tr("Choose a logo"), "logo", pictures):
            try:
                self._show(read_logo(path))
            except InputError as error:
                self.refused.emit(error)

    def _show(self, png: bytes) -> None:
        self.png = png
        self.remove_button.setEnabled(bool(png))
        picture = QPixmap()
        if png and picture.loadFromData(png):
            ratio = self.devicePixelRatio()
            picture = picture.scaled(
                _PREVIEW * ratio,
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            picture.setDevicePixelRatio(ratio)
            self._preview.setPixmap(picture)
        else:
            self._preview.setText(tr("None"))


def read_logo(path: Path) -> bytes:
    """Return the logo as a PNG no larger than printing needs."""
    return encoded(_read(path, _LARGEST), "PNG")


def read_photo(path: Path) -> Photo:
    """Return the photo redrawn on white as a JPEG. This also drops camera metadata, such as the location."""
    image = _read(path, _LARGEST_PHOTO)
    plain = QImage(image.size(), QImage.Format.Format_RGB32)
    plain.fill(Qt.GlobalColor.white)
    with QPainter(plain) as painter:
        painter.drawImage(plain.rect(), image)
    return Photo(encoded(plain, "JPEG", 85), image.width() / image.height(), path.stem)


def _read(path: Path, largest: QSize) -> QImage:
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    size = reader.size()
    if size.isValid() and (size.boundedTo(largest) != size or reader.format().data() == b"svg"):
        reader.setScaledSize(size.scaled(largest, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1)))
    image = reader.read()
    if image.isNull():
        cause = phrase("It cannot be read as a picture ({error}).", error=reader.errorString())
        raise InputError(cause, phrase("Choose a PNG, JPEG, BMP or SVG file."), path)
    return image
