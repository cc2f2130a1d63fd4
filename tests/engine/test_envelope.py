import numpy as np
import pytest

from engine.core.bearings.places import location_of
from engine.core.bearings.published import built_in_bearings
from engine.core.control import Control
from engine.core.errors import Cancelled
from engine.diagnosis.analyse import analyse
from engine.diagnosis.analysis import AnalysisOptions
from engine.presentation.wording.notices import say
from engine.records.catalogue import find_bearing
from engine.simulation.signal import Specimen, simulate
from tests.disturbances import DISTURBANCES, bursts
from tests.in_memory import analysed, codes, recorded

RATE = 12_000
BEARINGS = built_in_bearings()[:7]
SIX_205 = find_bearing("6205")


def look(samples, rpm=1730, bearing=SIX_205, rate=RATE):
    return analysed(recorded(samples, rpm, rate, None), bearing).evidence


def named(evidence):
    return location_of(evidence.faults)


@pytest.mark.parametrize("bearing", BEARINGS, ids=lambda bearing: bearing.name)
@pytest.mark.parametrize("place", ["outer", "inner", "element", "cage", "combined", "healthy"])
def test_locates_damage_with_the_stated_speed_three_percent_off(bearing, place):
    samples = simulate(Specimen(place), 1130, RATE, 6, bearing)
    evidence = look(samples, 1130 * 1.03, bearing)
    if place == "cage":  # its slow lines seldom pass for more than suspect
        assert evidence.named == ("cage",) and evidence.probability > 0.9
    else:
        assert named(evidence) == (None if place == "healthy" else place)
    assert evidence.shaft_hz == pytest.approx(1130 / 60, rel=1e-3)


@pytest.mark.parametrize(
    ("rpm", "rate", "seconds"),
    [(30, 5000, 100), (30, 51_200, 60), (30_000, 200_000, 0.5), (30_000, 102_400, 2), (1730, 200_000, 0.5)],
)
@pytest.mark.parametrize("place", ["outer", "inner"])
def test_scales_with_speed_and_rate(rpm, rate, seconds, place):
    assert named(look(simulate(Specimen(place), rpm, rate, seconds), rpm, rate=rate)) == place


@pytest.mark.parametrize("disturbance", DISTURBANCES)
def test_a_disturbance_raises_no_alarm_and_hides_no_fault(disturbance):
    for seed, bearing in enumerate(BEARINGS):
        rng = np.random.default_rng(seed)
        rpm = rng.uniform(700, 2400)
        sound = simulate(Specimen("healthy"), rpm, RATE, 4, bearing, seed)
        added = DISTURBANCES[disturbance](rng, len(sound), RATE, rpm / 60)
        assert named(look(sound + added, rpm * 0.98, bearing)) is None
    assert named(look(simulate(Specimen("outer", 2), rpm, RATE, 4) + added, rpm)) == "outer"


def test_stray_tones_near_the_stated_speed_do_not_mislead():
    turns = np.arange(4 * RATE) / RATE * 1730 * 1.04 / 60
    stray = sum(np.sin(2 * np.pi * order * turns) for order in (1, 2, 3))
    evidence = look(simulate(Specimen("outer"), 1730) + stray)
    assert named(evidence) == "outer"
    assert evidence.shaft_hz == pytest.approx(1730 / 60, rel=1e-3)


def test_noise_scores_near_zero():
    for seed in range(40):
        evidence = look(np.random.default_rng(seed).standard_normal(1200 * (2 + seed)))
        assert evidence.strength == "none"
        assert max(fault.score for fault in evidence.places) < 2


def test_finds_a_ball_that_strikes_in_bursts_but_not_bursts_at_another_rate():
    sound = simulate(Specimen("healthy"), 1730, RATE, 10)
    struck = look(sound + bursts(len(sound), RATE, 2 * SIX_205.bsf * 1730 / 60))
    assert named(struck) == "element"
    assert codes(struck.notices) == ["humps"]
    assert named(look(sound + bursts(len(sound), RATE, 4.2 * 1730 / 60))) is None


@pytest.mark.parametrize(("scale", "offset"), [(9.81, 0), (1e-9, 0), (1e12, 0), (0.1, 2500)])
def test_unit_and_offset_change_nothing(scale, offset):
    samples = simulate(Specimen("inner"), 1730)
    plain, other = look(samples), look(samples * scale + offset)
    assert (say(*other.notices), other.band_hz) == (say(*plain.notices), plain.band_hz)
    assert other.places[1].score == pytest.approx(plain.places[1].score, abs=0.05)


def test_shows_each_line_where_the_spectrum_has_it():
    evidence = look(simulate(Specimen("inner", slip=0), 1730))
    inner = next(fault for fault in evidence.places if fault.place == "inner")
    assert inner.found_hz == pytest.approx(SIX_205.bpfi * 1730 / 60, rel=2e-3)
    assert {(1, 0), (2, 0), (1, 1)} <= {(line.harmonic, line.side) for line in inner.lines if line.found_hz}
    spectrum = evidence.spectrum
    assert len(spectrum.x) <= 2000
    assert spectrum.y[np.abs(spectrum.x - inner.found_hz) < 1].max() > 100
    assert evidence.band_hz[0] < 0.27 * RATE < evidence.band_hz[1]
    assert "inner race" in say(*evidence.notices)


def test_says_when_the_rate_is_too_low_for_the_speed():
    evidence = look(simulate(Specimen("inner"), 30_000, 5000, 2), 30_000, rate=5000)
    assert named(evidence) is None
    assert "sample rate is too low" in say(*evidence.notices)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rpm", [0.01, 1730, 1e7])
@pytest.mark.parametrize(
    "samples", [np.zeros(5000), np.arange(3.0), np.sin(np.arange(20_000.0)), np.eye(1, 9000, 4000)[0]]
)
def test_degenerate_input_names_nothing(samples, rpm):
    evidence = look(samples, rpm)
    assert evidence is None or (named(evidence) is None and np.isfinite(evidence.spectrum.y).all())
    unaided = look(samples, None)
    assert unaided is None or named(unaided) is None


def test_can_be_cancelled():
    control = Control()
    control.cancel()
    with pytest.raises(Cancelled):
        analyse(recorded(simulate(Specimen("outer"))), AnalysisOptions(SIX_205), control)
