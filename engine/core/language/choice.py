"""Which language is spoken, and whose numbers and dates go with it."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from io import BytesIO

from resources import FOLDER

ENGLISH = "en"
FOR_SCRIPTS = "C"  # to be `speaking`: English, with the neutral numbers and dates in any region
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
    """For the whole program, before it shows anything."""
    global _program
    _program = locale


def language() -> str:
    return _for_now.get() or _program.language


def region() -> Region:
    """The user's own. Text in another language is for a reader elsewhere, and gets the neutral forms."""
    return _program.region if language() == _program.language else Region()


@contextmanager
def speaking(other: str | None) -> Iterator[None]:
    """Another language for this thread alone, as for one report. None changes nothing."""
    token = _for_now.set(other or _for_now.get())
    try:
        yield
    finally:
        _for_now.reset(token)


def catalogue() -> gettext.NullTranslations:
    return _catalogue(language())


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    """Compiled as it is read, so that a corrected .po file needs no tool."""
    if code in (ENGLISH, FOR_SCRIPTS):
        return gettext.NullTranslations()
    import polib

    return gettext.GNUTranslations(BytesIO(polib.pofile(str(CATALOGUES / f"{code}.po")).to_binary()))
