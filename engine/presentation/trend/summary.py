"""The summary of a channel's trend: the finding, its reasons and the recommended action."""

import math
from dataclasses import dataclass, replace

from engine.core.chart import Tone
from engine.core.notice import Notice, notice
from engine.endurance.growth import doubling_hours
from engine.endurance.levels import METRICS
from engine.endurance.result import Alarm, ChannelTrend
from engine.presentation.wording.damage import sign_notice
from engine.presentation.wording.notices import say

_FEW_STRAYS = 2  # files with no place in the run's order; any more may be the run's newest files


@dataclass(frozen=True)
class Summary:
    tone: Tone
    finding: Notice
    reasons: tuple[Notice, ...]
    advice: Notice

    @property
    def headline(self) -> str:
        return say(self.finding)

    @property
    def reason(self) -> str:
        return say(*self.reasons)

    @property
    def action(self) -> str:
        return say(self.advice)


def summary_of(channel: ChannelTrend) -> Summary:
    summary, pace = _state_of(channel), channel.rows[-1].pace
    if pace == 1:
        return summary
    return replace(summary, reasons=(*summary.reasons, notice("trend_other_pace", times=pace)))


def _state_of(channel: ChannelTrend) -> Summary:
    blind = _blind(channel)
    if source := channel.carries:
        carried, advice = notice("trend_carried", source=source), notice("trend_see_source", source=source)
        found = Summary("warning", carried, (notice("trend_why_carried"),), advice)
    elif channel.alarm:
        found = _alarm(channel, channel.alarm)
    elif channel.location:
        already = notice("trend_already_damaged", place=channel.location)
        reasons = notice("trend_lines_without_rise"), *_on_extent(channel)
        advice = notice(f"trend_{channel.severity}_action" if channel.severity else "trend_inspect")
        found = Summary("danger" if channel.severity == "severe" else "warning", already, reasons, advice)
    elif channel.impacts:
        found = Summary(
            "warning",
            notice("trend_impacts"),
            (notice("trend_impacts_without_rise"),),
            notice("trend_inspect"),
        )
    else:
        return blind or _without_damage(channel)
    if not blind:
        return found
    quiet = [notice("trend_no_recovery")] if channel.state == "stopped" else []
    return replace(found, reasons=(*found.reasons, *blind.reasons, *quiet))


def _blind(channel: ChannelTrend) -> Summary | None:
    """Return why the bearing's latest state is unknown, or None. An unknown state must not read as fine."""
    latest = channel.rows[-1]
    if channel.backlog:
        behind = notice("trend_behind_by", count=channel.backlog)
        return Summary("muted", notice("trend_behind"), (behind,), notice("trend_behind_remedy"))
    if channel.silent_s:
        code, reason = "silent", notice("trend_silent_for", minutes=channel.silent_s / 60)
    elif channel.unread:
        code, reason = "unreadable", notice("trend_unread_files", count=channel.unread)
    elif latest.problem:
        count = next(
            (at for at, row in enumerate(channel.rows[::-1]) if row.state != latest.state), len(channel.rows)
        )
        code, reason = latest.state, notice(f"trend_{latest.state}_files", count=count)
    elif channel.unplaced > _FEW_STRAYS:
        code, reason = "unplaced", notice("trend_unplaced_files", count=channel.unplaced)
    else:
        return None
    reasons = (reason, latest.problem) if code == "bad_signal" and latest.problem else (reason,)
    return Summary("warning", notice(f"trend_{code}"), reasons, notice(f"trend_{code}_remedy"))


def _alarm(channel: ChannelTrend, alarm: Alarm) -> Summary:
    onset, latest = channel.row(alarm.onset), channel.judged[-1]
    causes = [METRICS[key].name for key in alarm.causes]
    reasons = [
        notice("trend_began", onset=onset.name, confirmed=alarm.confirmed, number=onset.number, causes=causes)
    ]
    if channel.severity and latest.growth:
        reasons.append(notice("trend_growth", times=latest.growth))
    reasons += _on_extent(channel)
    if (hours := doubling_hours(channel.since_onset)) is not None:
        reasons.append(_doubling(hours))
    if not channel.location and "outer" not in channel.metrics:
        reasons.append(notice("trend_cannot_locate"))
    if not latest.over:
        reasons.append(notice("trend_latched"))
    advice = f"trend_{channel.severity or 'ungraded'}_action"
    if stopped := next((row for row in channel.since_onset if row.event == "stop_level"), None):
        if stopped.point.values["rms"] >= channel.stops.get("rms", math.inf):
            reasons.append(notice("trend_stop_reached", level=channel.stops["rms"], unit=channel.unit or ""))
        else:
            reasons.append(notice("trend_stop_length_reached", mm=channel.stops["length_mm"]))
        advice = "trend_stop_action"
    finding = notice("trend_alarm_at", place=channel.location) if channel.location else notice("trend_alarm")
    return Summary("danger", finding, tuple(reasons), notice(advice))


def _on_extent(channel: ChannelTrend) -> list[Notice]:
    """Return the defect's length, and the sign that set the stage unless that is the growth of the RMS."""
    said = [sign_notice(sign) for sign in channel.extent.deciding[:1] if sign.kind != "baseline"]
    if channel.length_mm:
        said.append(notice("trend_length", mm=channel.length_mm))
    elif "length_mm" in channel.stops:
        said.append(notice("trend_no_length"))
    return said


def _doubling(hours: float) -> Notice:
    if math.isinf(hours):
        return notice("trend_not_rising")
    span, unit = (hours, "h") if hours >= 1 else (60 * hours, "min")
    return notice("trend_doubles", span=float(f"{span:.2g}"), unit=unit)


def _without_damage(channel: ChannelTrend) -> Summary:
    latest = channel.rows[-1]
    alarms = [row for row in channel.rows if "alarm" in row.events]
    earlier = [notice("trend_cleared", file=alarms[-1].name)] if alarms else []
    if latest.state == "warning":
        reason = notice("trend_above", file=latest.name, causes=[METRICS[key].name for key in latest.over])
        return Summary("warning", notice("trend_warning"), (reason, *earlier), notice("trend_warning_action"))
    if latest.state != "normal":
        return Summary(
            "muted",
            notice("trend_learning"),
            (notice("trend_why_learning"),),
            notice("trend_learning_action"),
        )
    reasons = (notice("trend_all_below", file=latest.name), *earlier)
    return Summary("good", notice("trend_no_alarm"), reasons, notice("trend_keep_running"))
