import numpy as np
import pytest

from engine.core.recording import Entry, Setup, Source
from engine.simulation.signal import Specimen, simulate


@pytest.fixture
def record(tmp_path):
    """`record(condition, ...)` writes a simulated recording and gives its row."""
    written = []

    def write(
        condition, specimen="", rpm=1800, rate=12_000, seconds=2, change=lambda x: x, unit="g", **stated
    ):
        path = tmp_path / f"{len(written)}.npy"
        np.save(
            path, change(simulate(Specimen(condition, 1.6), rpm, rate, seconds, seed=1000 + len(written)))
        )
        written.append(path)
        return Entry(
            Source(path, Setup(None, rate, rpm, unit=unit, **stated)), condition, condition, specimen
        )

    return write
