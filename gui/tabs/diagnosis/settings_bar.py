"""The toolbar with the settings for the next diagnosis: model, bearing and speed."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from engine.core.errors import InputError
from engine.core.language.phrases import tr
from engine.core.recording import BenchProfile, Setup
from engine.reading.setup_text import parse_field
from engine.records.model_list import load_model_list
from engine.records.session import is_unsaved_model
from gui.models.dialog import ModelsDialog
from gui.widgets.bearing_box import BearingBox
from gui.widgets.controls import fit_width, label, open_dialog, tooltip
from gui.widgets.layouts import fill, row
from gui.workspace import Workspace

if TYPE_CHECKING:
    from engine.learning.model import Model


@dataclass(frozen=True, eq=False)
class Settings:
    model: Model | None
    bench: BenchProfile | None
    typed: Setup


class ModelBox(QComboBox):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(20)
        self.setToolTip(
            tooltip(tr("A model knows the classes that you taught it. With none, the bearing is enough."))
        )
        self.activated.connect(self._choose)
        loader = workspace.model_loader
        for changed in (workspace.model_changed, loader.started, loader.ended):
            changed.connect(self._fill)
        self._fill()

    def showPopup(self) -> None:
        self._fill()
        super().showPopup()

    def _fill(self) -> None:
        workspace, paths = self._workspace, []
        with suppress(InputError):  # the main window has already reported the error
            paths = list(load_model_list().paths)
        current = workspace.model_path.absolute() if workspace.model_path else None
        self.clear()
        if workspace.model_loader.running:
            self.addItem(tr("Loading…"))
        elif workspace.model:
            self.addItem(current.stem if current else tr("Unsaved model"))
        self.addItem(tr("None: fault frequencies only"), "none")
        for path in paths:
            if path != current and not (workspace.model and not current and is_unsaved_model(path)):
                self.addItem(path.stem, path)
        self.insertSeparator(self.count())
        self.addItem(tr("All models…"), "all")

    def _choose(self, index: int) -> None:
        chosen = self.itemData(index)
        if isinstance(chosen, Path):
            self._workspace.load_model(chosen)
        elif chosen == "none":
            self._workspace.use_model(None)
        elif chosen == "all":
            self.setCurrentIndex(0)
            open_dialog(ModelsDialog(self._workspace, self.window()))


class SettingsBar(QWidget):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.model_box, self.models_bench = ModelBox(workspace), QCheckBox(tr("The model's bench"))
        self.bearing_box = BearingBox(blank=tr("As stated"))
        self.speed = QLineEdit(placeholderText=tr("As stated"))
        fit_width(self.speed, "00000.0")
        tip = tr(
            "The shaft speed in rpm, for every file. Leave it empty to use the manifest's, the "
            "file's or the bench's, or else to have it measured."
        )
        self.speed.setToolTip(tooltip(tip))
        fill(self, layout := row())
        for title, field in (
            (tr("&Model"), self.model_box),
            (tr("&Bearing"), self.bearing_box),
            (tr("&Speed (rpm)"), self.speed),
        ):
            caption = label(title, "muted")
            caption.setBuddy(field)
            layout.addWidget(caption)
            layout.addWidget(field)
            layout.addSpacing(6)
        layout.insertWidget(2, self.models_bench)
        for box, least in ((self.model_box, 100), (self.bearing_box, 130)):
            box.setMinimumWidth(least)  # so that the window fits a small screen
        for changed in (self.bearing_box.changed, self.speed.textEdited, self.models_bench.clicked):
            changed.connect(self.changed)
        workspace.bench_changed.connect(self.changed)
        for followed in (workspace.model_changed, workspace.bench_changed):
            followed.connect(self._follow_model)
        self._identity: str | None = None
        self._follow_model()

    def settings(self) -> Settings:
        """Return the toolbar's settings, or raise InputError if the speed cannot be read."""
        rpm = cast(float | None, parse_field("rpm", self.speed.text()))
        model = self._workspace.model
        trained_on = model.card.bench if model and self.models_bench.isChecked() else None
        return Settings(
            model, self._workspace.bench or trained_on, Setup(rpm=rpm, bearing=self.bearing_box.name())
        )

    def _follow_model(self) -> None:
        card = self._workspace.model.card if self._workspace.model else None
        self.models_bench.setVisible(bool(card and card.bench and not self._workspace.bench))
        if card and card.bench:
            tip = tr(
                "With no bench chosen, use “{name}”, on which the model was trained.", name=card.bench.name
            )
            self.models_bench.setToolTip(tooltip(tip))
        if (identity := card.identity if card else None) != self._identity:  # not the same one after saving
            self._identity = identity
            self.models_bench.setChecked(True)
            self.changed.emit()
