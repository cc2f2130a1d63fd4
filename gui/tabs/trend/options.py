"""The dialog for a run's stop level, alarm command, file interval, date order and channel names."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from engine.core.language.phrases import phrase, tr
from engine.endurance.command import command_text, parse_command, try_command
from engine.endurance.result import ChannelTrend
from engine.endurance.settings import DATE_ORDERS, TrendSettings
from engine.reading.setup_text import field_text
from gui.tasks import Task
from gui.widgets.controls import button, choice_box, label, select
from gui.widgets.dialogs import FormDialog
from gui.widgets.layouts import form, row
from gui.widgets.numbers import number_in

_COMMAND_HELP = phrase(
    "While watching, it runs once at a confirmed alarm, at each later stage and at the stop level. It gets "
    "event=, severity=, channel=, location=, file= and folder= as arguments, and no shell."
)


class OptionsDialog(FormDialog):
    def __init__(self, settings: TrendSettings, channels: Sequence[ChannelTrend], parent: QWidget) -> None:
        super().__init__(parent, tr("Options of the run"))
        self._settings = settings
        self.stop_rms = QLineEdit(field_text(settings.stop_rms), placeholderText=tr("None"))
        self.stop_length = QLineEdit(field_text(settings.stop_length_mm), placeholderText=tr("None"))
        self.command = QLineEdit(
            command_text(settings.command), placeholderText=tr("Such as: python stop_bench.py")
        )
        self.interval = QLineEdit(
            field_text(settings.interval_s), placeholderText=tr("Only for files with no times")
        )
        orders = {title: order for order, title in DATE_ORDERS.items()}
        self.dates = choice_box(tr("Dates in names"), {phrase("Found from the names"): None} | orders)
        select(self.dates, settings.dates)
        self.names = {
            each.name: QLineEdit(settings.names.get(each.name, ""), placeholderText=each.name)
            for each in channels
        }
        self.trial = Task(
            self, lambda: self.message.show_success(tr("The alarm command ran.")), self.message.show_error
        )
        self.test_button = button(tr("Test"), self._test, tr("Runs it once now, with event=test."))
        unit = (channels[0].unit if channels else None) or tr("g for any acceleration")
        fields = form(
            (tr("Stop level, RMS ({unit})", unit=unit), self.stop_rms),
            (tr("Stop level, defect length (mm)"), self.stop_length),
            (tr("Command at an alarm"), row(self.command, self.test_button)),
            label(_COMMAND_HELP, "muted", wrap=True),
            (tr("Seconds between files"), self.interval),
            (tr("Dates in names"), self.dates),
        )
        for name, field in self.names.items():
            field.setAccessibleName(tr("Name of {channel}", channel=name))
            fields.addRow(label(field.accessibleName()), field)
        self.lay_out(fields)
        self.resize(560, self.heightForWidth(560))

    def _test(self) -> None:
        text = self.command.text()
        self.message.clear()
        self.trial.start(lambda control: try_command(parse_command(text)))

    def save(self) -> TrendSettings:
        # Channels that are not listed, as while the run is still being measured, keep their names.
        names = self._settings.names | {name: field.text().strip() for name, field in self.names.items()}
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
        return settings
