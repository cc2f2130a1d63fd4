"""Small things remembered between runs: theme, layout, folders, recent files."""

from PySide6.QtCore import QSettings

from engine.core.folders import data_folder


def preferences() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)
