from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ttest_1samp

from engine.core.control import Control
from engine.learning.card import Score
from engine.learning.settings import ComparePlan, TrainSettings
from engine.learning.validation.comparison import Comparison, Entrant, Trial, corrected_p_value
from engine.presentation.reports.comparison import conclusion
from engine.presentation.wording.notices import say
from engine.workflows.compare import compare
from engine.workflows.train import train

QUICK = TrainSettings(window=1024, windows=30, population=4, iterations=2)


def entrant(method, *rights):
    scores = [Score("time", ("a", "b"), ((right, 100 - right), (0, 100))) for right in rights]
    return Entrant(method, tuple(Trial(score, {}, (), 1, 2) for score in scores))


def test_the_correction_widens_the_plain_paired_test():
    gaps = np.array([0.02, 0.05, 0.01, 0.04, 0.03])
    plain = ttest_1samp(gaps, 0).pvalue
    assert corrected_p_value(gaps, 0, 1e6) == pytest.approx(plain)
    assert corrected_p_value(gaps, 0.25, 1e6) > 3 * plain


def test_the_conclusion_tells_noise_from_a_real_difference():
    field = (
        entrant("a", 99, 97, 98, 99, 98),
        entrant("b", 98, 96, 97, 98, 97),
        entrant("c", 60, 64, 58, 61, 63),
    )
    text = conclusion(Comparison(field, "time", 0.25, 1024, 8))
    assert (
        "a scored highest" in text
        and "gap to b, if any, may be only noise" in text
        and "clearly better than c" in text
    )
    assert "single run" in conclusion(Comparison((entrant("a", 99), entrant("c", 60)), "time", 0.25, 1024, 8))


@pytest.mark.parametrize(("cross_validate", "runs"), [(False, 2), (True, 6)])
def test_methods_get_the_same_splits_and_evaluations(record, cross_validate, runs):
    entries = [
        record(condition, f"{condition}{n}", seconds=1)
        for condition in ("healthy", "outer")
        for n in range(3)
    ]
    contest = compare(entries, QUICK, ComparePlan(("auto", "ssa-svm"), 2, cross_validate), Control())
    first, second = contest.comparison.entrants
    assert len(first.trials) == runs and len({say(trial.score.held_out) for trial in first.trials}) > 1
    for one, other in zip(first.trials, second.trials, strict=True):
        assert one.score.held_out == other.score.held_out
        assert {search.evaluations for search in (*one.searches, *other.searches)} == {8}
    alone = train(entries, replace(QUICK, method="ssa-svm"), Control())
    assert contest.model("ssa-svm", Control()).card == alone.card
