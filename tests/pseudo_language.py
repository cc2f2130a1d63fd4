"""A made-up language without Latin letters, so that any English left in a text was never marked.

from tests.pseudo_language import english_in, pseudo  # noqa: F401

def test_it(pseudo):
    with speaking(pseudo):  # or set_locale(Locale(pseudo))
        assert not english_in(shown_text, "a user's own name")
"""

import gettext
import re
from string import ascii_letters

import pytest

from engine.core.language import choice
from engine.core.language.phrases import PLACEHOLDER

CODE = "xx"
GERMANY = choice.Region(",", ".", "%d.%m.%Y")
# The same in every language.
SYMBOLS = (
    "BearingLab", "BPFO", "BPFI", "BSF", "FTF", "RMS", "ISO", "SHA", "UTC", "PDF", "CSV", "WAV", "SVM",
    "Hz", "kHz", "dB", "rpm", "mV", "mm", "pdf", "html", "xlsx", "csv", "wav", "mat", "json",
)  # fmt: skip

_LOWER = "".join(chr(ord("\N{CYRILLIC SMALL LETTER A}") + at) for at in range(26))
_CYRILLIC = str.maketrans(ascii_letters, _LOWER + _LOWER.upper())
_KEPT_OR_LETTER = re.compile(rf"(?P<kept>{PLACEHOLDER.pattern}|</?\w[^<>]*>|\*\.\w+)|[A-Za-z]")


class Pseudo(gettext.NullTranslations):
    """Keeps placeholders, markup and file patterns."""

    def gettext(self, message):
        return _KEPT_OR_LETTER.sub(lambda found: found["kept"] or found[0].translate(_CYRILLIC), message)

    def ngettext(self, one, many, count):
        return self.gettext(one if count == 1 else many)

    def pgettext(self, context, message):
        return self.gettext(message)


@pytest.fixture
def pseudo(monkeypatch, tmp_path_factory):
    """Offers the made-up language beside English, and gives its code."""
    folder = tmp_path_factory.mktemp("languages")
    (folder / f"{CODE}.po").touch()
    real = choice._catalogue
    monkeypatch.setattr(choice, "CATALOGUES", folder)
    monkeypatch.setattr(choice, "_catalogue", lambda code: Pseudo() if code == CODE else real(code))
    return CODE


def english_in(text, *own_texts):
    """The Latin words of two letters or more, but for symbols and the words of `own_texts`."""
    allowed = _words(" ".join([*SYMBOLS, *map(str, own_texts)]))
    return sorted(_words(re.sub(r"\b[0-9a-f]{8,}\b", "", text)) - allowed)


def _words(text):
    return set(re.findall(r"[A-Za-z]{2,}", text))
