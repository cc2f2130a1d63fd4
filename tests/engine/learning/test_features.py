import numpy as np
import pytest

from engine.core.control import Control
from engine.dsp import resample as resampling
from engine.dsp.resample import resample, resampled_length
from engine.learning.features.recipe import Recipe
from engine.learning.features.v1.window_features import time_features
from engine.simulation.signal import Specimen, simulate


def tone(hz, rate):
    return np.sin(2 * np.pi * hz * np.arange(rate) / rate)


@pytest.mark.parametrize("rate", [48_000, 48_828, 20_000, 12_800])
def test_resampling_keeps_the_usable_band_and_folds_nothing_into_it(rate):
    kept = resample(tone(4600, rate) + 5, rate, 12_000, Control())
    assert len(kept) == resampled_length(rate, rate, 12_000) == pytest.approx(12_000, abs=6)
    assert kept[500:-500].std() == pytest.approx(0.5**0.5, rel=2e-3)
    if rate > 16_000:
        assert resample(tone(7400, rate), rate, 12_000, Control())[500:-500].std() < 1e-4


def test_resampling_in_blocks_leaves_no_seams(monkeypatch):
    signal = np.random.default_rng(0).standard_normal(20_011)
    whole = resample(signal, 51_200, 12_000, Control())
    monkeypatch.setattr(resampling, "_BLOCK", 1000)
    assert resample(signal, 51_200, 12_000, Control()) == pytest.approx(whole)


def test_time_features_of_a_sine():
    expected = [0, 4, 2**0.5, 2**0.5, 1 / 0.76276**2, np.pi / 2, 2**0.5, 1.5]
    assert time_features(2 * tone(7, 12_000)[None])[0] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("recipe", [Recipe("modes", 4, 2000, 499), Recipe("broad", 4, 2000, 40, True)])
def test_features_ignore_unit_offset_and_what_is_above_the_usable_band(recipe):
    window = simulate(Specimen("inner"))[None, :2048]
    plain = recipe.extract(window, np.array([5.0]), Control())
    assert plain.shape == (1, recipe.columns)
    changed = 981 * (window + 0.02 * np.hanning(2048) * tone(5600, 12_000)[:2048]) + 40
    assert recipe.extract(changed, np.array([5.0]), Control()) == pytest.approx(plain, abs=1e-2)
