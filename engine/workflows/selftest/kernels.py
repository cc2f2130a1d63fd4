"""The compiled kernels and the analyst's views, against plain references."""

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.language.phrases import phrase
from engine.workflows.selftest.probe import Probe, ProbeResult, at_most, near

_MODES, _ALPHA = 6, 2000
_MODE_TOLERANCE = 1e-3  # of a signal with unit variance
_ENTROPY_TOLERANCE = 1e-9


def kernel_probes() -> list[Probe]:
    return [
        Probe(phrase("VMD against vmdpy"), _vmd, 6),
        Probe(phrase("Sample entropy against its definition"), _sample_entropy, 2),
        Probe(phrase("Find a known tone in the analyst's views"), _views),
    ]


def _window() -> Array:
    from engine.simulation.signal import Specimen, simulate

    samples = simulate(Specimen("inner", 1.5), seconds=0.5)[:1024]
    return (samples - samples.mean()) / samples.std()


def _vmd(control: Control) -> ProbeResult:
    from vmdpy import VMD

    from engine.dsp.vmd import vmd

    modes, _, centres = VMD(_window(), _ALPHA, 0, _MODES, False, 1, 1e-7)
    control.check()
    errors = vmd(_window(), _MODES, _ALPHA).modes - modes[np.argsort(centres[-1])]
    return at_most(float(np.abs(errors).max()), _MODE_TOLERANCE)


def _sample_entropy(control: Control) -> ProbeResult:
    from engine.dsp.entropy import sample_entropy

    ours = sample_entropy(_window())
    control.check()
    return at_most(abs(ours - _sample_entropy_by_definition(_window())), _ENTROPY_TOLERANCE)


def _sample_entropy_by_definition(window: Array) -> float:
    """Return the reference sample entropy. The tests use antropy's, but its import compiles for 20 s."""
    from scipy.spatial.distance import pdist

    templates = np.lib.stride_tricks.sliding_window_view(window, 3)
    pairs, triples = (np.sum(pdist(templates[:, :m], "chebyshev") < 0.2 * window.std()) for m in (2, 3))
    return float(np.log(pairs / triples))


def _views(control: Control) -> ProbeResult:
    """Check that each view finds a tone, or noise modulated at its frequency. Report the worst view."""
    from engine.core.recording import Signal
    from engine.diagnosis.views.coherence import Coherence
    from engine.diagnosis.views.excerpt import Excerpt
    from engine.diagnosis.views.maps import Map, time_map

    rate_hz, seconds, tone_hz = 12_000, 2, 107.3
    tone = np.sin(2 * np.pi * tone_hz * np.arange(seconds * rate_hz) / rate_hz)
    noise = (1 + tone) * np.random.default_rng(0).standard_normal(len(tone))
    excerpt = Excerpt(Signal("", tone + noise, rate_hz, "g"), None)

    def highest_hz(shown: Map, axis: int) -> float:
        profile = shown.values.mean(axis=1 - axis)
        return float(np.interp(profile.argmax() + 0.5, (0, len(profile)), (shown.x, shown.y)[axis]))

    spectra = (
        excerpt.spectrum(False, 0, control),
        excerpt.envelope_spectrum((2000, 5000), "real", 0, control),
    )
    found = [float(each.x[each.y.argmax()]) for each in spectra]
    found.append(highest_hz(time_map(excerpt, False, (0, seconds), (100, 115), control), axis=1))
    found.append(highest_hz(Coherence(excerpt).between((50, 200), control), axis=0))
    return near(max(found, key=lambda hz: abs(hz - tone_hz)), tone_hz, "Hz", within=0.02)
