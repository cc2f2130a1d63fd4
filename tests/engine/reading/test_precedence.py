"""Who outranks whom."""

from itertools import combinations
from pathlib import Path

import pytest

from engine.core.notice import notice
from engine.core.recording import Setup, Source
from engine.reading.load import load
from engine.reading.precedence import outranking, with_overrides

RANKS = ("typed", "row", "options", "file", "bench")
FIRST = Setup("a", 1000, 600, "6205", "g", 10, "key", 1, "inner")
SECOND = Setup("b", 2000, 900, "6203", "V", 100, "encoder", 60, "outer")


@pytest.mark.parametrize(("higher", "lower"), list(combinations(RANKS, 2)))
def test_the_higher_rank_wins_every_field(higher, lower):
    assert FIRST.stated().keys() == vars(FIRST).keys()
    assert outranking(**{higher: FIRST, lower: SECOND}) == FIRST


def test_each_rank_fills_what_those_above_leave_open():
    words = (Setup("a"), Setup("b", 1000), Setup("c", 2000, 600), Setup(rpm=900, bearing="6205"), SECOND)
    expected = Setup("a", 1000, 600, "6205", "V", 100, "encoder", 60, "outer")
    assert outranking(**dict(zip(RANKS, words, strict=True))) == expected


def test_only_a_word_that_lost_is_kept_as_overruled():
    row = Source(Path("a.csv"), Setup("DE", 1000, 600), 1.0)
    source = with_overrides(row, typed=Setup("DE", rpm=900), options=Setup(sample_rate_hz=2000, unit="g"))
    assert source == Source(row.path, Setup("DE", 1000, 900, unit="g"), 1.0, None, Setup(None, 2000, 600))


def test_the_recording_says_which_word_lost(table, signal):
    row = Source(table({"a": signal}), Setup(sample_rate_hz=1000, rpm=600))
    recording = load(with_overrides(row, typed=Setup(rpm=900)))
    assert recording.rpm == 900
    assert recording.notices == (notice("word_overruled", field="rpm", used=900, lost=600),)
