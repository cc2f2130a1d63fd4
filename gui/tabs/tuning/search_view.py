"""The live view of the parameter searches: convergence curves, and the best VMD modes so far."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QWidget

from engine.core.chart import Series
from engine.core.curve import outline
from engine.core.language.phrases import joined, tr
from engine.learning.events import BestModes, SearchStep
from engine.learning.settings import Method
from engine.presentation.reports.methods import SEARCH_TITLES, search_note
from engine.presentation.reports.model import parameters_text
from gui.plots.axes import FREQUENCY
from gui.plots.plot import Plot
from gui.widgets.controls import label

_POINTS = 600  # points drawn of each mode's waveform


class SearchView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.convergence = {stage: Plot(title, "", "") for stage, title in SEARCH_TITLES.items()}
        self.note = label("", "muted", wrap=True)
        self.waveforms = Plot("", tr("Time (ms)"), tr("Mode (each at its own scale)"))
        self.spectra = Plot(tr("Their spectra"), FREQUENCY, tr("Amplitude (% of the highest)"))
        self._methods: Sequence[str] = ()
        self._steps: dict[str, dict[str, list[SearchStep]]] = {}
        # Each timer tick draws one plot, in its latest state only, so that the window never stalls.
        self._waiting: dict[str, Callable[[], None]] = {}
        self._timer = QTimer(self, interval=25)
        self._timer.timeout.connect(self._draw_next)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 6, 0, 0)
        for column, plot in enumerate(self.convergence.values()):
            grid.addWidget(plot, 0, column)
        grid.addWidget(self.note, 1, 0, 1, 2)
        grid.addWidget(self.waveforms, 2, 0)
        grid.addWidget(self.spectra, 2, 1)

    @property
    def drawing(self) -> bool:
        return bool(self._waiting)

    def begin(self, methods: Sequence[str]) -> None:
        self._methods, self._steps = methods, {stage: {} for stage in SEARCH_TITLES}
        self._waiting.clear()
        for stage, plot in self.convergence.items():
            plot.set_title(SEARCH_TITLES[stage])
            plot.set_axes(tr("Evaluations"), tr("Best value"))
        self.waveforms.set_title(tr("Best modes"))
        for plot in (*self.convergence.values(), self.waveforms, self.spectra):
            plot.reset_view()
            _show(plot, [])
        self.note.setText(search_note(noise_added="auto" in methods))
        vmd = any(Method.named(name).vmd for name in methods)
        self.convergence["VMD"].setVisible(vmd)
        for plot in (self.waveforms, self.spectra):
            plot.setVisible(vmd and len(methods) == 1)

    def take(self, events: Sequence[object]) -> None:
        for step in (event for event in events if isinstance(event, SearchStep)):
            curve = self._steps[step.stage].setdefault(step.method, [])
            if curve and step.evaluations <= curve[-1].evaluations:
                curve.clear()
            curve.append(step)
            self._waiting[step.stage] = partial(self._draw_convergence, step)
        for event in events:
            if isinstance(event, BestModes) and not self.waveforms.isHidden():
                self._waiting["waveforms"] = partial(self._draw_waveforms, event)
                self._waiting["spectra"] = partial(self._draw_spectra, event)
        if not self._timer.isActive():
            self._timer.start()

    def _draw_next(self) -> None:
        if self.drawing:
            self._waiting.pop(next(iter(self._waiting)))()
        else:
            self._timer.stop()

    def _draw_convergence(self, latest: SearchStep) -> None:
        plot, curves = self.convergence[latest.stage], self._steps[latest.stage]
        if len(self._methods) == 1:
            best = parameters_text(latest.best_parameters)
            plot.set_title(tr("{name}: {value}", name=SEARCH_TITLES[latest.stage], value=best))
        objectives = list(dict.fromkeys(steps[0].objective for steps in curves.values()))
        plot.set_axes(tr("Evaluations"), joined(objectives, "or"))
        _show(
            plot,
            [
                Series(
                    np.array([step.evaluations for step in steps]),
                    np.array([step.best_value for step in steps]),
                    method,
                    self._methods.index(method),
                    "line+dots" if len(steps) <= 30 else "line",
                )
                for method, steps in curves.items()
            ],
        )
        # The axis starts at zero, or a change in the sixth digit would look like progress.
        spent = max(steps[-1].evaluations for steps in curves.values())
        worst = max(steps[0].best_value for steps in curves.values())
        plot.item.setRange(xRange=(0, 1.05 * spent), yRange=(0, 1.1 * worst or 1), padding=0)

    def _draw_waveforms(self, best: BestModes) -> None:
        waves = [
            outline(mode / (2.2 * np.abs(mode).max() or 1), best.sample_rate_hz, _POINTS)
            for mode in best.modes
        ]
        self.waveforms.set_title(tr("Best modes of a window of “{label}”", label=best.label))
        _show(self.waveforms, [Series(1000 * wave.x, wave.y + k + 1, "", k) for k, wave in enumerate(waves)])

    def _draw_spectra(self, best: BestModes) -> None:
        length = best.modes.shape[1]
        amplitudes = np.abs(np.fft.rfft(best.modes * np.hanning(length)))
        hz = np.fft.rfftfreq(length, 1 / best.sample_rate_hz)
        _show(
            self.spectra,
            [Series(hz, 100 * each / amplitudes.max(), "", k) for k, each in enumerate(amplitudes)],
        )


def _show(plot: Plot, series: Sequence[Series]) -> None:
    """Draw the series. An empty plot gets no ticks, since they would be the last run's or start at -0.5."""
    plot.set_series(series)
    for side in ("left", "bottom"):
        plot.item.getAxis(side).setTicks(None if series else [])
