"""The rows of controls around the analyst's plots."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.core.errors import InputError, OpenQuestion
from engine.core.language.numbers import number
from engine.core.language.phrases import phrase, phrase_as, tr, verbatim
from engine.core.recording import BenchProfile, Source
from engine.diagnosis.views.scales import units_for
from engine.reading.setup_text import parse_field
from engine.records.catalogue import bearing_in
from gui import file_dialogs
from gui.analyst.listening import Listener
from gui.analyst.plots.lines import LinesPlot
from gui.analyst.session import AnalystSession
from gui.importing.dialog import ImportDialog
from gui.widgets.bearing_box import BearingBox
from gui.widgets.controls import (
    ElidedLabel,
    button,
    choice_box,
    explained,
    fit_width,
    label,
    open_dialog,
    set_choices,
)
from gui.widgets.layouts import fill, row
from gui.widgets.numbers import NumberBox

_RESOLUTIONS = {phrase("Finest lines"): 0.0} | {
    phrase("{spacing:g} Hz lines", spacing=hz): hz for hz in (0.5, 2.0, 8.0)
}


class ChoicesBar(QWidget):
    refused = Signal(object)  # an InputError

    def __init__(self, session: AnalystSession) -> None:
        super().__init__()
        self._session = session
        self._other: Source | None = None  # the recording last asked for as an overlay
        self.channel_box = choice_box(tr("Channel"), {}, 9)
        self.overlay_box = choice_box(tr("Overlay"), {}, 12)
        self.unit_box = choice_box(tr("Unit"), {})
        self.axis_box = choice_box(tr("Axis"), {verbatim("Hz"): False, phrase("Orders"): True})
        self.resolution_box = choice_box(
            tr("Resolution"), _RESOLUTIONS, tip=tr("Coarser lines are averaged more, which calms the noise.")
        )
        self.bearing_box = BearingBox()
        self.bearing_box.set_name(session.bearing.name if session.bearing else None)
        self.bearing_box.setMinimumWidth(110)
        self.speed = QLineEdit(placeholderText=tr("Not known"))
        self.speed.setAccessibleName(tr("Speed in rpm"))
        fit_width(self.speed, "00000.0")
        explained(self.speed, tr("A speed typed here is not checked. Clear it for the recording's own."))
        self.listener = Listener(session)
        caption = partial(label, role="muted")
        shown = (caption(tr("Channel")), self.channel_box, caption(tr("Overlay")), self.overlay_box)
        scales = (caption(tr("Show")), self.unit_box, self.axis_box, self.resolution_box)
        known = (caption(tr("Bearing")), self.bearing_box, caption(tr("Speed (rpm)")), self.speed)
        fill(self, row(*shown, *scales, None, *known, self.listener))
        self._connect()

    def _connect(self) -> None:
        session = self._session
        self.channel_box.activated.connect(lambda: session.open_channel(self.channel_box.currentData()))
        self.overlay_box.activated.connect(self._choose_overlay)
        self.unit_box.activated.connect(lambda: session.set_unit(self.unit_box.currentData()))
        self.axis_box.activated.connect(lambda: session.set_orders(self.axis_box.currentData()))
        self.resolution_box.activated.connect(
            lambda: session.set_resolution(self.resolution_box.currentData())
        )
        self.bearing_box.changed.connect(self._take_bearing)
        self.speed.editingFinished.connect(self._take_speed)
        session.tracks_changed.connect(self._show_tracks)
        session.view_changed.connect(self._show_speed)
        session.overlay_reader.failed.connect(self._overlay_failed)
        for task in (session.reader, session.overlay_reader, session.converter):
            task.ended.connect(self._show_tracks)  # resets the boxes after a cancel or a failure

    def _show_tracks(self) -> None:
        if not self._session.tracks:
            return
        first, *overlay = self._session.tracks
        others = [name for name in first.channels if name != first.name] + [each.name for each in overlay]
        units = units_for(first.recording.signals[0].unit)
        set_choices(self.channel_box, [(name, name) for name in first.channels], first.name)
        offered = [(tr("None"), None), *((name, name) for name in dict.fromkeys(others))]
        set_choices(self.overlay_box, offered, overlay[0].name if overlay else None)
        self.overlay_box.addItem(tr("Another recording…"))
        set_choices(self.unit_box, [(unit or tr("No unit"), unit) for unit in units], first.shown.unit)

    def _show_speed(self) -> None:
        shaft_hz = self._session.shaft_hz
        self.axis_box.setEnabled(bool(shaft_hz))
        self.axis_box.setCurrentIndex(self._session.orders)
        rpm = number(60 * shaft_hz, ".1f") if shaft_hz else ""
        self.speed.setPlaceholderText(rpm or tr("Not known"))
        if not self.speed.isModified():
            self.speed.setText(rpm if self._session.manual_speed else "")

    def _choose_overlay(self, index: int) -> None:
        name, session = self.overlay_box.currentData(), self._session
        if index == 0 or name in session.tracks[0].channels:
            session.overlay(name)
        elif index == self.overlay_box.count() - 1:
            self._show_tracks()
            if path := file_dialogs.open_file(self, tr("A recording to compare with"), "recordings"):
                self._other = Source(path)
                session.overlay(self._other)

    def _overlay_failed(self, error: InputError) -> None:
        """Report the error, or ask the overlay's open questions with this recording's setup as a proposal."""
        if not (isinstance(error, OpenQuestion) and self._other):
            self.refused.emit(error)
            return
        answers = replace(self._session.tracks[0].recording.setup, rpm=None)
        dialog, self._other = ImportDialog([self._other], BenchProfile("", answers), self.window()), None
        dialog.accepted.connect(lambda: self._session.overlay(dialog.sources()[0]))
        open_dialog(dialog)

    def _take_bearing(self) -> None:
        setup = replace(self._session.tracks[0].recording.setup, bearing=self.bearing_box.name())
        try:
            self._session.set_bearing(bearing_in(setup))
        except InputError:  # the box says what is wrong with the name
            self._session.set_bearing(None)

    def _take_speed(self) -> None:
        if not self.speed.isModified():
            return
        try:
            rpm = parse_field("rpm", self.speed.text())
        except InputError as error:
            self.refused.emit(error)
        else:
            self.speed.setModified(False)
            self._session.set_shaft(float(rpm) / 60 if rpm else None)


class BandBar(QWidget):
    def __init__(self, session: AnalystSession) -> None:
        super().__init__()
        self._session = session
        self.low, self.high = (NumberBox(decimals=0, singleStep=100) for _ in range(2))
        self.best_button = button(
            tr("Best band"), lambda: session.set_band(None), tr("Let the analysis choose it.")
        )
        to = label(phrase_as("between two numbers", "to"), "muted")
        fill(
            self,
            row(label(tr("Band (Hz)"), "muted"), self.low, to, self.high, self.best_button),
            (0, 0, 0, 3),
        )
        for edge, name in (
            (self.low, tr("Lower edge of the band")),
            (self.high, tr("Upper edge of the band")),
        ):
            edge.setAccessibleName(name)
            edge.setKeyboardTracking(False)
            edge.valueChanged.connect(lambda: session.set_band((self.low.value(), self.high.value())))
        session.band_changed.connect(self._show_band)

    def _show_band(self) -> None:
        self.best_button.setEnabled(self._session.band_is_chosen)
        for edge, hz in zip((self.low, self.high), self._session.band_hz, strict=True):
            with QSignalBlocker(edge):
                edge.setMaximum(self._session.nyquist_hz)
                edge.setValue(hz)


class CursorBar(QWidget):
    """The read-out and buttons for the cursor that was moved last."""

    set_aside = Signal(float)

    def __init__(self, session: AnalystSession, plots: Sequence[LinesPlot]) -> None:
        super().__init__()
        self._session, self._plots, self._plot = session, plots, plots[0]
        self.mode_box = choice_box(tr("Cursor"), {phrase("Harmonics"): False, phrase("Sidebands"): True})
        self.read_out = ElidedLabel()
        self.shaft_button = button(
            tr("This line is the shaft"), self._take_as_shaft, tr("Sets the speed from it.")
        )
        self.aside_button = button(
            tr("Set aside…"), lambda: self.set_aside.emit(self._hz()), tr("It is not this bearing's.")
        )
        self.clear_button = button(phrase_as("verb", "Clear"), self._clear)
        self._buttons = (self.shaft_button, self.aside_button, self.clear_button)
        fill(self, row(label(tr("Cursor"), "muted"), self.mode_box, (self.read_out, 1), *self._buttons))
        self.mode_box.currentIndexChanged.connect(self._clear)
        for plot in plots:
            plot.cursor_moved.connect(partial(self._follow, plot))
        session.view_changed.connect(self._show_cursor)
        self._show_cursor()

    def _hz(self) -> float:
        """Return the cursor's sideband spacing if it has one, or else its frequency."""
        cursor = self._plot.line_cursor
        assert cursor
        return cursor.spacing_hz or cursor.hz

    def _take_as_shaft(self) -> None:
        self._session.set_shaft(self._hz())

    def _clear(self) -> None:
        for plot in self._plots:
            plot.sidebands = self.mode_box.currentData()
            plot.set_cursor(None)

    def _follow(self, plot: LinesPlot) -> None:
        self._plot = plot
        self._show_cursor()

    def _show_cursor(self) -> None:
        cursor, place = self._plot.line_cursor, self._plot.place_text
        for each in self._buttons:
            each.setEnabled(cursor is not None)
        self.shaft_button.setText(
            tr("This spacing is the shaft") if cursor and cursor.spacing_hz else tr("This line is the shaft")
        )
        if not cursor:
            self.read_out.setText(tr("Click near a peak in either spectrum. The arrow keys move the cursor."))
        elif cursor.spacing_hz:
            self.read_out.setText(
                tr("{centre:,.2f} Hz; spacing {spacing}", centre=cursor.hz, spacing=place(cursor.spacing_hz))
            )
        elif cursor.sidebands:
            self.read_out.setText(tr("{centre}. Now click a sideband.", centre=place(cursor.hz)))
        else:
            self.read_out.setText(place(cursor.hz))
