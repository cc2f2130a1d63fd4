"""The light and dark looks. Colours are asked for by role, so that they follow a change of theme.

A widget that paints by itself reads `colours()` when it paints, or connects to `notifier.changed`.
"""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

import resources
from engine.core.language.phrases import phrase, phrase_as
from engine.presentation.reports import style
from engine.presentation.reports.recording import TONES
from gui.preferences import preferences

CHOICES = {
    "system": phrase("Follow the system"),
    "light": phrase_as("theme", "Light"),
    "dark": phrase("Dark"),
}


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str  # cards, tables, plots
    stripe: str
    border: str
    text: str
    muted: str
    disabled: str
    accent: str
    on_accent: str
    selection: str
    good: str
    warning: str
    danger: str
    unusual: str
    series: tuple[str, ...]


LIGHT = Colours(
    window="#f1f3f6", surface=style.PAPER, stripe="#f7f8fa", border="#d5dae1", text=style.INK,
    disabled="#a2abb7", on_accent="#ffffff", selection="#d9e8fb", series=style.SERIES,
    **style.TONES | {"accent": style.SERIES[0]},
)  # fmt: skip
DARK = Colours(
    window="#161a20", surface="#1f252d", stripe="#242b34", border="#38414d", text="#e4e8ee",
    disabled="#5d6875", on_accent="#0b1522", selection="#274463", muted="#9ba7b6", accent="#5aa7f7",
    good="#55c987", warning="#f0b04a", danger="#ff7b72", unusual="#c29bff",
    series=("#5aa7f7", "#96ffff", "#6e5eff", "#dd2288", "#aa66c4",
            "#d4ff00", "#3fcfa6", "#f07fc6", "#a0aec0", "#ff9d4d"),
)  # fmt: skip

_VERDICT_ROLES: dict[str, str] = {str(verdict): tone for verdict, tone in TONES.items()}


class _Notifier(QObject):
    changed = Signal()
    colours = LIGHT


notifier = _Notifier()


def colours() -> Colours:
    return notifier.colours


def colour(role: int | str) -> QColor:
    """Return the colour for a series number, a `Colours` field ("danger") or a verdict ("healthy")."""
    if isinstance(role, int):
        return QColor(colours().series[role % len(colours().series)])
    return QColor(getattr(colours(), _VERDICT_ROLES.get(role, role)))


def tint(role: int | str, strength: float = 0.12) -> QColor:
    """Return a translucent version of a colour, for use as a background."""
    washed = colour(role)
    washed.setAlphaF(strength)
    return washed


def chosen() -> str:
    choice = str(preferences().value("theme"))
    return choice if choice in CHOICES else "system"


def choose(choice: str) -> None:
    preferences().setValue("theme", choice)
    apply()


def install(app: QApplication) -> None:
    app.setStyle("Fusion")  # not shown
    app.styleHints().colorSchemeChanged.connect(apply)
    apply()


def apply() -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    notifier.colours = DARK if chosen() == "dark" or (chosen() == "system" and system_is_dark) else LIGHT
    sheet = Template((resources.FOLDER / "style.qss").read_text(encoding="utf-8")).substitute(
        asdict(colours()), icons=(resources.FOLDER / "icons").as_posix()
    )
    if sheet != app.styleSheet():
        app.setPalette(_palette())
        app.setStyleSheet(sheet)
        notifier.changed.emit()


def _palette() -> QPalette:
    role = QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    palette = QPalette(colour("surface"), colour("window"))
    for name, roles in {
        "surface": (role.Base, role.ToolTipBase),
        "stripe": (role.AlternateBase,),
        "text": texts,
        "muted": (role.PlaceholderText,),
        "border": (role.Mid,),
        "selection": (role.Highlight,),
        "accent": (role.Accent, role.Link, role.LinkVisited),
    }.items():
        for each in roles:
            palette.setColor(each, colour(name))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, colour("disabled"))
    return palette
