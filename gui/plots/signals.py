"""The waveform, the spectrum and the shaft speed of a recording."""

import numpy as np

from engine.core.chart import Series
from engine.core.curve import Array, Curve
from engine.core.language.phrases import Text, phrase, tr
from gui.plots.axes import FREQUENCY, TIME, amplitude_title
from gui.plots.plot import Plot

_POINTS = 3000  # drawn at most, whatever the zoom
_BLOCK = 256


class Trace:
    """A signal ready to be drawn at any zoom. Making one reads every sample, so do it in a background job."""

    def __init__(self, samples: Array, sample_rate_hz: float) -> None:
        self.samples, self.sample_rate_hz = samples, sample_rate_hz
        starts = np.arange(0, len(samples), _BLOCK)
        self._lows, self._highs = np.minimum.reduceat(samples, starts), np.maximum.reduceat(samples, starts)

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.sample_rate_hz

    def between(self, start_s: float, end_s: float) -> Curve:
        """Return the samples in a time range or, if they are many, the lowest and highest of each run."""
        first = int(np.clip(start_s * self.sample_rate_hz, 0, len(self.samples) - 1))
        last = int(np.clip(end_s * self.sample_rate_hz + 2, first + 1, len(self.samples)))
        if last - first <= _POINTS:
            return Curve(np.arange(first, last) / self.sample_rate_hz, self.samples[first:last])
        run = -(-(last - first) // (_POINTS // 2))
        block, lows, highs = (
            (_BLOCK, self._lows, self._highs) if run >= _BLOCK else (1, self.samples, self.samples)
        )
        run = -(-run // block)
        # Runs start at multiples of their length, so that the picture does not shimmer while it is panned.
        first, last = first // block // run * run, -(-last // block)
        starts = np.arange(0, last - first, run)
        extremes = (
            np.minimum.reduceat(lows[first:last], starts),
            np.maximum.reduceat(highs[first:last], starts),
        )
        times = (first + starts) * block / self.sample_rate_hz
        return Curve(np.repeat(times, 2), np.column_stack(extremes).ravel())


class _SignalPlot(Plot):
    """A plot that zooms and pans along x only, and fits its height to what is in view."""

    def __init__(self, title: Text, x_title: Text) -> None:
        super().__init__(title, x_title, phrase("Amplitude"))
        self._end = 1.0
        self.item.setMouseEnabled(x=True, y=False)
        self.item.vb.setAutoVisible(y=True)

    def _span(self, end: float) -> None:
        self._end = end or 1.0
        self.item.setLimits(xMin=0, xMax=self._end, minXRange=self._end * 1e-7)
        self.reset_view()

    def reset_view(self) -> None:
        self.item.setXRange(0, self._end, padding=0)
        self.item.enableAutoRange(axis="y")


class WaveformPlot(_SignalPlot):
    def __init__(self) -> None:
        super().__init__(tr("Waveform"), TIME)
        self._trace: Trace | None = None
        self.item.sigXRangeChanged.connect(self._redraw)

    def show_waveform(self, waveform: Trace | Curve, unit: str | None) -> None:
        """Show a waveform. A Trace can be zoomed down to its samples; a Curve is drawn as it is."""
        self.set_axes(self.x_title, amplitude_title(unit))
        if isinstance(waveform, Trace):
            self._trace = waveform
            self._span(waveform.seconds)
            self._redraw()
        else:
            self._trace = None
            self.set_series([Series(waveform.x, waveform.y)])
            self._span(float(waveform.x[-1]))

    def clear(self) -> None:
        self._trace = None
        super().clear()

    def _redraw(self) -> None:
        if self._trace:
            curve = self._trace.between(*self.item.viewRange()[0])
            self.set_series([Series(curve.x, curve.y)])


class SpectrumPlot(_SignalPlot):
    def __init__(self) -> None:
        super().__init__(tr("Spectrum"), FREQUENCY)

    def show_spectrum(self, spectrum: Curve, unit: str | None) -> None:
        self.set_axes(self.x_title, phrase("RMS ({unit})", unit=unit or phrase("no unit")))
        self.set_series([Series(spectrum.x, spectrum.y)])
        self._span(float(spectrum.x[-1]))


class SpeedPlot(_SignalPlot):
    def __init__(self) -> None:
        super().__init__(tr("Shaft speed"), TIME)
        self.set_axes(self.x_title, phrase("Speed (rpm)"))

    def show_speed(self, speed: Curve) -> None:
        self.set_series([Series(speed.x, speed.y)])
        self._span(float(speed.x[-1]))
