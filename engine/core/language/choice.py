"""The current language, and the regional format of numbers and dates that goes with it."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from io import BytesIO

from resources import FOLDER

ENGLISH = "en"
FOR_SCRIPTS = "C"  # for `speaking`: English with neutral numbers and dates, whatever the region
CATALOGUES = FOLDER / "languages"


@dataclass(frozen=True)
class Region:
    """How numbers and dates are written."""

    decimal_mark: str = "."
    group_mark: str = ","
    date_format: str = "%Y-%m-%d"


@dataclass(frozen=True)
class Locale:
    language: str = ENGLISH
    region: Region = Region()


_program = Locale()
_for_now: ContextVar[str | None] = ContextVar("language", default=None)


def languages() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in CATALOGUES.glob("*.po"))]


def set_locale(locale: Locale) -> None:
    """Set the whole program's locale. Call this before anything is shown."""
    global _program
    _program = locale


def language() -> str:
    return _for_now.get() or _program.language


def region() -> Region:
    """Return the user's region, or neutral formats for text in another language, which is read elsewhere."""
    return _program.region if language() == _program.language else Region()


@contextmanager
def speaking(other: str | None) -> Iterator[None]:
    """Use another language on this thread only, such as for one report. None changes nothing."""
    token = _for_now.set(other or _for_now.get())
    try:
        yield
    finally:
        _for_now.reset(token)


def catalogue() -> gettext.NullTranslations:
    return _catalogue(language())


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    """Load a language's catalogue, compiling its .po file here so that a correction needs no build tool."""
    if code in (ENGLISH, FOR_SCRIPTS):
        return gettext.NullTranslations()
    import polib

    return gettext.GNUTranslations(BytesIO(polib.pofile(str(CATALOGUES / f"{code}.po")).to_binary()))
