"""A channel's spectra at even steps along the run."""

import numpy as np

from engine.core.curve import Array
from engine.endurance.result import ChannelTrend, Row, RunAxis


def waterfall(channel: ChannelTrend, axis: RunAxis, steps: int) -> tuple[list[Row], Array, Array]:
    """Return the file nearest to each step, the frequencies, and a spectrum in decibels for each step."""
    x = channel.x(axis)
    nearest = np.searchsorted((x[:-1] + x[1:]) / 2, np.linspace(x[0], x[-1], steps))
    rows = [channel.rows[at] for at in nearest]
    hz = rows[0].point.frequencies()
    amplitudes = [np.interp(hz, row.point.frequencies(), row.point.spectrum, right=np.nan) for row in rows]
    return rows, hz, 20 * np.log10(np.array(amplitudes, np.float32) + 1e-30)
