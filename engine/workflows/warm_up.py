"""Pays for imports and compilation before the user has to wait for them."""

import numpy as np

from engine.analysis.analyse import analyse
from engine.analysis.result import AnalysisOptions
from engine.control import Control
from engine.dsp.entropy import sample_entropy
from engine.dsp.vmd import vmd
from engine.learning.classifiers.algebra import squared_distances
from engine.learning.recipe import Recipe
from engine.recording import Recording, Signal
from engine.shaft import Speed
from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate


def warm_up() -> None:
    import engine.workflows.diagnose
    import engine.workflows.train  # noqa: F401

    # A changing speed leads through every kernel of the analysis.
    signal = Signal("", simulate(Specimen("outer"), np.array([1700, 1900]), 6000, 1), 6000)
    analyse(Recording((signal,), Speed.steady(1800)), AnalysisOptions(SIMULATED_BEARING), Control())
    windows = np.random.default_rng(0).standard_normal((1, 512))
    rows = Recipe("modes", 2, 1000.0, 2).extract(windows, None, Control()).astype(np.float32)
    squared_distances(rows, rows)
    sample_entropy(vmd(windows[0], 2, 1000.0).modes[0])
