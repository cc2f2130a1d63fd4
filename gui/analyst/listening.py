"""Audio playback of the chosen stretch of the recording, or of its band, on request."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from engine.core.control import Control
from engine.core.curve import Range
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.core.recording import Signal
from engine.diagnosis.views.sound import LONGEST_S, RATE_HZ, sound_of
from engine.inspection.acquisition.devices import PLAYING, portaudio
from gui.analyst.session import AnalystSession
from gui.tasks import Task
from gui.widgets.controls import action, button, menu_button
from gui.widgets.layouts import fill, row

_PIECE = RATE_HZ // 10  # samples per write, which sets how quickly Stop takes effect


class Listener(QWidget):
    def __init__(self, session: AnalystSession) -> None:
        super().__init__()
        self._session = session
        self.task = Task(self)
        tip = tr(
            "The first {seconds} s of the stretch. A band above 10 kHz is moved down to 1 kHz.",
            seconds=LONGEST_S,
        )
        self.play_button = menu_button(tr("Listen"), menu := QMenu(self), tip)
        menu.addAction(action(self, tr("To the recording"), lambda: self._play(None)))
        menu.addAction(action(self, tr("To the band"), lambda: self._play(session.band_hz)))
        self.stop_button = button(tr("Stop"), self.task.cancel, primary=True)
        fill(self, row(self.play_button, self.stop_button))
        self.task.started.connect(self._show_state)
        self.task.ended.connect(self._show_state)
        self._show_state()

    def _play(self, band_hz: Range | None) -> None:
        self.task.start(partial(_play, self._session.excerpts[0].signal, band_hz))

    def _show_state(self) -> None:
        self.play_button.setHidden(self.task.running)
        self.stop_button.setVisible(self.task.running)


def _play(signal: Signal, band_hz: Range | None, control: Control) -> None:
    sounddevice = portaudio()
    sound = sound_of(signal, band_hz)
    try:
        with PLAYING, sounddevice.OutputStream(RATE_HZ, channels=1, dtype="float32") as stream:
            for start in range(0, len(sound), _PIECE):
                control.check()
                stream.write(sound[start : start + _PIECE])
    except sounddevice.PortAudioError as error:
        raise InputError(
            phrase("No audio device takes the sound ({error}).", error=error),
            tr("Connect speakers or headphones. All else works without them."),
        ) from error
