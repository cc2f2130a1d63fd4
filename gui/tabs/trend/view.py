"""The view of a run's trend: the finding, two quantities against time, the files and the waterfall."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QSpinBox, QSplitter, QVBoxLayout, QWidget

from engine.core.language.phrases import phrase, phrase_as, tr
from engine.endurance.levels import FEWEST_BASELINE_FILES, Levels
from engine.endurance.result import ChannelTrend, Trend
from engine.endurance.settings import TrendSettings
from engine.presentation.trend.names import AXIS_TITLES
from engine.presentation.trend.summary import summary_of
from gui.icons import icon
from gui.tabs.trend.plots import MetricPlot, WaterfallPlot
from gui.tabs.trend.table import TONE_ICONS, FileTable
from gui.widgets.controls import ElidedLabel, IconView, button, card, label, row, tooltip


class TrendView(QWidget):
    opened = Signal(object)  # a Row
    analysed = Signal(object)  # a Row
    settings_changed = Signal(object)  # TrendSettings
    all_channels_requested = Signal()
    refused = Signal(object)  # an InputError

    def __init__(self) -> None:
        super().__init__()
        self.trend: Trend | None = None
        self.settings = TrendSettings()
        self._picked = self._picked_axis = ""
        self.icon = IconView("info", "muted", 34)
        self.headline, self.reason = ElidedLabel(role="title"), label(role="muted", wrap=True)
        self.action = label(role="heading", wrap=True)
        self.acknowledge_button = button(
            tr("Acknowledge"),
            self._acknowledge,
            tr("The alarm then clears if its values come back down."),
            primary=True,
        )
        self.overlay_box = QCheckBox(tr("Overlay the others"))
        self.axis_box = QComboBox()
        self.axis_box.setAccessibleName(tr("Axis"))
        self.automatic_button = button(
            tr("Auto"), self._forget_baseline, tr("Find the baseline from the run again.")
        )
        self.channel_box = QComboBox()
        self.channel_box.setAccessibleName(tr("Channel"))
        self.channel_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.channel_box.setMinimumContentsLength(18)
        self.channel_box.setToolTip(
            tooltip(tr("Each channel has its own levels. The source of the damage is shown first."))
        )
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
        self._lay_out()
        self.channel_box.activated.connect(self._pick_channel)
        self.overlay_box.toggled.connect(self._show_channel)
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

    def show_trend(self, trend: Trend, one_channel_chosen: bool) -> None:
        is_new = self.trend is None or self.trend.folder != trend.folder
        self.trend, self._picked = trend, "" if is_new else self._picked
        self.channel_box.clear()
        for each in trend.channels:
            tone = summary_of(each).tone
            self.channel_box.addItem(icon(TONE_ICONS[tone], tone), each.title, each.name)
        if one_channel_chosen:
            self.channel_box.addItem(tr("Every channel…"))
        self.overlay_box.setVisible(len(trend.channels) > 1)
        self.acknowledge_button.setVisible(trend.unacknowledged)
        self._show_channel()
        if is_new:
            for plot in (*self.plots, self.waterfall):
                plot.reset_view()

    def _baseline_field(self, name: str) -> QSpinBox:
        field = QSpinBox(minimum=1, maximum=999_999)
        field.setKeyboardTracking(False)
        field.setAccessibleName(name)
        field.setToolTip(
            tooltip(tr("Files in which the bearing was sound and run in. Levels are learned from them."))
        )
        field.valueChanged.connect(self._take_baseline)
        return field

    def _lay_out(self) -> None:
        top = card()
        grid = QGridLayout(top)
        grid.setContentsMargins(12, 8, 12, 8)
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(4)
        grid.addWidget(self.icon, 0, 0, 2, 1)
        heading = row(self.headline, self.acknowledge_button)
        heading.setStretch(0, 1)
        words = QVBoxLayout()
        words.setSpacing(2)
        words.addLayout(heading)
        words.addWidget(self.action)
        words.addWidget(self.reason, 1, Qt.AlignmentFlag.AlignTop)
        grid.addLayout(words, 0, 1, 3, 1)
        controls = {
            phrase("Channel"): row(self.channel_box, self.analyse_button),
            phrase("Plot against"): row(self.axis_box, self.overlay_box),
            phrase("Baseline files"): row(
                self.first,
                label(phrase_as("between two numbers", "to"), "muted"),
                self.last,
                self.automatic_button,
            ),
        }
        for at, (title, line) in enumerate(controls.items()):
            line.setSpacing(8)
            grid.addWidget(label(title, "muted"), at, 2)
            grid.addLayout(line, at, 3)
        grid.setColumnStretch(1, 1)
        rows = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        rows.setObjectName("rows")
        for name, pair in (("quantities", self.plots), ("files", (self.table, self.waterfall))):
            side_by_side = QSplitter(childrenCollapsible=False)
            side_by_side.setObjectName(name)
            for widget in pair:
                side_by_side.addWidget(widget)
            side_by_side.setSizes([1000, 1000])
            rows.addWidget(side_by_side)
        rows.setSizes([1150, 850])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(top)
        layout.addWidget(rows, 1)

    def _show_channel(self) -> None:
        if not (channel := self.channel):
            return
        summary = summary_of(channel)
        self.channel_box.setCurrentIndex(self.channel_box.findData(channel.name))
        self.icon.show_icon(TONE_ICONS[summary.tone], summary.tone)
        self.headline.setText(summary.headline)
        self.action.setText(summary.action)
        self.reason.setText(summary.reason)
        self.automatic_button.setEnabled(bool(self.settings.baseline))
        stretch = self.settings.baseline or channel.baseline or (1, FEWEST_BASELINE_FILES)
        for field, number in zip((self.first, self.last), stretch, strict=True):
            if field.value() != number:
                with QSignalBlocker(field):
                    field.setValue(number)
        axis = next((each for each in channel.axes if each == self._picked_axis), channel.axes[0])
        self.axis_box.clear()
        for each in channel.axes:
            self.axis_box.addItem(str(AXIS_TITLES[each]), each)
        self.axis_box.setCurrentIndex(self.axis_box.findData(axis))
        overlaid = self.trend.channels if self.trend and self.overlay_box.isChecked() else ()
        behind = [each for each in overlaid if each is not channel and each.unit == channel.unit]
        for plot, key in zip(self.plots, channel.telling, strict=False):
            plot.show_channel(channel, key, axis, behind)
        self.waterfall.show_channel(channel, axis)
        self.table.show_rows(channel.rows)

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
            self.analysed.emit(channel.rows[self.table.currentIndex().row()])  # no selection: -1, newest

    def _acknowledge(self) -> None:
        if self.trend:
            latest = max(each.rows[-1].number for each in self.trend.channels)
            self._change(replace(self.settings, acknowledged=(*self.settings.acknowledged, latest)))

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
