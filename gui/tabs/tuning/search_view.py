"""The live view of the searches: each objective's convergence, the swarm, and the best VMD modes so far."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from engine.core.chart import Series
from engine.core.curve import Array
from engine.core.language.phrases import tr
from engine.learning.card import Stage
from engine.learning.events import BestModes, SearchStep
from engine.learning.settings import PARAMETERS, Method
from engine.presentation.reports.methods import SEARCH_TITLES
from engine.presentation.reports.model import parameters_text
from gui.plots.axes import FREQUENCY
from gui.plots.plot import Plot
from gui.widgets.layouts import column, fill, row

_MOST_DOTS = 1500
_Search = tuple[Stage, str]  # with its objective, in English


class SearchView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.convergence: dict[_Search, Plot] = {}
        self.swarms: dict[Stage, Plot] = {}
        self.spectra = Plot("", FREQUENCY, tr("Amplitude (% of the highest)"))
        self._methods: Sequence[str] = ()
        self._steps: dict[_Search, dict[str, list[SearchStep]]] = {}
        # Each timer tick draws one plot, in its latest state only, so that the window never stalls.
        self._waiting: dict[object, Callable[[], None]] = {}
        self._timer = QTimer(self, interval=25)
        self._timer.timeout.connect(self._draw_next)
        self._rows = {stage: row() for stage in SEARCH_TITLES}
        fill(self, row((column(*self._rows.values()), 2), (self.spectra, 1)), (0, 6, 0, 0))

    @property
    def drawing(self) -> bool:
        return bool(self._waiting)

    def begin(self, methods: Sequence[str]) -> None:
        for plot in (*self.convergence.values(), *self.swarms.values()):
            plot.hide()
            plot.deleteLater()
        self._methods, self._steps, self._waiting, self.convergence, self.swarms = methods, {}, {}, {}, {}
        has_modes = len(methods) == 1 and Method.named(methods[0]).vmd
        self.spectra.clear()
        self.spectra.set_title(tr("Best modes"))
        self.spectra.setVisible(has_modes)

    def take(self, events: Sequence[object]) -> None:
        for event in events:
            if isinstance(event, SearchStep):
                search = event.stage, event.objective.text
                steps = self._steps.setdefault(search, {}).setdefault(event.method, [])
                if steps and event.evaluations <= steps[-1].evaluations:
                    steps.clear()
                steps.append(event)
                self._waiting[search] = partial(self._draw_convergence, search, event)
                if len(self._methods) == 1:
                    self._waiting[event.stage] = partial(self._draw_swarm, steps)
            elif isinstance(event, BestModes) and not self.spectra.isHidden():
                self._waiting[BestModes] = partial(self._draw_spectra, event)
        if not self._timer.isActive():
            self._timer.start()

    def _draw_next(self) -> None:
        if self.drawing:
            self._waiting.pop(next(iter(self._waiting)))()
        else:
            self._timer.stop()

    def _added(self, stage: Stage, plot: Plot) -> Plot:
        self._rows[stage].addWidget(plot, 1)
        return plot

    def _draw_convergence(self, search: _Search, latest: SearchStep) -> None:
        if search not in self.convergence:
            plot = Plot(SEARCH_TITLES[latest.stage], tr("Evaluations"), latest.objective)
            self.convergence[search] = self._added(latest.stage, plot)
        series = []
        for method, steps in self._steps[search].items():
            values = np.concatenate([step.values for step in steps])
            spent, tried, best = _some(
                np.column_stack([np.arange(len(values)) + 1, values, np.minimum.accumulate(values)])
            ).T
            if len(self._methods) == 1:
                series += [Series(spent, best, tr("Best so far"), 0, "bold")]
                series += [Series(spent, tried, tr("Each try"), "disabled", "dots")]
            else:
                series += [Series(spent, best, method, self._methods.index(method), "bold")]
        self.convergence[search].set_series(series)

    def _draw_swarm(self, steps: list[SearchStep]) -> None:
        latest = steps[-1]
        is_log = [not PARAMETERS[name].integer for name in latest.best_parameters]
        if latest.stage not in self.swarms:
            across, up = latest.best_parameters
            self.swarms[latest.stage] = self._added(latest.stage, Plot("", across, up))
            for side, log in zip(("bottom", "left"), is_log, strict=True):
                axis = self.swarms[latest.stage].item.getAxis(side)
                axis.setLogMode(log)
                axis.setTickSpacing(*(() if log else (1, 1)))

        def dots(points: Array, name: str, colour: str | int) -> Series:
            shown = np.where(is_log, np.log10(points), points)
            return Series(shown[:, 0], shown[:, 1], name, colour, "dots")

        plot = self.swarms[latest.stage]
        plot.set_title(parameters_text(latest.best_parameters))
        plot.set_series(
            [
                dots(_some(np.vstack([step.tried for step in steps])), tr("Tried"), "disabled"),
                dots(latest.tried, tr("The swarm now"), 0),
                dots(np.array([list(latest.best_parameters.values())]), tr("Best so far"), "danger"),
            ]
        )

    def _draw_spectra(self, best: BestModes) -> None:
        length = best.modes.shape[1]
        amplitudes = np.abs(np.fft.rfft(best.modes * np.hanning(length)))
        hz = np.fft.rfftfreq(length, 1 / best.sample_rate_hz)
        self.spectra.set_title(tr("Best modes of a window of “{label}”", label=best.label))
        self.spectra.set_series(
            [Series(hz, 100 * each / amplitudes.max(), "", k) for k, each in enumerate(amplitudes)]
        )


def _some(points: Array) -> Array:
    return points[:: len(points) // _MOST_DOTS + 1]
