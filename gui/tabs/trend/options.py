"""The dialog for a run's stop level, alarm command, file interval, date order and channel names."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.endurance.command import command_text, parse_command, try_command
from engine.endurance.result import ChannelTrend
from engine.endurance.settings import DATE_ORDERS, TrendSettings
from engine.reading.setup_text import field_text
from gui.tasks import Task
from gui.widgets.controls import button, label, row
from gui.widgets.message import MessageBar
from gui.widgets.numbers import number_in

_COMMAND_HELP = phrase(
    "While watching, it runs once at a confirmed alarm, at each later stage and at the stop level. It gets "
    "event=, severity=, channel=, location=, file= and folder= as arguments, and no shell."
)


class OptionsDialog(QDialog):
    chosen = Signal(object)  # TrendSettings

    def __init__(self, settings: TrendSettings, channels: Sequence[ChannelTrend], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Options of the run"))
        self._settings = settings
        self.stop_rms = QLineEdit(field_text(settings.stop_rms), placeholderText=tr("None"))
        self.stop_length = QLineEdit(field_text(settings.stop_length_mm), placeholderText=tr("None"))
        self.command = QLineEdit(
            command_text(settings.command), placeholderText=tr("Such as: python stop_bench.py")
        )
        self.interval = QLineEdit(
            field_text(settings.interval_s), placeholderText=tr("Only for files with no times")
        )
        self.dates = QComboBox()
        self.dates.addItem(tr("Found from the names"))
        for order, title in DATE_ORDERS.items():
            self.dates.addItem(str(title), order)
        self.dates.setCurrentIndex(max(0, self.dates.findData(settings.dates)))
        self.names = {
            each.name: QLineEdit(settings.names.get(each.name, ""), placeholderText=each.name)
            for each in channels
        }
        self.message = MessageBar()
        self.trial = Task(self)
        self.trial.done.connect(lambda: self.message.show_success(tr("The alarm command ran.")))
        self.trial.failed.connect(self.message.show_error)
        self.test_button = button(tr("Test"), self._test, tr("Runs it once now, with event=test."))
        self.ok_button = button(tr("OK"), self._take, primary=True)
        self.ok_button.setDefault(True)
        unit = channels[0].unit if channels else None
        form = QFormLayout()
        form.addRow(tr("Stop level, RMS ({unit})", unit=unit or tr("g for any acceleration")), self.stop_rms)
        form.addRow(tr("Stop level, defect length (mm)"), self.stop_length)
        form.addRow(tr("Command at an alarm"), row(self.command, self.test_button))
        form.addRow(label(_COMMAND_HELP, "muted", wrap=True))
        form.addRow(tr("Seconds between files"), self.interval)
        form.addRow(tr("Dates in names"), self.dates)
        for name, field in self.names.items():
            field.setAccessibleName(tr("Name of {channel}", channel=name))
            form.addRow(label(field.accessibleName()), field)
        layout = QVBoxLayout(self)
        layout.addLayout(form)
        layout.addWidget(self.message)
        layout.addStretch()
        layout.addLayout(row(None, self.ok_button, button(tr("Cancel"), self.reject)))
        self.resize(560, layout.heightForWidth(560))

    def _test(self) -> None:
        text = self.command.text()
        self.message.clear()
        self.trial.start(lambda control: try_command(parse_command(text)))

    def _take(self) -> None:
        # Channels that are not listed, as while the run is still being measured, keep their names.
        names = self._settings.names | {name: field.text().strip() for name, field in self.names.items()}
        try:
            settings = replace(
                self._settings,
                stop_rms=number_in(self.stop_rms),
                stop_length_mm=number_in(self.stop_length),
                command=parse_command(self.command.text()),
                interval_s=number_in(self.interval),
                dates=self.dates.currentData(),
                names={name: text for name, text in names.items() if text},
            )
            settings.check()
        except InputError as error:
            self.message.show_error(error)
            return
        self.chosen.emit(settings)
        self.accept()
