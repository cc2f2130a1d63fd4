"""The kernels against vmdpy and antropy on real windows."""

import numpy as np
import pytest
import vmdpy

from engine.core.control import Control
from engine.dsp.entropy import sample_entropy
from engine.dsp.vmd import vmd
from engine.learning.settings import TrainSettings
from engine.reading.load import load
from engine.records.manifest import read_manifest
from engine.workflows.train import train


@pytest.fixture(scope="module")
def windows(data):
    cuts = [
        load(entry.source).signals[0].samples[:2048]
        for entry in read_manifest(data / "cwru" / "ten-classes.csv")
    ]
    return [(cut - cut.mean()) / cut.std() for cut in cuts]


def test_vmd_gives_vmdpys_modes(windows):
    for window in windows:
        modes, _, centres = vmdpy.VMD(window, 1992, 0, 8, 0, 1, 1e-7)
        assert np.abs(vmd(window, 8, 1992).modes - modes[np.argsort(centres[-1])]).max() < 1e-3


def test_sample_entropy_gives_antropys_value(windows):
    import antropy

    for signal in (*windows, *vmd(windows[1], 8, 1992).modes):
        assert sample_entropy(signal) == pytest.approx(antropy.sample_entropy(signal), abs=1e-12)


@pytest.mark.parametrize("objective", ["permutation-entropy", "spectral-entropy"])
def test_antropys_objectives_drive_the_search(data, objective):
    entries = read_manifest(data / "cwru" / "ten-classes.csv")[:4]
    settings = TrainSettings("iwoa-vmd-kelm", windows=30, population=4, iterations=2, objective=objective)
    card = train(entries, settings, Control()).card
    assert 0 < card.searches[0].curve[-1] < 1 and card.scores[0].accuracy > 0.95
