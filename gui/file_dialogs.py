"""File dialogs that reopen where they were last used for the same `purpose`, such as "recordings".

In a test, the `choose` fixture answers the next dialog: `choose(path)`.
"""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from engine.core.language.phrases import Phrase, Text, phrase, tr
from gui.preferences import preferences


def files_of(kind: Text, *suffixes: str) -> Phrase:
    """Return a file dialog's filter. Qt parses the brackets and patterns, so they are not translated."""
    patterns = " ".join(f"*{suffix}" for suffix in suffixes) or "*"
    return Phrase("{kind} ({patterns})").given(kind=kind, patterns=patterns)


ALL_FILES = files_of(phrase("All files"))
_MODEL_FILES = files_of(phrase("BearingLab models"), ".blmodel")


def open_files(parent: QWidget, title: Text, purpose: str, filters: Text = ALL_FILES) -> list[Path]:
    return _ask(parent, title, purpose, filters, QFileDialog.FileMode.ExistingFiles)


def open_file(parent: QWidget, title: Text, purpose: str, filters: Text = ALL_FILES) -> Path | None:
    return next(iter(_ask(parent, title, purpose, filters, QFileDialog.FileMode.ExistingFile)), None)


def open_folder(parent: QWidget, title: Text, purpose: str) -> Path | None:
    return next(iter(_ask(parent, title, purpose, "", QFileDialog.FileMode.Directory)), None)


def save_file(parent: QWidget, title: Text, purpose: str, name: str, filters: Text) -> Path | None:
    """Ask where to save, suggesting `name`. Its suffix is added to a name that is typed without one."""
    return next(iter(_ask(parent, title, purpose, filters, QFileDialog.FileMode.AnyFile, name)), None)


def model_to_open(parent: QWidget) -> Path | None:
    return open_file(parent, tr("Open model"), "models", _MODEL_FILES)


def model_to_save(parent: QWidget, name: str) -> Path | None:
    return save_file(parent, tr("Save model"), "models", name, _MODEL_FILES)


def _ask(
    parent: QWidget, title: Text, purpose: str, filters: Text, mode: QFileDialog.FileMode, name: str = ""
) -> list[Path]:
    last_folder = preferences().value(f"folders/{purpose}", str(Path.home()))
    dialog = QFileDialog(parent, str(title), str(last_folder), str(filters))
    dialog.setFileMode(mode)
    if mode == QFileDialog.FileMode.Directory:
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    if mode == QFileDialog.FileMode.AnyFile:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(name).suffix)
        dialog.selectFile(re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", name))
    paths = _chosen(dialog)
    dialog.deleteLater()
    if paths:
        preferences().setValue(f"folders/{purpose}", str(paths[0].parent))
    return paths


def _chosen(dialog: QFileDialog) -> list[Path]:
    return [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
