"""The View > Language menu. Texts are translated as the window is built, so a choice needs a restart."""

from functools import partial

from PySide6.QtWidgets import QMenu

from engine.core.language.choice import languages, speaking
from engine.core.language.phrases import tr
from gui.preferences import preferences
from gui.users_locale import LANGUAGE_SETTING, language_name, users_locale
from gui.widgets.controls import add_choices
from gui.widgets.message import MessageBar


def add_language_menu(view: QMenu, message: MessageBar) -> None:
    names = {"": tr("Follow the system")} | {code: language_name(code) for code in languages()}
    chosen = str(preferences().value(LANGUAGE_SETTING, ""))
    add_choices(
        view.addMenu(tr("&Language")), names, chosen if chosen in names else "", partial(_choose, message)
    )


def _choose(message: MessageBar, code: str) -> None:
    preferences().setValue(LANGUAGE_SETTING, code)
    with speaking(users_locale().language):
        message.show_info(tr("BearingLab will be in this language when you next start it."))
