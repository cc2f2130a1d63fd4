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
    "#f1f3f6", "#ffffff", "#f7f8fa", "#d5dae1", "#1b2430", "#5a6675", "#a2abb7", "#1565c0", "#ffffff",
    "#d9e8fb", "#1a7f45", "#a86200", "#c62828", "#7b3fc4",
    ("#1565c0", "#d9620a", "#12886a", "#b83d8e", "#6d55c9",
     "#8f7400", "#0b8bab", "#c62828", "#5b7d1c", "#64748b"),
)  # fmt: skip
DARK = Colours(
    "#161a20", "#1f252d", "#242b34", "#38414d", "#e4e8ee", "#9ba7b6", "#5d6875", "#5aa7f7", "#0b1522",
    "#274463", "#55c987", "#f0b04a", "#ff7b72", "#c29bff",
    ("#5aa7f7", "#ff9d4d", "#3fcfa6", "#f07fc6", "#a796ff",
     "#dcc24c", "#4fd0ee", "#ff7b72", "#a3cc55", "#a0aec0"),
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
