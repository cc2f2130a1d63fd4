"""The language and region that the user chose, in this program or in the system (as Qt reports it)."""

import re

from PySide6.QtCore import QLocale

from engine.core.language.choice import ENGLISH, Locale, Region, languages
from gui.preferences import preferences

LANGUAGE_SETTING = "language"  # empty to follow the system

_DATE_FIELDS = {"d": "%d", "M": "%m", "y": "%Y"}


def users_locale() -> Locale:
    system = QLocale.system()
    wishes = [str(preferences().value(LANGUAGE_SETTING, "")), *system.uiLanguages()]
    offered = languages()
    spoken = (
        code for wish in wishes for code in (wish.replace("-", "_"), wish.split("-")[0]) if code in offered
    )
    return Locale(next(spoken, ENGLISH), region_of(system))


def region_of(locale: QLocale) -> Region:
    """Return the locale's formats. Dates are numeric, with the full year, so that they suit any language."""
    if locale.language() == QLocale.Language.C or locale.zeroDigit() != "0":
        return Region()
    short = locale.dateFormat(QLocale.FormatType.ShortFormat)
    date_format = re.sub(r"([dMy])\1*", lambda letters: _DATE_FIELDS[letters[1]], re.sub("'.*?'", "", short))
    return Region(locale.decimalPoint(), locale.groupSeparator(), date_format.strip())


def language_name(code: str) -> str:
    """Return a language's name in that language, so that its readers can find it."""
    return "English" if code == ENGLISH else QLocale(code).nativeLanguageName() or code  # not shown
