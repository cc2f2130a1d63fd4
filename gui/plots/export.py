"""Export of a plot as a picture or a table."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QMessageBox, QWidget

from engine.core.chart import Series
from engine.core.errors import InputError
from engine.core.formulas import guarded
from engine.core.language.choice import ENGLISH, speaking
from engine.core.language.phrases import Text, tr
from engine.records.atomic import atomic_write
from gui import file_dialogs, theme

_SCALE = 2  # sharp enough to print


def picture(plot: QWidget) -> QImage:
    image = QImage(plot.size() * _SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SCALE)
    image.fill(theme.colour("surface"))
    plot.render(image)
    return image


def encoded(image: QImage, kind: str, quality: int = -1) -> bytes:
    buffer = QBuffer()
    image.save(buffer, kind, quality)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def save_picture(plot: QWidget, title: str, image: QImage) -> None:
    if path := _ask(plot, title, ".png", tr("PNG pictures")):
        _write(plot, path, encoded(image, "PNG"))


def save_points(plot: QWidget, title: str, axes: tuple[Text, Text], series: Sequence[Series]) -> None:
    if path := _ask(plot, title, ".csv", tr("CSV tables")):
        text = io.StringIO()
        table = csv.writer(text)
        with speaking(ENGLISH):  # scripts read a table by its columns' names
            table.writerow(["Series", *(guarded(str(title)) for title in axes)])  # not shown
        for each in series:
            name = guarded(str(each.name or title))
            table.writerows((name, x, y) for x, y in zip(each.x, each.y, strict=True))
        _write(plot, path, text.getvalue().encode("utf-8-sig"))


def _ask(plot: QWidget, title: str, suffix: str, kind: str) -> Path | None:
    name = (title or tr("Plot")) + suffix
    return file_dialogs.save_file(plot, tr("Save plot"), "plots", name, file_dialogs.files_of(kind, suffix))


def _write(plot: QWidget, path: Path, content: bytes) -> None:
    try:
        with atomic_write(path) as stream:
            stream.write(content)
    except InputError as error:
        box = QMessageBox(QMessageBox.Icon.Warning, tr("Save plot"), str(error), parent=plot)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()
