"""The waveform of one recording, loaded in the background, with handles to choose a stretch of it."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Signal

from engine.core.control import Control
from engine.core.curve import Curve
from engine.core.errors import InputError, OpenQuestion
from engine.core.language.phrases import Text, phrase_as, tr
from engine.core.recording import BenchProfile, Recording, Source
from engine.reading.load import OpenFile, open_for, recording_from
from gui.plots.axes import TIME
from gui.plots.signals import Trace, WaveformPlot
from gui.plots.span import DraggedSpan
from gui.tasks import Task
from gui.widgets.controls import tick_box

Stretch = tuple[float | None, float | None]


@dataclass(frozen=True, eq=False)
class PreviewContent:
    file: OpenFile
    trace: Trace
    title: str
    unit: str | None
    spectrum: Curve | None  # of the stretch; None while the rate is not known
    is_whole: bool  # shows the whole recording against seconds, so a stretch can be chosen on it


class Preview(WaveformPlot):
    shown = Signal(object)  # a PreviewContent, or None
    stretch_chosen = Signal(object)  # a Stretch

    def __init__(self) -> None:
        super().__init__()
        self.picture: PreviewContent | None = None
        self._asked: tuple[Source | None, BenchProfile | None] = (None, None)
        self._task = Task(self, self._show, lambda error: self._show_nothing(error.cause))
        tip = tr("Drag the two lines to leave out a run-up or a run-down.")
        self.stretch_box = tick_box(tr("Use only a stretch"), tip=tip)
        self.stretch_box.setEnabled(False)
        self.stretch_box.clicked.connect(self._toggle_stretch)
        self.add_controls(self.stretch_box)
        self.region = DraggedSpan(self.item.vb)
        self.region.hide()
        self.region.sigRegionChangeFinished.connect(self._report_stretch)

    def show_source(self, source: Source | None, bench: BenchProfile | None = None) -> None:
        if (source, bench) == self._asked:
            return
        self._asked = source, bench
        if source is None:
            self._task.cancel()
            self._show_nothing(tr("Waveform"))
            return
        file = self.picture.file if self.picture and self.picture.file.path == source.path else None
        if file is None:
            self._show_nothing(tr("Reading {name}", name=source.path.name) + "…")
        self._task.start(lambda control: _picture(file, source, bench, control))

    def _show(self, picture: PreviewContent) -> None:
        self.picture = picture
        self.set_title(picture.title)
        self.set_axes(TIME if picture.spectrum else phrase_as("of a signal", "Sample"), self.y_title)
        self.show_waveform(picture.trace, picture.unit)
        source = self._asked[0]
        assert source
        has_stretch = (source.start_s, source.end_s) != (None, None)
        self.stretch_box.setEnabled(picture.is_whole or has_stretch)
        self.stretch_box.setChecked(has_stretch)
        self.region.setVisible(has_stretch and picture.is_whole)
        self.region.place((source.start_s or 0, source.end_s or picture.trace.seconds), picture.trace.seconds)
        self.shown.emit(picture)

    def _show_nothing(self, title: Text) -> None:
        self.picture = None
        self.clear()
        self.set_title(title)
        self.region.hide()
        self.stretch_box.setEnabled(False)
        self.stretch_box.setChecked(False)
        self.shown.emit(None)

    def _toggle_stretch(self, wanted: bool) -> None:
        if self.picture:
            self.stretch_chosen.emit((round(self.picture.trace.seconds / 5, 4) if wanted else None, None))

    def _report_stretch(self) -> None:
        if self.picture:
            start, end = map(float, self.region.getRegion())
            to_the_end = end >= self.picture.trace.seconds
            self.stretch_chosen.emit((round(start, 4) or None, None if to_the_end else round(end, 4)))


def _picture(
    file: OpenFile | None, source: Source, bench: BenchProfile | None, control: Control
) -> PreviewContent:
    from engine.dsp.spectrum import amplitude_spectrum

    file = file if file and file.serves(source, bench) else open_for(source, bench, control)
    control.check()
    recording, has_rate = _as_much_as_can_be_shown(file, source, bench)
    signal, shown = recording.signals[0], recording.source or source
    rate, samples = signal.sample_rate_hz, signal.samples
    is_whole = has_rate and (shown.start_s, shown.end_s) == (None, None)
    part = samples[round((source.start_s or 0) * rate) : round(source.end_s * rate) if source.end_s else None]
    spectrum = amplitude_spectrum(part if is_whole and len(part) > 1 else samples, rate) if has_rate else None
    title = f"{source.path.name}  ·  {signal.name}"
    return PreviewContent(file, Trace(samples, rate), title, signal.unit, spectrum, is_whole)


def _as_much_as_can_be_shown(
    file: OpenFile, source: Source, bench: BenchProfile | None
) -> tuple[Recording, bool]:
    """Return the recording to preview, and whether its sample rate is known.

    It is the whole recording (by sample number if need be), or only the stretch if the rest is damaged.
    """
    whole = replace(source, start_s=None, end_s=None)
    taken = partial(recording_from, file, bench=bench, with_speed=False)
    try:
        return taken(whole), True
    except OpenQuestion as question:
        if question.question != "sample_rate_hz":
            raise
        return taken(replace(whole, setup=replace(source.setup, sample_rate_hz=1))), False
    except InputError:
        return taken(source), True
