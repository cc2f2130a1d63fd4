"""ASAM MDF files, versions 3 and 4."""

from pathlib import Path
from typing import Any

import numpy as np
from asammdf import MDF

from engine.core.control import Control
from engine.reading import limits
from engine.reading.channels.channel import Channel, Metadata

# The library would evaluate a formula that the file holds, so only these conversions are applied.
_ARITHMETIC = {3: (0, 1, 2, 6, 7, 8, 9, 65_535), 4: (0, 1, 2, 4, 5)}
_TIME = 1  # as opposed to a master channel of angle or distance


def read_mdf(path: Path, control: Control) -> list[Channel]:
    with MDF(path, process_bus_logging=False) as file:  # type: ignore[call-arg]
        limits.check_series(sum(len(group.channels) for group in file.groups))
        limits.check_values(sum(len(each.channels) * each.channel_group.cycles_nr for each in file.groups))
        return [channel for at in range(len(file.groups)) for channel in _group(file, at, control)]


def _group(file: Any, at: int, control: Control) -> list[Channel]:
    """Return one group's channels. Each group has its own time base, which its master channel gives."""
    group, master, channels = file.groups[at], file.masters_db.get(at), []
    arithmetic, started = _ARITHMETIC[max(3, int(file.version[0]))], file.header.start_time
    started = started.astimezone().replace(tzinfo=None) if started.tzinfo else started
    applies = [
        not each.conversion or each.conversion.conversion_type in arithmetic for each in group.channels
    ]
    if group.channel_group.cycles_nr < 2 or (master is not None and not applies[master]):
        return []
    for index, stored in enumerate(group.channels):
        control.check()
        if index == master:
            if getattr(stored, "sync_type", _TIME) == _TIME:
                channels.append(Channel(stored.name, file.get_master(at), Metadata(unit="s"), "time"))
            continue
        values, invalid = file.get(
            group=at, index=index, raw=not applies[index], samples_only=True, ignore_invalidation_bits=True
        )
        if values.ndim == 1 and values.dtype.kind in "iuf":
            values = values if invalid is None else np.where(invalid, np.nan, values)
            metadata = Metadata(unit=file.get_channel_unit(group=at, index=index), recorded_at=started)
            channels.append(Channel(stored.name, values, metadata, lacks_its_scale=not applies[index]))
    for channel in channels:
        channel.group = str(at)
    return channels
