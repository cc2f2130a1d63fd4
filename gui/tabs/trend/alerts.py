"""The alerts of a watched run: damage, and anything that leaves the bearing unwatched."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.core.language.phrases import tr
from engine.core.notice import notice
from engine.endurance.result import Trend
from engine.presentation.trend.summary import summary_of
from engine.presentation.wording.notices import say


class Alert(NamedTuple):
    key: int | str  # for damage, the number of the file with the latest event; otherwise the kind of trouble
    headline: str  # free of the user's text, since a desktop notification may take that for markup
    advice: str

    @property
    def is_damage(self) -> bool:
        return isinstance(self.key, int)


def alerts_of(trend: Trend | None, trouble: str, failure: str) -> Iterator[Alert]:
    """Yield the run's alerts, the gravest first. `failure` is what ended the watch, if anything did."""
    channels = trend.channels if trend else ()
    if trend and trend.unacknowledged and trend.leading:
        summary = summary_of(trend.leading)
        latest_event = max(row.number for channel in channels for row in channel.rows if row.events)
        yield Alert(latest_event, summary.headline, summary.action)
    if failure:
        yield Alert("failed", tr("Not being watched"), failure)
    if trend and trend.readings:
        yield Alert("dates", tr("How are the dates written?"), say(notice("dates_in_doubt")))
    elif trouble:
        yield Alert(trouble, tr("Trouble while watching"), trouble)
    for channel in channels:
        # `channel.state` is not used, since there even an acknowledged alarm hides these states.
        state = "silent" if channel.silent_s else "unreadable" if channel.unread else channel.rows[-1].state
        if state in ("silent", "unreadable", "stopped", "bad_signal") and not channel.backlog:
            yield Alert(state, say(notice(f"trend_{state}")), say(notice(f"trend_{state}_remedy")))
