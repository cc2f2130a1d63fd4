"""The About box: name, version and licences."""

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QMessageBox, QWidget

from engine import VERSION
from engine.core.language.phrases import tr
from gui.icons import program_icon
from gui.widgets.controls import open_dialog


def show_about(parent: QWidget) -> None:
    box = QMessageBox(parent)
    box.setWindowTitle(tr("About BearingLab"))
    box.setIconPixmap(program_icon().pixmap(64))
    box.setText(
        f"<h3>BearingLab {VERSION}</h3>"
        + tr("Rolling bearing diagnosis from test-bench vibration recordings.")
    )
    box.setInformativeText(
        tr(
            "Free software under the MIT licence. It uses Qt {version}, PySide6 and npTDMS under the GNU "
            "LGPL 3.",
            version=qVersion(),
        )
    )
    open_dialog(box)
