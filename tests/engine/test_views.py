import numpy as np
import pytest

from engine.core.control import Control
from engine.core.recording import Signal
from engine.core.speed import Speed
from engine.diagnosis.views.coherence import Coherence, band_around
from engine.diagnosis.views.conversion import in_unit
from engine.diagnosis.views.cursors import snapped, tallest_peaks
from engine.diagnosis.views.excerpt import Excerpt
from engine.diagnosis.views.maps import time_map
from engine.diagnosis.views.scales import Scale
from engine.diagnosis.views.sound import RATE_HZ, sound_of
from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate
from tests.known_sines import RATE, RUN_UP, SECONDS, TIME, errors


@pytest.mark.parametrize("unit", ["g", "m/s²", "mm/s"])
@pytest.mark.parametrize("hz", [50, 317.125, 4001.37])
def test_a_sine_reads_right_within_one_percent_in_every_view(hz, unit):
    assert {view: error for view, error in errors(hz, unit).items() if abs(error) > 0.01} == {}


def test_velocity_can_be_shown_as_acceleration_and_volts_as_nothing_else():
    sine = Signal("1", np.sin(2 * np.pi * 100 * TIME), RATE, "mm/s")
    assert in_unit(sine, "m/s²").samples[RATE:-RATE].max() == pytest.approx(0.2 * np.pi, rel=0.01)
    assert in_unit(volts := Signal("1", sine.samples, RATE, "V"), "mm/s") is volts


def test_decibels_of_an_amplitude_and_of_a_power():
    assert Scale(decibels=True).heights(np.array(10.0)) == 20
    assert Scale(decibels=True).heights(np.array(10.0), power=True) == 10


def test_lines_a_hertz_apart_stay_apart_and_a_cursor_snaps_to_the_nearer():
    both = np.sin(2 * np.pi * 29.1 * TIME) + 0.5 * np.sin(2 * np.pi * 30.1 * TIME)
    spectrum = Excerpt(Signal("1", both, RATE), None).spectrum(False, 0, Control())
    assert [hz for hz, _ in tallest_peaks(spectrum, 20, 40, 2)] == pytest.approx([29.1, 30.1], abs=0.02)
    assert snapped(spectrum, 30.3, 0.4) == pytest.approx(30.1, abs=0.02)


def test_a_spectrogram_loses_no_knock_between_its_columns():
    quiet = np.zeros(200 * RATE)
    quiet[round(123.456 * RATE)] = 1
    shown = time_map(Excerpt(Signal("1", quiet, RATE), None), False, (0, 200), (0, RATE / 2), Control())
    assert shown.values.max(axis=1).argmax() / len(shown.values) * 200 == pytest.approx(123.4, abs=0.6)


@pytest.mark.parametrize("speed", [Speed.steady(1800), RUN_UP])
def test_coherence_points_to_the_fault_and_its_resonance(speed):
    rpm = speed.mean_rpm if speed.is_steady else speed.rpm
    samples = simulate(Specimen("outer", 0.7, resonance=0.3), rpm, RATE, SECONDS)
    shown = Coherence(Excerpt(Signal("1", samples, RATE), speed)).between((40, 160), Control())
    column, row = np.unravel_index(shown.values.argmax(), shown.values.shape)
    hz = np.interp(column + 0.5, (0, len(shown.values)), shown.x)
    assert hz == pytest.approx(SIMULATED_BEARING.bpfo * speed.mean_rpm / 60, rel=0.01)
    assert 0.3 < shown.values.max() < 1.1
    low, high = band_around(shown, hz, np.interp(row + 0.5, (0, shown.values.shape[1]), shown.y))
    assert 0.15 * RATE < low < 0.3 * RATE < high < 0.45 * RATE


@pytest.mark.parametrize(("band", "heard_hz"), [(None, 500), ((2000, 4000), 3000), ((11_000, 12_500), 2000)])
def test_sound_keeps_its_pitch_unless_it_is_too_high_to_hear(band, heard_hz):
    tones = sum(size * np.sin(2 * np.pi * hz * TIME) for hz, size in ((500, 9), (3000, 1), (12_000, 1)))
    sound = sound_of(Signal("1", tones, RATE), band)
    assert len(sound) == SECONDS * RATE_HZ and np.abs(sound).max() < 0.5
    assert np.abs(np.fft.rfft(sound)).argmax() / SECONDS == heard_hz


@pytest.mark.parametrize("count", [16, 300])
def test_a_flat_or_tiny_signal_has_every_view(count):
    excerpt, control = Excerpt(Signal("1", np.zeros(count), RATE, "g"), None), Control()
    views = [
        in_unit(excerpt.signal, "mm/s").samples,
        excerpt.spectrum(False, 1, control).y,
        excerpt.envelope_spectrum((100, 101), "whitened", 0, control).y,
        time_map(excerpt, False, (0, count / RATE), (0, RATE / 2), control).values,
        Coherence(excerpt).between((0, 100), control).values,
    ]
    assert all(len(view) and np.isfinite(view).all() for view in views)
