from dataclasses import replace

import numpy as np
import pytest

from engine.endurance.growth import doubling_hours
from engine.endurance.points import Run
from engine.endurance.settings import TrendSettings
from engine.endurance.whole_run import trend_of
from engine.presentation.trend.summary import summary_of
from tests.endurance import FOLDER, alarms_in, run_of, sound_run


def judged(run, **settings):
    return trend_of(run, TrendSettings(**settings)).leading


def scattered(*stretches):
    levels = np.concatenate(stretches)
    return levels * np.random.default_rng(0).lognormal(0, 0.02, len(levels))


def events(channel):
    return [(row.number, row.event, row.severity) for row in channel.rows if row.event]


def test_a_state_is_what_was_known_when_its_file_arrived():
    run = sound_run(1, 400, np.geomspace(1, 6, 60))
    whole = [(row.state, row.severity, row.event) for row in judged(run).rows]
    assert whole[-1][:2] == ("alarm", "severe")
    for count in (*range(1, 40), *range(40, 400, 9)):
        part = judged(replace(run, points=run.points[:count]))
        assert [(row.state, row.severity, row.event) for row in part.rows] == whole[:count]


@pytest.mark.parametrize("seed", range(4))
def test_a_sudden_failure_among_knocks_alarms_within_a_few_files(seed):
    channel = judged(sound_run(seed, 1000, [6] * 10))
    assert (channel.alarm.onset, alarms_in(channel)) == (991, 1)
    assert channel.alarm.confirmed <= 997


def test_with_no_long_knocks_it_takes_four_files():
    levels = scattered([1] * 3000, [4] * 4)
    levels[50:3000:97] = 3
    assert judged(run_of(levels)).alarm.confirmed == 3004


def test_a_knock_of_three_files_passes():
    channel = judged(run_of(scattered([1] * 50, [5] * 3, [1] * 5)))
    assert [row.state for row in channel.rows[49:54]] == ["normal", *["warning"] * 3, "normal"]
    assert summary_of(channel).advice.code == "trend_keep_running"


def test_a_runaway_does_not_wait_for_a_fourth_file():
    assert events(judged(run_of(scattered([1] * 500, [9] * 3)))) == [(503, "alarm", "severe")]


def test_the_baseline_suits_the_pace_and_outlasts_run_in():
    levels = scattered(1 + np.exp(-np.arange(900) / 100), [1.9] * 10)
    assert [row.state for row in judged(run_of(levels, 10)).rows].index("normal") == 120
    channel = judged(run_of(levels, 600))
    assert [row.state for row in channel.rows].index("normal") == 8
    assert channel.alarm.onset == 901


def test_a_failure_while_the_baseline_is_learned_still_alarms():
    assert judged(run_of(scattered([1] * 40, [4] * 6), 10)).alarm.onset == 41


def test_slow_damage_is_not_learned_as_the_baseline():
    channel = judged(run_of(scattered([1] * 100, np.geomspace(1, 3, 900))))
    assert channel.alarm.confirmed < 650
    assert 100 < channel.alarm.onset < 300


def test_the_onset_is_the_foot_of_a_ramp_but_not_the_drift_before_a_step():
    ramp = judged(run_of(scattered([1] * 400, np.linspace(1, 3, 200))))
    assert 400 < ramp.alarm.onset < 412 < 450 < ramp.alarm.confirmed
    assert judged(run_of(scattered([1] * 400, [1.15] * 100, [3] * 9))).alarm.onset == 501


def test_an_alarm_latches_until_it_is_acknowledged_and_the_values_are_down():
    run = run_of(scattered([1] * 40, [3] * 10, [1] * 30, [3] * 5))
    latched = judged(run)
    assert (alarms_in(latched), latched.rows[79].state, latched.acknowledged) == (1, "alarm", False)
    assert judged(replace(run, points=run.points[:50]), acknowledged=(45,)).acknowledged
    again = judged(run, acknowledged=(45,))
    assert [again.rows[at].state for at in (49, 56, 57)] == ["alarm", "alarm", "normal"]
    assert (alarms_in(again), again.alarm.onset, again.acknowledged) == (2, 81, False)


def test_each_stage_has_its_action_and_none_is_taken_back():
    run = run_of(scattered([1] * 40, [1.8] * 10, [3] * 10, [6] * 10, [1.5] * 10))
    stages = [(44, "alarm", "early"), (54, "worse", "advancing"), (64, "worse", "severe")]
    assert events(judged(run)) == stages
    actions = [summary_of(judged(replace(run, points=run.points[:end]))).action for end in (50, 60, 70, 80)]
    assert len(set(actions)) == 3 and actions[-1] == actions[-2]
    assert [judged(run, acknowledged=(at,)).acknowledged for at in (55, 70, 500)] == [False, True, False]


def test_the_stop_level_is_an_alarm_of_its_own():
    channel = judged(run_of(scattered([1] * 40, [1.4] * 5)), stop_rms=1.3)
    assert events(channel) == [(44, "stop_level", None)]
    assert summary_of(channel).advice.code == "trend_stop_action"


def test_the_rate_of_growth():
    growing = judged(run_of(scattered([1] * 40, 2 ** (np.arange(120) / 30))))
    assert doubling_hours(growing.since_onset) == pytest.approx(5, rel=0.25)
    assert doubling_hours(judged(run_of(scattered([1] * 40, [3] * 60))).since_onset) == np.inf


@pytest.mark.parametrize("told", ["rpm", "load", "names"])
def test_files_are_compared_with_their_like(told):
    fast = np.arange(200) // 25 % 2
    how = {
        "rpm": (900 + 900 * fast).tolist(),
        "load": (2.0 + 4 * fast).tolist(),
        "names": [f"{at}_{2 + 4 * each}kN.npy" for at, each in enumerate(fast)],
    }
    levels = scattered(1 + 3 * fast)
    assert {row.state for row in judged(run_of(levels, **{told: how[told]})).rows} == {"baseline", "normal"}
    levels[160:175] *= 2  # at the slow speed, and quieter than the fast one
    assert judged(run_of(levels, **{told: how[told]})).alarm.onset == 161


@pytest.mark.parametrize(
    "rpm", [1500, 6450], ids=["the rig slows", "its fault frequency passes for the speed"]
)
def test_a_failure_at_another_speed_is_not_a_new_baseline(rpm):
    assert judged(run_of(scattered([1] * 40, [4] * 20), rpm=[1800] * 40 + [rpm] * 20)).alarm.onset == 41


@pytest.mark.parametrize(
    ("second", "places", "sources"),
    [
        ([1] * 50 + [2] * 20, ("outer", "outer"), [True, False]),
        ([1] * 40 + [2] * 30, (None, None), [True, False]),
        ([1] * 50 + [2] * 20, ("outer", "inner"), [True, True]),
        ([1] * 50 + [9] * 20, ("outer", "outer"), [True, True]),
        ([1] * 45 + [2] * 21 + [9] * 4, ("outer", "outer"), [True, True]),
        ([1] * 70, ("outer", None), [True, False]),
    ],
)
def test_a_later_and_weaker_change_at_the_same_place_is_carried(second, places, sources):
    points = []
    for name, levels, place in zip("ba", ([1] * 40 + [5] * 30, second), places, strict=True):
        named = [place if level > 1 else None for level in levels]
        points += run_of(scattered(levels), channel=[name] * 70, location=named).points
    result = trend_of(Run(FOLDER, points), TrendSettings(names={"b": "Drive end"}))
    assert [each.source for each in result.channels] == sources
    assert result.leading.title == "Drive end"
    other = result.channels[1]
    assert other.carries == ("Drive end" if other.alarm and not other.source else None)


def test_the_worst_source_leads_even_if_it_began_later():
    courses = {"first": [1] * 40 + [1.8] * 30, "worst": [1] * 60 + [5] * 10}
    points = [
        point for name, levels in courses.items() for point in run_of(levels, channel=[name] * 70).points
    ]
    assert judged(Run(FOLDER, points)).name == "worst"


def test_a_stopped_rig_is_no_ground_to_keep_running():
    summary = summary_of(judged(run_of(scattered([1] * 20, [0.01] * 2))))
    assert (summary.tone, summary.finding.code) == ("warning", "trend_stopped")
