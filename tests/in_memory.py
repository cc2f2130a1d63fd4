"""The pipeline on recordings that no file holds."""

from pathlib import Path

import numpy as np

from engine.core.control import Control
from engine.core.recording import Recording, Signal, Source
from engine.core.speed import Speed
from engine.diagnosis.analyse import analyse
from engine.diagnosis.analysis import AnalysisOptions
from engine.simulation.signal import SIMULATED_BEARING
from engine.workflows.diagnose import diagnosis_of


def recorded(samples, rpm=1800, rate=12_000, unit="g"):
    """Rows of samples are channels, named from "1". `rpm` may be a Speed."""
    signals = tuple(Signal(str(at), row, rate, unit) for at, row in enumerate(np.atleast_2d(samples), 1))
    return Recording(signals, rpm if isinstance(rpm, Speed | None) else Speed.steady(rpm))


def analysed(recording, bearing=SIMULATED_BEARING, **options):
    return analyse(recording, AnalysisOptions(bearing, **options), Control())


def judged(analysis, model=None):
    return diagnosis_of(analysis, Source(Path("in memory")), model, None, Control())


def codes(notices):
    return [each.code for each in notices]
