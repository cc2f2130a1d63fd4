"""The analyst's choices and the evidence under them. Plots and panels communicate only through here."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from engine.core.bearings.bearing import Bearing
from engine.core.curve import Range
from engine.core.language.phrases import Phrase, Text, phrase, together
from engine.core.recording import Source
from engine.core.speed import Speed
from engine.diagnosis.analysis import AnalysisOptions
from engine.diagnosis.result import Diagnosis
from engine.diagnosis.views.excerpt import Excerpt
from engine.presentation.wording.findings import SPEED_SOURCES
from gui.analyst import jobs
from gui.analyst.jobs import Examined, Track
from gui.tasks import Task

_NARROWEST_BAND = 1 / 500  # of half the sample rate
_FEWEST_SAMPLES = 64
_SAME_SPEED, _NEARLY_THE_SPEED = 1e-5, 2e-3


@dataclass(frozen=True)
class SetAsideFrequency:
    name: Text
    value: float
    in_orders: bool

    def hz(self, shaft_hz: float | None) -> float | None:
        return (shaft_hz and self.value * shaft_hz) if self.in_orders else self.value


class AnalystSession(QObject):
    """The state of one analyst's window. Change its attributes only through the methods."""

    tracks_changed = Signal()
    view_changed = Signal()  # the excerpts, the axis or the resolution changed
    band_changed = Signal()
    evidence_changed = Signal()

    def __init__(self, diagnosis: Diagnosis, parent: QObject) -> None:
        super().__init__(parent)
        self.diagnosis = diagnosis  # the recorded diagnosis, which the choices do not change
        self.tracks: list[Track] = []  # the channel analysed, then any overlay
        self.excerpts: list[Excerpt] = []  # one for each track
        self.stretch: Range | None = None
        self.band_hz: Range = diagnosis.evidence.band_hz if diagnosis.evidence else (0, 0)
        self.band_is_chosen = False
        self.bearing = diagnosis.measurement.bearing if diagnosis.measurement else None
        self.own: tuple[SetAsideFrequency, ...] = ()
        self.manual_speed: Speed | None = None  # the speed that the analyst set, for the whole recording
        self.resolution_hz = 0.0
        self.seen: Diagnosis | None = None  # from the spectral lines alone, under these choices
        self.outdated = True  # whether `seen` is still for earlier choices
        self._orders = False
        self._whole_speed: Speed | None = None
        self._stretch_speed: Speed | None = None
        self.reader = Task(self, self._take_channel)
        self.overlay_reader = Task(self, lambda track: self._take_tracks([self.tracks[0], track]))
        self.converter, self.examiner = Task(self, self._take_tracks), Task(self, self._take_evidence)
        self._delay = QTimer(self, singleShot=True, interval=200)  # waits for a drag to come to rest
        self._delay.timeout.connect(self._examine)

    @property
    def unit(self) -> str | None:
        return self.tracks[0].shown.unit if self.tracks else None

    @property
    def nyquist_hz(self) -> float:
        return self.tracks[0].shown.sample_rate_hz / 2

    @property
    def shaft_hz(self) -> float | None:
        return self.excerpts[0].shaft_hz if self.excerpts else None

    @property
    def orders(self) -> bool:
        return self._orders and bool(self.shaft_hz)

    @property
    def seconds(self) -> Range:
        return self.stretch or (0, self.tracks[0].shown.seconds)

    def speed_fits(self, shaft_hz: float | None) -> bool:
        """Return whether `shaft_hz` is close enough to the current speed for its lines to be marked."""
        return abs((shaft_hz or 1) / (self.shaft_hz or 1) - 1) < _NEARLY_THE_SPEED

    def own_hz(self) -> list[tuple[Text, float]]:
        return [(each.name, hz) for each in self.own if (hz := each.hz(self.shaft_hz))]

    def conditions(self) -> Phrase:
        """Describe the current channel, stretch, speed, bearing and set-aside frequencies."""
        start, end = self.seconds
        stretch = phrase(
            "Channel {name}, {start:.2f} to {end:.2f} s.", name=self.tracks[0].name, start=start, end=end
        )
        parts = [stretch, self._speed_sentence()]
        parts += [phrase("Bearing {name}.", name=self.bearing.name)] if self.bearing else []
        parts += [phrase("Set aside: {name} at {hz:.2f} Hz.", name=name, hz=hz) for name, hz in self.own_hz()]
        return together(*parts)

    def _speed_sentence(self) -> Phrase:
        if not (speed := self.excerpts[0].speed):
            return phrase("The speed is not known.")
        source, measured = SPEED_SOURCES[speed.source], self.seen and self.seen.measurement
        if self.manual_speed:
            source = phrase("set by the analyst")
        elif speed.source == "measured" and measured and measured.speed_source == "stated":
            source = phrase("refined from the stated {rpm:,.0f} rpm", rpm=measured.rpm)
        said = (
            phrase("{rpm:,.1f} rpm, {source}.")
            if speed.is_steady
            else phrase("{rpm:,.1f} rpm on average, {source}.")
        )
        return said.given(rpm=speed.mean_rpm, source=source)

    def open_channel(self, channel: str | None = None) -> None:
        self._stop_reading()
        self.reader.start(partial(jobs.channel_of, self.diagnosis, channel, self.unit))

    def overlay(self, other: str | Source | None) -> None:
        """Overlay a channel of this file (by name), another recording, or nothing."""
        self._stop_reading()
        if isinstance(other, Source):
            self.overlay_reader.start(partial(jobs.other_recording, other, self.diagnosis.bench, self.unit))
        elif other:
            self.overlay_reader.start(partial(jobs.channel_of, self.diagnosis, other, self.unit))
        else:
            self._take_tracks(self.tracks[:1])

    def set_unit(self, unit: str | None) -> None:
        self._stop_reading()
        self.converter.start(partial(jobs.converted, self.tracks, unit))

    def set_orders(self, orders: bool) -> None:
        self._orders = orders
        self.view_changed.emit()

    def set_resolution(self, hz: float) -> None:
        self.resolution_hz = hz
        self.view_changed.emit()

    def set_stretch(self, ends: Range | None) -> None:
        whole = self.tracks[0].shown.seconds
        stretch = ends and _within(ends, whole, _FEWEST_SAMPLES / 2 / self.nyquist_hz)
        self.stretch, self._stretch_speed = None if stretch == (0, whole) else stretch, None
        self._cut()
        self._examine_soon()

    def set_band(self, band_hz: Range | None) -> None:
        """Set the band to demodulate. With None, the analysis chooses the band."""
        self.band_is_chosen = band_hz is not None
        if band_hz:
            self.band_hz = _within(band_hz, self.nyquist_hz, _NARROWEST_BAND * self.nyquist_hz)
        self.band_changed.emit()
        self._examine_soon()

    def set_bearing(self, bearing: Bearing | None) -> None:
        self.bearing = bearing
        self._examine_soon()

    def set_own(self, own: tuple[SetAsideFrequency, ...]) -> None:
        self.own = own
        self._examine_soon()

    def set_shaft(self, hz: float | None) -> None:
        """Set the stretch's mean shaft speed, which is trusted unchecked. None restores the recording's."""
        course, here = self._whole_speed, self.excerpts[0].course
        if hz and course and here and not course.is_steady:
            rpm = course.mean_rpm * 60 * hz / course.between(*self.seconds).mean_rpm
            self.manual_speed = course.with_mean(rpm, "stated")
        else:
            self.manual_speed = Speed.steady(60 * hz) if hz else None
        self._whole_speed, self._stretch_speed = self.manual_speed or self.tracks[0].recording.speed, None
        self._cut()
        self._examine_soon()

    def stop(self) -> None:
        self._delay.stop()

    def _stop_reading(self) -> None:
        """Cancel the jobs that load or convert tracks, since each builds on the tracks as they were."""
        for task in (self.reader, self.overlay_reader, self.converter):
            task.cancel()

    def _take_channel(self, track: Track) -> None:
        """Show a newly read channel, resetting the choices that do not fit its length or sample rate."""
        signal, before = track.shown, self.tracks[0].shown if self.tracks else None
        if not before or before.seconds != signal.seconds:
            self.stretch = self.manual_speed = self._stretch_speed = None
            self._whole_speed = track.recording.speed
        top_hz = signal.sample_rate_hz / 2
        if not 0 < self.band_hz[1] <= top_hz:
            self.band_hz, self.band_is_chosen = (top_hz / 2, top_hz), False
        self.seen = None
        self._take_tracks([track, *self.tracks[1:]])
        self.band_changed.emit()
        self._examine_soon()

    def _take_tracks(self, tracks: list[Track]) -> None:
        self.tracks = tracks
        self._cut()
        self.tracks_changed.emit()

    def _cut(self) -> None:
        speed = self._stretch_speed or (self._whole_speed and self._whole_speed.between(*self.seconds))
        self.excerpts = [self._excerpt(track, speed) for track in self.tracks]
        self.view_changed.emit()

    def _excerpt(self, track: Track, speed: Speed | None) -> Excerpt:
        """Cut a track to the stretch. A track of another file or length stays whole, at its own speed."""
        if not track.channels or track.shown.seconds != self.tracks[0].shown.seconds:
            return Excerpt(track.shown, track.recording.speed)
        (signal,) = replace(track.recording, signals=(track.shown,)).between(*self.seconds).signals
        return Excerpt(signal, speed, self.seconds[0])

    def _examine_soon(self) -> None:
        self.outdated = True
        self.examiner.cancel()
        self._delay.start()
        self.evidence_changed.emit()

    def _examine(self) -> None:
        recording = self.tracks[0].recording
        recording = replace(recording, speed=self.manual_speed or recording.speed)
        options = AnalysisOptions(
            self.bearing,
            self.band_hz if self.band_is_chosen else None,
            trust_speed=self.manual_speed is not None,
            set_aside_hz=tuple(hz for _, hz in self.own_hz()),
        )
        part = recording.between(*self.stretch) if self.stretch else recording
        self.examiner.start(partial(jobs.examine, part, self.diagnosis.source, options))

    def _take_evidence(self, examined: Examined) -> None:
        self.seen, self.outdated = examined.diagnosis, False
        if examined.speed and not _alike(examined.speed, self.excerpts[0].speed):
            if self.stretch:
                self._stretch_speed = examined.speed
            else:
                self._whole_speed = examined.speed
            self._cut()
        if (evidence := self.seen.evidence) and evidence.band_hz != self.band_hz:
            self.band_hz = evidence.band_hz
            self.band_changed.emit()
        self.evidence_changed.emit()


def _within(ends: Range, top: float, least: float) -> Range:
    low = max(0.0, min(*ends, top - least))
    return low, min(top, max(*ends, low + least))


def _alike(one: Speed, other: Speed | None) -> bool:
    same_course = other and (one.source, len(one.rpm)) == (other.source, len(other.rpm))
    return bool(other and same_course and abs(one.mean_rpm / other.mean_rpm - 1) < _SAME_SPEED)
