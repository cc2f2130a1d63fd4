"""Dewesoft data files."""

import atexit
from pathlib import Path
from typing import Any

import numpy as np
from dwdatareader import DWChannelType, DWError, DWFile

from engine.core.control import Control
from engine.reading import limits
from engine.reading.channels.channel import Channel, Metadata
from engine.reading.channels.timebase import rate_of_step


def read_dewesoft(path: Path, control: Control) -> list[Channel]:
    with DWFile(str(path)) as file:
        atexit.unregister(file.close)  # the exit hook would keep every file's channels in memory
        stored = [each for each in file.values() if _length(each) > 1]
        limits.check_series(len(stored))
        limits.check_values(sum(map(_length, stored)))
        started, channels = file.info.start_store_time.astimezone().replace(tzinfo=None), []
        for each in stored:
            control.check()
            channels += _channels(each, Metadata(unit=each.unit, recorded_at=started))
    return channels


def _length(stored: Any) -> int:
    """Return the sample count, or 0 if it is not one series of numbers, such as a spectrum or a CAN port."""
    try:
        return stored.number_of_samples if stored.array_size == 1 and stored.data_type <= 8 else 0
    except DWError:
        return 0


def _channels(stored: Any, metadata: Metadata) -> list[Channel]:
    try:
        times, values = stored.scaled()
    except DWError:
        return []  # the library decodes no CAN signal
    name = stored.unique_key
    # Storing on a trigger leaves gaps, which only the times show.
    if (
        stored.channel_type == DWChannelType.DW_CH_TYPE_SYNC
        and np.ptp(np.diff(times)) < 0.5 / stored.sample_rate
    ):
        return [Channel(name, values, Metadata(rate_of_step(1 / stored.sample_rate, 1e-9)).over(metadata))]
    clock = Channel(f"{name} time", times, Metadata(unit="s"), "time", group=name)  # not shown
    return [clock, Channel(name, values, metadata, group=name)]
