import re
from datetime import datetime

import polib
import pytest

from engine.core.language.choice import CATALOGUES, Locale, Region, languages, set_locale, speaking
from engine.core.language.counts import counted
from engine.core.language.numbers import hertz, moment, percent
from engine.core.language.phrases import PLACEHOLDER, Phrase, filled, joined, phrase, together, verbatim
from installer.catalogue import sources, template, unmarked

GERMAN = Region(",", ".", "%d.%m.%Y")
# What Qt, a file dialog or a reader of markup acts on, and a translation must therefore keep.
MACHINERY = re.compile(r"</?\w+[^<>]*>|\*\.\w+|;;|(?<![\w-])--[a-z][a-z-]+|%\(\w+\)s")


@pytest.fixture(scope="module", params=languages()[1:])
def catalogue(request):
    return polib.pofile(str(CATALOGUES / f"{request.param}.po"))


@pytest.fixture
def in_germany():
    set_locale(Locale(region=GERMAN))
    yield
    set_locale(Locale())


def translations(entry):
    return list(entry.msgstr_plural.values()) or [entry.msgstr]


def mismatched(entry):
    english = entry.msgid_plural or entry.msgid
    # A form for one thing may spell its count out.
    spare = {found for found in PLACEHOLDER.findall(english) if found[0] == "count"}
    spare = spare if len(entry.msgstr_plural) > 1 else set()
    return any(
        set(PLACEHOLDER.findall(text)) | spare != set(PLACEHOLDER.findall(english))
        or sorted(MACHINERY.findall(text)) != sorted(MACHINERY.findall(english))
        or set("{}") & set(PLACEHOLDER.sub("", text)) - set(PLACEHOLDER.sub("", english))
        for text in translations(entry)
    )


def test_all_text_for_the_user_is_marked():
    assert [complaint for path in sources() for complaint in unmarked(path)] == []


def test_a_catalogue_holds_the_phrases_of_the_source_and_no_others(catalogue):
    def keys(entries):
        return {(entry.msgid_with_context, entry.msgid_plural) for entry in entries}

    assert keys(catalogue) == keys(template()), "Run `python -m installer.catalogue`."


def test_every_phrase_is_translated(catalogue):
    assert [entry.msgid for entry in catalogue if not entry.translated()] == []


def test_every_translation_keeps_its_placeholders(catalogue):
    assert [entry.msgid for entry in catalogue if mismatched(entry)] == []


@pytest.mark.parametrize(
    "slip", ["{rpm} 转", "{speed:.0f} 转", "转", "(rpm:.0f)", "{rpm:.0f} {rpm", "{rpm:.0f} --rpm"]
)
def test_a_slip_in_a_placeholder_is_caught(slip):
    assert mismatched(polib.POEntry(msgid="{rpm:.0f} rpm", msgstr=slip))
    assert not mismatched(polib.POEntry(msgid="{rpm:.0f} rpm", msgstr="转速 {rpm:.0f}"))


def test_a_phrase_takes_its_language_when_it_is_shown():
    stored = together(phrase("The file does not fit in memory."), verbatim("run 7.csv"))
    with speaking("zh"):
        assert re.fullmatch(r"[\u4e00-\u9fff，]+。run 7\.csv", str(stored))
    assert str(stored) == "The file does not fit in memory. run 7.csv"
    assert (counted(1, "file"), counted(1200, "file")) == ("1 file", "1,200 files")
    assert joined(["a", "b", "c"], "or") == "a, b or c"


def test_numbers_and_dates_follow_the_region(in_germany):
    assert filled("{rpm:,.0f} rpm in {name}", {"rpm": 1797, "name": "1.5,a.csv"}) == "1.797 rpm in 1.5,a.csv"
    assert (hertz(1234.56), percent(0.9999, 1)) == ("1.234,6 Hz", "99,9\N{NO-BREAK SPACE}%")
    assert moment(datetime(2026, 3, 2, 8, 5)) == "02.03.2026 08:05"


def test_a_report_in_another_language_gets_neutral_numbers(in_germany):
    with speaking("zh"):
        assert hertz(1234.56) == "1,234.6 Hz"


def test_a_stored_phrase_reaches_no_attribute_and_stays_small():
    assert str(Phrase("{name.__class__} {missing}", {"name": "a"})) == "{name.__class__} {missing}"
    assert str(Phrase("{size:999999999d}", {"size": 1})) == "1"
    assert str(Phrase("{name}", {"name": "{name}"})) == "{name}"
    nested = Phrase("x" * 1000)
    for _ in range(8):
        nested = Phrase("{part}" * 40, {"part": nested})
    assert len(str(nested)) <= 200_000
