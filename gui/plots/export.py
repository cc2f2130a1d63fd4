"""A plot as a picture or a table."""

import csv
import io
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMessageBox

from engine.errors import InputError
from engine.storage.atomic import atomic_write
from gui import file_dialogs, theme

if TYPE_CHECKING:
    from gui.plots.plot import Plot

_SCALE = 2  # sharp enough to print


def picture(plot: "Plot") -> QImage:
    image = QImage(plot.size() * _SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SCALE)
    image.fill(theme.colour("surface"))
    plot.read_out.clear()
    plot.menu_button.hide()
    plot.render(image)
    plot.menu_button.show()
    return image


def copy_picture(plot: "Plot") -> None:
    QGuiApplication.clipboard().setImage(picture(plot))


def save_picture(plot: "Plot") -> None:
    if path := _ask(plot, "png", "PNG pictures"):
        buffer = QBuffer()
        picture(plot).save(buffer, "PNG")  # type: ignore[call-overload]
        _write(plot, path, bytes(buffer.data().data()))


def save_points(plot: "Plot") -> None:
    if path := _ask(plot, "csv", "CSV tables"):
        text = io.StringIO()
        table = csv.writer(text)
        table.writerow(["Series", _as_text(plot.x_title), _as_text(plot.y_title)])
        for series in plot.series:
            name = _as_text(series.name or plot.title.text())
            table.writerows((name, x, y) for x, y in zip(series.x, series.y, strict=True))
        _write(plot, path, text.getvalue().encode("utf-8-sig"))


def _as_text(text: str) -> str:
    """A spreadsheet would run `=1+1` as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _ask(plot: "Plot", suffix: str, kind: str) -> Path | None:
    name = f"{plot.title.text() or 'Plot'}.{suffix}"
    return file_dialogs.save_file(plot, "Save plot", "plots", name, f"{kind} (*.{suffix})")


def _write(plot: "Plot", path: Path, content: bytes) -> None:
    try:
        with atomic_write(path) as stream:
            stream.write(content)
    except InputError as error:
        box = QMessageBox(QMessageBox.Icon.Warning, "Save plot", str(error), parent=plot)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()
