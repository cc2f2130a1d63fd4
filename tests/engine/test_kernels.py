import os
import subprocess
import sys

import numpy as np
import pytest
import vmdpy
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import welch, windows

from engine.dsp.entropy import envelope_entropy, sample_entropy
from engine.dsp.spectrum import amplitude_spectrum
from engine.dsp.tapers import tukey
from engine.dsp.vmd import vmd
from engine.simulation.signal import Specimen, simulate

SIGNAL = simulate(Specimen("inner"), seconds=0.1)[:1024]


@pytest.mark.parametrize("length", [1000, 1001])
def test_vmd_separates_tones_in_rising_order(length):
    tones = [np.cos(2 * np.pi * f * np.arange(length)) for f in (0.02, 0.17, 0.36)]
    result = vmd(sum(tones), 3, 2000)
    assert result.converged and result.modes.shape == (3, length)
    assert result.centres == pytest.approx([0.02, 0.17, 0.36], abs=1e-3)
    assert np.abs(result.modes - tones)[:, 100:-100].max() < 0.02


def test_vmd_matches_vmdpy():
    standard = (SIGNAL - SIGNAL.mean()) / SIGNAL.std()
    modes, _, centres = vmdpy.VMD(standard, 1500, 0, 4, 0, 1, 1e-7)
    result = vmd(standard, 4, 1500)
    assert np.abs(result.modes - modes[np.argsort(centres[-1])]).max() < 1e-3
    assert abs(result.iterations - len(centres)) <= 2


def test_vmd_gives_the_same_on_the_plainest_processor(tmp_path):
    """Its vectors are the narrowest, and on x86 two of them share a division."""
    np.save(path := tmp_path / "modes.npy", SIGNAL[:1001])
    script = "import sys, numpy; from engine.dsp.vmd import vmd; f = sys.argv[1]; "
    script += "numpy.save(f, vmd(numpy.load(f), 5, 1500).modes)"
    plainest = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script, path], env=os.environ | plainest, check=True)
    assert np.abs(np.load(path) - vmd(SIGNAL[:1001], 5, 1500).modes).max() < 1e-4 * SIGNAL.std()


@pytest.mark.parametrize(("length", "scale"), [(1024, 1), (255, 1e30), (1024, 1e-30)])
def test_the_spectrum_is_welchs(length, scale):
    hz, power = welch(SIGNAL[:length] + 5, 12_000, nperseg=min(256, length), scaling="spectrum")
    spectrum = amplitude_spectrum(scale * (SIGNAL[:length] + 5), 12_000, 128)
    assert spectrum.x == pytest.approx(hz)
    assert spectrum.y / scale == pytest.approx(np.sqrt(power), rel=1e-4)


@given(st.floats(-30, 30), st.floats(-1000, 1000))
def test_vmd_ignores_unit_and_offset(exponent, offset):
    scale = 10**exponent
    plain, other = vmd(SIGNAL, 4, 1500), vmd((SIGNAL + offset) * scale, 4, 1500)
    assert np.abs(other.modes / scale - plain.modes).max() < 1e-4 * SIGNAL.std()
    assert abs(other.iterations - plain.iterations) <= 1


def test_vmd_says_when_it_did_not_converge():
    result = vmd(SIGNAL, 4, 1500, max_iterations=3)
    assert (result.iterations, result.converged) == (3, False)


@pytest.mark.parametrize("kernel", [sample_entropy, lambda signal: vmd(signal, 3, 1000)])
@pytest.mark.parametrize(
    ("signal", "cause"),
    [
        (np.full(100, 0.1), "flat"),
        (np.append(SIGNAL, np.nan), "NaN"),
        (np.append(SIGNAL, np.inf), "infinity"),
        (np.ones((10, 10)), "one-dimensional"),
        (np.array([]), "at least"),
    ],
)
def test_kernels_refuse_what_they_cannot_judge(kernel, signal, cause):
    with pytest.raises(ValueError, match=cause):
        kernel(signal)


@given(st.integers(0, 1000), st.integers(30, 200), st.booleans())
def test_sample_entropy_follows_its_definition(seed, length, quantised):
    signal = np.random.default_rng(seed).standard_normal(length).cumsum()
    signal = signal.round() if quantised else signal
    templates = np.lib.stride_tricks.sliding_window_view(signal, 3)
    near = np.abs(templates[:, None] - templates) < 0.2 * signal.std()
    pairs, triples = (np.triu(near[..., :m].all(axis=2), 1).sum() for m in (2, 3))
    assert sample_entropy(signal) == pytest.approx(-np.log(triples / pairs) if triples else np.inf)


def test_impacts_lower_the_envelope_entropy():
    impacts, healthy = (simulate(Specimen(condition, 5), seconds=0.2) for condition in ("inner", "healthy"))
    assert envelope_entropy(impacts) < envelope_entropy(healthy) < 1


@pytest.mark.parametrize("length", [64, 257, 12_000])
@pytest.mark.parametrize("share", [0.01, 0.3, 0.5])
def test_the_tukey_window_is_scipys(length, share):
    assert tukey(length, share) == pytest.approx(windows.tukey(length, share), abs=1e-7)
