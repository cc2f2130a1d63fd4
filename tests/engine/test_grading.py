from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.recording import Setup, Signal, Source
from engine.core.speed import Speed
from engine.inspection.grading.bands import BANDS_HZ
from engine.inspection.grading.limits import Limits
from engine.inspection.grading.lot import derived, graded
from engine.inspection.grading.velocity import velocities
from engine.presentation.json_output.grading import lot_json
from engine.presentation.reports.grading import histogram, lot_answer
from engine.reading.load import load
from engine.records import formats
from engine.records.limits import find_limits, save_limits
from engine.records.versioned import read_versioned
from engine.simulation.signal import Specimen, simulate
from engine.workflows.grade import measure
from tests.in_memory import codes, recorded

RATE = 51_200
LIMITS = Limits("Lab", 1800, {"low": 150, "medium": 150, "high": 150})


def tone(hz, um_s=100, rate=RATE, seconds=1.0):
    """In g, of that RMS velocity."""
    angle = 2 * np.pi * hz
    return um_s * 1e-6 * angle / 9.80665 * np.sqrt(2) * np.sin(angle * np.arange(rate * seconds) / rate + 1)


def read(samples, rate=RATE, unit="g"):
    return velocities(Signal("1", samples, rate, unit), Control())[0]


def measured(samples, rpm=1800, rate=RATE, unit="g", specimen=""):
    recording = replace(recorded(samples, rpm, rate, unit), source=Source(Path("a")), sha256="read")
    return replace(measure(recording, Control()), specimen=specimen)


def bearing(gain=1.0, rate=RATE):
    return gain * (tone(121, rate=rate) + tone(733, rate=rate) + tone(4111, rate=rate))


@pytest.mark.parametrize(("rate", "seconds"), [(25_600, 0.5), (48_000, 1.3), (51_200, 5)])
@pytest.mark.parametrize("band", BANDS_HZ)
def test_tones_read_within_two_percent_in_their_band(band, rate, seconds):
    low, high = BANDS_HZ[band]
    for hz in np.geomspace(low + 3, high - 3, 7):
        values = read(tone(hz, 100, rate, seconds) + 1, rate)
        assert values[band] == pytest.approx(100, rel=0.02)
        assert (values["peak"], values["crest"]) == pytest.approx((141.4, 1.414), rel=0.02)


@pytest.mark.parametrize("band", BANDS_HZ)
def test_tones_outside_a_band_are_forty_decibels_down(band):
    low, high = BANDS_HZ[band]
    for hz in (*np.linspace(5, 0.64 * low, 5), *np.geomspace(1.6 * high, 25_000, 5)):
        assert read(tone(hz, seconds=0.5))[band] < 1


def test_a_velocity_pickup_needs_no_integration_and_unbalance_makes_no_peak():
    seconds = np.arange(RATE) / RATE
    mm_s = np.sqrt(2) * (0.1 * np.sin(2 * np.pi * 700 * seconds) + np.sin(2 * np.pi * 29.7 * seconds))
    values = read(mm_s, unit="mm/s")
    assert (values["medium"], values["peak"]) == pytest.approx((100, 141.4), rel=0.05)


def test_the_worst_position_decides_whether_it_is_a_channel_or_a_file():
    quiet, loud = bearing(), bearing() + tone(900, 200)
    lot = [
        measured(quiet),
        measured([quiet, loud]),
        measured(quiet, specimen="A1"),
        measured(loud, specimen="a1 "),
    ]
    grades = graded(lot, LIMITS).grades
    assert [(each.outcome, each.exceeded) for each in grades] == [("pass", ()), *[("fail", ("medium",))] * 2]
    assert grades[1].reasons[0].values["position"] == "2"
    assert {each.outcome for each in graded(lot, None).grades} == {"measured"}


@pytest.mark.parametrize(
    ("how", "code"),
    [
        ({"unit": None}, "grade_needs_unit"),
        ({"unit": "V"}, "grade_needs_unit"),
        ({"samples": bearing(rate=20_000), "rate": 20_000}, "grade_rate_too_low"),
        ({"samples": bearing()[: RATE // 4]}, "grade_too_short"),
        ({"rpm": None}, "grade_needs_speed"),
        ({"rpm": 1760}, "grade_speed_off"),
        ({"rpm": 1820}, "grade_speed_off"),
        ({"rpm": Speed("tacho", np.array([0, 1]), np.array([1700, 1900]))}, "grade_speed_off"),
        ({"samples": np.zeros(RATE)}, "flat"),
        ({"samples": np.clip(bearing(), -0.2, 0.2)}, "clipped"),
    ],
)
def test_what_is_missing_is_said_and_never_passed(how, code):
    (grade,) = graded([measured(**{"samples": bearing(), **how})], LIMITS).grades
    assert (grade.outcome, codes(grade.reasons)[0]) == ("not_graded", code)


def test_a_stated_speed_yields_to_the_shaft_s_own():
    (grade,) = graded([measured(simulate(Specimen("healthy"), 1700, RATE, 2))], LIMITS).grades
    assert (grade.outcome, codes(grade.reasons)) == ("not_graded", ["grade_speed_off"])


def test_a_band_that_is_held_can_still_fail_a_slow_recording():
    (grade,) = graded([measured(bearing(2, 12_000), rate=12_000)], LIMITS).grades
    assert (grade.outcome, grade.exceeded) == ("fail", ("low", "medium")) and "high" not in grade.values


def test_limits_from_a_good_lot_pass_its_like_and_are_not_widened_by_a_bad_one():
    def made(seed, gain):
        return measured(
            gain * simulate(Specimen("healthy"), 1800, RATE, 1, seed=seed), Speed.steady(1800, "tacho")
        )

    lot = [made(seed, gain) for seed, gain in enumerate((0.95, 1, 1.05, 1, 0.97, 1.02, 9))]
    limits = derived("Good lot", lot, None)
    fresh = graded([made(10, 1.05), made(11, 2)], limits)
    assert (limits.rpm, limits.derived_from) == (1800, 7)
    assert [each.outcome for each in fresh.grades] == ["pass", "fail"]
    assert histogram(graded(lot, limits), "high").series[0].y.sum() == len(lot)
    with pytest.raises(InputError, match="has 1 of 1"):
        derived("Copies", lot[:1] * 6, None)


def test_saved_limits_are_found_in_any_case_and_not_replaced_unasked():
    save_limits(LIMITS, overwrite=False)
    with pytest.raises(InputError, match="already"):
        save_limits(replace(LIMITS, name=" LAB", rpm=900), overwrite=False)
    assert find_limits("lab") == LIMITS


def simulated(specimen, seed=0, gain=1, rpm=1800):
    samples = gain * simulate(specimen, rpm, RATE, 1, seed=seed)
    recording = replace(recorded(samples, Speed.steady(rpm, "tacho"), RATE, "g"), source=Source(Path("a")))
    return measure(replace(recording, sha256=str(seed), setup=Setup(bearing="6205")), Control())


def test_an_unplugged_sensor_is_never_passed():
    hiss = 0.01 * np.random.default_rng(0).standard_normal(RATE) + tone(50, 20)
    (grade,) = graded([measured(hiss)], LIMITS).grades
    assert (grade.outcome, codes(grade.reasons)[0]) == ("not_graded", "plain_noise")
    limits = derived("Good", [simulated(Specimen("healthy"), seed) for seed in range(5)], None)
    (grade,) = graded([simulated(Specimen("healthy"), 9, 0.02)], limits).grades
    assert (grade.outcome, codes(grade.reasons)) == ("not_graded", ["grade_too_quiet"])


def test_a_located_fault_fails_a_quiet_bearing():
    lot = graded([simulated(Specimen("outer"))], Limits("Loose", 1800, {"high": 1e9}))
    (row,) = lot_json(lot)["recordings"]
    assert (row["passed"], row["outcome"], row["noise_outcome"], row["fault"]) == (
        False,
        "fail",
        "pass",
        "outer",
    )
    assert lot_answer(lot).headline == "0 passed, 1 failed"


def test_the_bands_are_halved_at_900_rpm_and_older_limits_are_not_applied_to_them():
    slow = measured(tone(30) + tone(200) + tone(1200) + tone(9000, 300), Speed.steady(895, "tacho"))
    assert [slow.readings[0].values[band] for band in BANDS_HZ] == pytest.approx([100] * 3, rel=0.02)
    fixtures = Path(__file__).parents[1] / "fixtures"
    old, new = (
        replace(read_versioned(path, Limits, formats.LIMITS), rpm=900, most=LIMITS.most)
        for path in (*fixtures.glob("limits-1/*"), fixtures / "limits-2.json")
    )
    assert graded([slow], new).grades[0].outcome == "pass"
    assert codes(graded([slow], old).grades[0].reasons) == ["grade_other_bands"]


def test_a_sensitivity_that_cannot_apply_is_remarked_on():
    own = Path(__file__).parents[1] / "fixtures" / "recording-1.wav"
    assert "sensitivity_not_applied" in codes(load(Source(own, Setup(sensitivity_mv_per_g=10))).notices)
