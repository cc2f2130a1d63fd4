import numpy as np
import pytest
import scipy.fft
from hypothesis import given
from hypothesis import strategies as st

from engine.dsp import fourier
from engine.dsp.shortcuts import hann

SIZES = st.integers(1, 20_000).map(fourier.fast_length)


def noise(*shape):
    return np.random.default_rng(shape).standard_normal(shape)


def assert_close(found, expected):
    assert found.shape == expected.shape
    assert np.abs(found - expected).max() < 1e-6 * np.abs(expected).max()


@given(st.integers(1, 10**7))
def test_a_fast_length_wastes_little(least):
    size = fourier.fast_length(least)
    assert least <= size <= max(512, 1.13 * least) and fourier.fast_length(size) == size


@given(SIZES | st.integers(8, 2000), st.floats(0.3, 1.2))
def test_padded_and_tapered_spectra_are_scipys(size, share):
    rows = noise(3, length := round(share * size))
    expected = scipy.fft.rfft(rows * hann(length), size)
    assert_close(fourier.rfft(rows, hann(length), size), expected)
    assert_close(fourier.power(rows, hann(length), size), np.abs(expected) ** 2)


@given(SIZES | st.integers(8, 2000), st.floats(0.3, 1.5))
def test_the_inverse_cuts_and_pads_as_scipy_does(size, share):
    spectra = noise(2, 2 * round(share * (size // 2 + 1))).view(complex)
    assert_close(fourier.irfft(spectra, size), scipy.fft.irfft(spectra, size))


@given(SIZES | st.integers(2, 2000))
def test_cosine_transforms_are_scipys(size):
    rows = noise(3, size)
    assert_close(fourier.dct(rows), scipy.fft.dct(rows))
    assert_close(fourier.idct(rows), scipy.fft.idct(rows))


@pytest.mark.parametrize("length", [640, 641])
def test_a_spectrogram_has_every_whole_piece(length):
    series = noise(2, length + 399)
    pieces = np.stack([series[:, start : start + length] for start in (0, 100, 200, 300)], axis=1)
    expected = np.abs(scipy.fft.rfft(pieces * hann(length))) ** 2
    assert_close(fourier.spectrogram(series, hann(length), 100), expected)


def test_a_bad_row_does_not_spoil_the_next():
    rows = noise(2, 576)
    rows[0, 5] = np.nan
    assert_close(fourier.rfft(rows)[1], scipy.fft.rfft(rows[1]))


@given(st.integers(101, 5000))
def test_filtering_is_a_centred_convolution(length):
    samples, taps = noise(length), noise(101)
    assert_close(fourier.filtered(samples, taps), np.convolve(samples, taps, "same"))
