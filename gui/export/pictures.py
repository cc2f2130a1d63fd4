"""The user's pictures in a report: the lab's logo, and photos."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt, Signal
from PySide6.QtGui import QImage, QImageReader, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.records.lab.attachments import Photo
from gui import file_dialogs
from gui.plots.export import encoded
from gui.tasks import Task
from gui.widgets.controls import button, label
from gui.widgets.layouts import column, fill, row

_LARGEST = QSize(1100, 370)  # pixels: 600 dpi at the size that it is printed
_LARGEST_PHOTO = QSize(1200, 1200)  # 350 dpi
_PREVIEW, _THUMBNAIL = QSize(130, 30), QSize(40, 30)
MOST_PHOTOS = 24
_LONGEST_CAPTION = 240  # characters


class LogoField(QWidget):
    refused = Signal(object)  # an InputError

    def __init__(self, png: bytes) -> None:
        super().__init__()
        self._preview = label(role="muted")
        self.choose_button = button(tr("Choose…"), self._choose, tr("A picture for the top of page one."))
        self.remove_button = button(tr("Remove"), lambda: self._show(b""))
        fill(self, row(self._preview, None, self.choose_button, self.remove_button))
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


class PhotoList(QWidget):
    """Photos with captions. `reader` runs while chosen files are being read."""

    refused = Signal(object)  # an InputError

    def __init__(self) -> None:
        super().__init__()
        self._photos: list[Photo] = []
        self.list = QListWidget()
        self.list.setIconSize(_THUMBNAIL)
        self.list.setMinimumHeight(64)
        self.list.setAccessibleName(tr("Photos"))
        self.list.setToolTip(tr("Double-click a photo to write its caption."))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add_button = button(tr("Add photos…"), self._choose)
        self.remove_button = button(tr("Remove"), self._remove)
        self.remove_button.setEnabled(False)
        self.reader = Task(self, failed=self.refused)
        self.reader.emitted.connect(self.add)
        for changed in (self.reader.started, self.reader.ended):
            changed.connect(lambda: self.add_button.setEnabled(not self.reader.running))
        self.list.currentRowChanged.connect(lambda at: self.remove_button.setEnabled(at >= 0))
        fill(self, column(self.list, row(self.add_button, self.remove_button, None)))

    def photos(self) -> tuple[Photo, ...]:
        captions = (self.list.item(at).text()[:_LONGEST_CAPTION] for at in range(self.list.count()))
        return tuple(replace(photo, caption=text) for photo, text in zip(self._photos, captions, strict=True))

    def clear(self) -> None:
        self._photos = []
        self.list.clear()

    def add(self, arrivals: Sequence[Photo | InputError]) -> None:
        for each in arrivals:
            if isinstance(each, InputError):
                self.refused.emit(each)
            elif len(self._photos) < MOST_PHOTOS:
                item = QListWidgetItem(thumbnail(each, _THUMBNAIL * 2), each.caption)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                self._photos.append(each)
                self.list.addItem(item)
            else:
                self._refuse_more()

    def _refuse_more(self) -> None:
        cause = phrase("It can hold at most {most} photos.", most=MOST_PHOTOS)
        self.refused.emit(InputError(cause, phrase("Choose fewer.")))

    def _choose(self) -> None:
        pictures = tr("Pictures ({patterns})", patterns="*.jpg *.jpeg *.png *.bmp")
        paths = file_dialogs.open_files(self, tr("Add photos"), "photos", pictures)
        if len(self._photos) + len(paths) > MOST_PHOTOS:
            self._refuse_more()
        elif paths:
            self.reader.start(partial(_read_each, paths))

    def _remove(self) -> None:
        at = self.list.currentRow()
        del self._photos[at]
        self.list.takeItem(at)


def thumbnail(photo: Photo, size: QSize) -> QPixmap:
    """Return the photo within `size`. It is decoded at that size, which is much quicker."""
    buffer = QBuffer()
    buffer.setData(photo.jpeg)
    reader = QImageReader(buffer, b"jpeg")
    reader.setScaledSize(reader.size().scaled(size, Qt.AspectRatioMode.KeepAspectRatio))
    return QPixmap.fromImage(reader.read())


def _read_each(paths: list[Path], control: Control) -> None:
    """Emit each photo or its error, so that one bad file does not stop the others."""
    for path in paths:
        control.check()
        try:
            control.emit(read_photo(path))
        except InputError as error:
            control.emit(error)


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
