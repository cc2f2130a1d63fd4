"""Runs the user's command once for each event of a watched run, across restarts."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.core.errors import InputError
from engine.endurance.command import run_command
from engine.endurance.result import ChannelTrend, Event, Row, Trend
from engine.records.trend import load_announced, save_announced


class Announcer:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            self._done = set(load_announced(folder))
        except InputError:  # announcing an event twice is safer than never
            self._done = set()

    def announce(self, trend: Trend, command: Sequence[str]) -> str:
        """Run the command for each new event, and return the last error's text, or "" if none failed.

        An event that fails holds up no other, and is tried again at the next call.
        """
        if not command:
            return ""
        trouble = ""
        for channel, row, event in _events(trend):
            if (key := f"{event} {channel.name} {row.name} {row.point.sha256}") in self._done:
                continue
            try:
                run_command(
                    command,
                    event=event,
                    severity=row.severity,
                    channel=channel.title,
                    location=channel.location,
                    file=row.point.source.path,
                    folder=trend.folder,
                )
                self._done.add(key)
                save_announced(self._folder, sorted(self._done))
            except InputError as error:
                trouble = str(error)
        return trouble


def _events(trend: Trend) -> Iterator[tuple[ChannelTrend, Row, Event]]:
    """Yield every event, since a script may act on one kind only. The stop level counts in any channel."""
    for channel in trend.channels:
        if channel.acknowledged:
            continue
        for row in channel.since_onset:
            yield from ((channel, row, each) for each in row.events if each == "stop_level" or channel.source)
