"""The examples that the scorer is fitted to. The fit itself needs PyTorch and is not run here."""

import numpy as np

from engine.diagnosis.envelope.features import Features
from engine.diagnosis.envelope.hypotheses import UNEXPLAINED
from engine.diagnosis.envelope.scorer import score
from engine.diagnosis.envelope.scoring import SURE
from tests.fitting.examples import simulated_example

UNSEEN = 1  # the fit's own seed is 0


def test_an_example_follows_from_its_seed():
    first, again, other = (simulated_example((UNSEEN, number)) for number in (0, 0, 1))
    assert all(map(np.array_equal, first, again)) and not np.array_equal(first[0], other[0])


def test_the_weights_fit_todays_features_on_simulated_benches_that_they_never_saw():
    named = wrong = faults = 0
    for number in range(200):
        *found, right, sources, _ = simulated_example((UNSEEN, number))
        scores = score(Features(*(each.astype(np.float32) for each in found)))
        at = scores.speeds[:-1].argmax()
        chances, truth = scores.speeds[at] * scores.sources[at, :UNEXPLAINED], sources[at, :UNEXPLAINED]
        faults += (sources[:, :UNEXPLAINED] == 1).any()
        named += ((chances >= SURE) & (truth == 1)).any()
        wrong += (chances >= SURE).any() and (not right[at] or ((chances >= SURE) & (truth == 0)).any())
    assert named > 0.4 * faults > 20 and wrong <= 3
