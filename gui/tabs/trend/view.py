"""The view of a run's trend: the finding, then two quantities above the files, or the waterfall."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QSpinBox, QTabWidget, QWidget

from engine.core.language.phrases import phrase_as, tr
from engine.endurance.levels import FEWEST_BASELINE_FILES, Levels
from engine.endurance.result import ChannelTrend, Trend
from engine.endurance.settings import TrendSettings
from engine.presentation.trend.names import AXIS_TITLES
from engine.presentation.trend.summary import summary_of
from gui.icons import tone_icon
from gui.tabs.trend.plots import MetricPlot
from gui.tabs.trend.table import FileTable
from gui.tabs.trend.waterfall import WaterfallPlot
from gui.widgets.answer_card import AnswerCard
from gui.widgets.controls import button, choice_box, explained, label, select, set_choices
from gui.widgets.layouts import column, fill, row, set_corner, spaced, splitter


class TrendView(QWidget):
    opened = Signal(object)  # a Row
    analysed = Signal(object)  # a Row
    settings_changed = Signal(object)  # TrendSettings
    acknowledged = Signal()
    all_channels_requested = Signal()
    refused = Signal(object)  # an InputError

    def __init__(self) -> None:
        super().__init__()
        self.trend: Trend | None = None
        self.settings = TrendSettings()
        self._picked = self._picked_axis = ""
        # The parts are drawn one at a time, so that the window answers in between while watchers are busy.
        self._to_draw: list[Callable[[], None]] = []
        self.drawing = QTimer(self, singleShot=True, interval=15)
        self.drawing.timeout.connect(self._draw_next)
        self.acknowledge_button = button(
            tr("Acknowledge"),
            self.acknowledged.emit,
            tr("The alarm then clears if its values come back down."),
            primary=True,
        )
        self.overlay_box = QCheckBox(tr("Overlay the others"))
        self.axis_box = choice_box(tr("Plot against"), {}, tip=tr("Plot against"))
        self.automatic_button = button(
            tr("Auto"), self._forget_baseline, tr("Find the baseline from the run again.")
        )
        tip = tr("Each channel has its own levels. The source of the damage is shown first.")
        self.channel_box = choice_box(tr("Channel"), {}, 18, tip)
        self.first, self.last = map(
            self._baseline_field, (tr("First file of the baseline"), tr("Last file of the baseline"))
        )
        self.plots = (MetricPlot(), MetricPlot())
        self.table, self.waterfall = FileTable(), WaterfallPlot()
        self.analyse_button = button(
            tr("Analyse…"),
            self._analyse,
            tr("Look at the selected file, or else the newest, in a window of its own."),
        )
        self.card = AnswerCard(self.acknowledge_button, self.channel_box, self.analyse_button)
        self.pages = QTabWidget()
        self._lay_out()
        self.channel_box.activated.connect(self._pick_channel)
        self.overlay_box.toggled.connect(self._show_channel)
        self.pages.currentChanged.connect(self._show_channel)
        self.axis_box.activated.connect(self._pick_axis)
        for plot in self.plots:
            plot.levels_typed.connect(self._take_levels)
            plot.refused.connect(self.refused)
            self.table.selected.connect(plot.point_at)
        for opener in (*self.plots, self.waterfall, self.table):
            opener.opened.connect(self.opened)

    @property
    def channel(self) -> ChannelTrend | None:
        if not self.trend:
            return None
        return next((each for each in self.trend.channels if each.name == self._picked), self.trend.leading)

    @property
    def _shows_waterfall(self) -> bool:
        return self.pages.currentIndex() == 1

    def show_trend(self, trend: Trend | None, one_channel_chosen: bool) -> None:
        before, self.trend, self._to_draw = self.trend, trend, []
        if not trend:
            return
        if before is None or before.folder != trend.folder:
            self._picked = ""
            self.table.show_rows(())
            self.waterfall.clear()
            for plot in self.plots:
                plot.channel = None  # so that it is drawn afresh, and no click opens the last run's file
        self.channel_box.clear()
        for each in trend.channels:
            self.channel_box.addItem(tone_icon(summary_of(each).tone), each.title, each.name)
        if one_channel_chosen:
            self.channel_box.addItem(tr("Every channel…"))
        self.overlay_box.setVisible(len(trend.channels) > 1)
        self.acknowledge_button.setVisible(trend.unacknowledged)
        self._show_channel()

    def _baseline_field(self, name: str) -> QSpinBox:
        tip = tr("Files in which the bearing was sound and run in. Levels are learned from them.")
        field = explained(QSpinBox(minimum=1, maximum=999_999), tip)
        field.setKeyboardTracking(False)
        field.setAccessibleName(name)
        field.valueChanged.connect(self._take_baseline)
        return field

    def _lay_out(self) -> None:
        to = label(phrase_as("between two numbers", "to"), "muted")
        baseline = (label(tr("Baseline files"), "muted"), self.first, to, self.last, self.automatic_button)
        quantities = splitter("quantities", Qt.Orientation.Horizontal, dict.fromkeys(self.plots, 1000))
        rows = splitter("rows", Qt.Orientation.Vertical, {quantities: 1300, self.table: 700})
        self.pages.addTab(spaced(rows), tr("Trend"))
        self.pages.addTab(spaced(self.waterfall), tr("Waterfall"))
        set_corner(self.pages, fill(QWidget(), row(self.overlay_box, self.axis_box, *baseline), (0, 0, 0, 3)))
        fill(self, column(self.card, (self.pages, 1)))

    def _show_channel(self) -> None:
        if not (channel := self.channel):
            return
        summary = summary_of(channel)
        select(self.channel_box, channel.name)
        self.card.show_answer(summary.tone, summary.headline, summary.action, summary.reason)
        self.automatic_button.setEnabled(bool(self.settings.baseline))
        stretch = self.settings.baseline or channel.baseline or (1, FEWEST_BASELINE_FILES)
        for field, number in zip((self.first, self.last), stretch, strict=True):
            if field.value() != number:
                with QSignalBlocker(field):
                    field.setValue(number)
        axis = next((each for each in channel.axes if each == self._picked_axis), channel.axes[0])
        set_choices(self.axis_box, [(AXIS_TITLES[each], each) for each in channel.axes], axis)
        self.overlay_box.setEnabled(not self._shows_waterfall)
        overlaid = self.trend.channels if self.trend and self.overlay_box.isChecked() else ()
        behind = [each for each in overlaid if each is not channel and each.unit == channel.unit]
        if self._shows_waterfall:
            self._to_draw = [partial(self.waterfall.show_channel, channel, axis)]
        else:
            plotted = zip(self.plots, channel.telling, strict=False)
            self._to_draw = [partial(plot.show_channel, channel, key, axis, behind) for plot, key in plotted]
            self._to_draw.append(partial(self.table.show_rows, channel.rows))
        self.drawing.start()

    def _draw_next(self) -> None:
        if self._to_draw:
            self._to_draw.pop(0)()
            self.drawing.start()

    def _pick_channel(self) -> None:
        name = self.channel_box.currentData()
        self._picked = name or ""
        self._show_channel()
        if name is None:
            self.all_channels_requested.emit()

    def _pick_axis(self) -> None:
        self._picked_axis = self.axis_box.currentData()
        self._show_channel()

    def _analyse(self) -> None:
        if channel := self.channel:
            at = -1 if self._shows_waterfall else self.table.currentIndex().row()  # -1 is the newest
            self.analysed.emit(channel.rows[at])

    def _forget_baseline(self) -> None:
        self._change(replace(self.settings, baseline=None))

    def _take_baseline(self) -> None:
        first, last, apart = self.first.value(), self.last.value(), FEWEST_BASELINE_FILES - 1
        # The end that was not edited moves if it must, so that the two can be typed in either order.
        if self.sender() is self.first:
            last = max(last, first + apart)
        else:
            last = max(last, 1 + apart)
            first = min(first, last - apart)
        self._change(replace(self.settings, baseline=(first, last)))

    def _take_levels(self, metric: str, levels: Levels | None) -> None:
        if channel := self.channel:
            own = {key: each for key, each in self.settings.typed_for(channel.name).items() if key != metric}
            own |= {metric: levels} if levels else {}
            self._change(replace(self.settings, typed=self.settings.typed | {channel.name: own}))

    def _change(self, settings: TrendSettings) -> None:
        self.settings = settings
        self.settings_changed.emit(settings)
