"""National Instruments TDMS files, with their scaling applied."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from nptdms import TdmsChannel, TdmsFile
from nptdms.scaling import get_scaling

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.notice import notice
from engine.core.units import SIGNAL_UNITS, find_unit
from engine.reading import limits
from engine.reading.channels.channel import Channel, Metadata
from engine.reading.channels.metadata import metadata_of
from engine.reading.channels.timebase import rate_of_step
from engine.reading.formats.tdms_segments import segments_of

_CORRECTION = 1.01


def read_tdms(path: Path, control: Control) -> list[Channel]:
    with path.open("rb") as stream:
        segments = segments_of(stream)
    with path.open("rb") as stream, _opened(stream) as file:
        if file.file_status.incomplete_final_segment and not segments.left_open:
            raise limits.cut_short(phrase("its last segment is incomplete"))
        stored = [
            (channel, group.properties)
            for group in file.groups()
            for channel in group.channels()
            if len(channel) > 1 and (channel.dtype.kind in "iufcM" or channel.scaler_data_types)
        ]
        limits.check_series(len(stored))
        limits.check_values(sum(len(channel) for channel, _ in stored))
        repeats = Counter(channel.name for channel, _ in stored)
        channels = []
        for channel, of_group in stored:
            control.check()
            name = f"{channel.group_name}/{channel.name}" if repeats[channel.name] > 1 else channel.name
            inherited = metadata_of(of_group).over(metadata_of(file.properties)).for_all()
            if _lacks_its_scale(channel, of_group, file.properties):
                channels.append(_unscaled(name, channel, inherited))
            else:
                channels.append(_channel(name, channel, inherited))
            _doubt_changed_rate(channels[-1], segments.steps.get(channel.path, []))
            channels[-1].remarks += [notice("never_closed")] * segments.left_open
    return channels


def _doubt_changed_rate(channel: Channel, steps: list[float]) -> None:
    """Withdraw the sample rate if segments disagree on it. A small change is taken as a correction."""
    rates = [rate_of_step(step, 1e-9) for step in steps if step > 0 and step != 1]
    if rates and max(rates) > _CORRECTION * min(rates):
        channel.remarks.append(notice("rate_changes", low=min(rates), high=max(rates)))
        doubt = phrase("Parts of the file were written at {low:g} Hz and at {high:g} Hz.")
        channel.rate_doubt = doubt.given(low=min(rates), high=max(rates))
        channel.metadata = replace(channel.metadata, sample_rate_hz=None)


def _opened(stream: Any) -> TdmsFile:
    try:
        return TdmsFile.open(stream)
    except ValueError as error:  # npTDMS raises ValueError for both damage and unsupported types
        raise InputError(
            phrase("The TDMS file is damaged or cut off, or uses a data type such as extended precision."),
            phrase("Copy it again, or save its channels as single- or double-precision numbers."),
        ) from error


def _lacks_its_scale(stored: TdmsChannel, *inherited: dict[str, Any]) -> bool:
    """Tell whether npTDMS would give raw values. For an unknown scale it gives those, or uses the group's."""
    for properties in (stored.properties, *inherited):
        if properties.get("NI_Scaling_Status") == "scaled":
            return False
        if properties.get("NI_Number_Of_Scales") or any(key.endswith("]_Scale_Type") for key in properties):
            return get_scaling(properties, {}, {}) is None
    says_so = stored.properties.get("NI_Scaling_Status") == "unscaled"
    return bool(stored.scaler_data_types) or (says_so and stored.dtype.kind in "iu")


def _unscaled(name: str, stored: TdmsChannel, inherited: Metadata) -> Channel:
    """Return a placeholder for an unscaled channel, so that its neighbour is not silently chosen instead."""
    metadata = _stated(stored.properties).over(inherited)
    unit = find_unit(metadata.unit)
    return Channel(
        name,
        np.broadcast_to(0.0, len(stored)),
        Metadata(metadata.sample_rate_hz),
        "vibration" if unit is None or unit.name in SIGNAL_UNITS else "other",
        group=stored.group_name,
        lacks_its_scale=True,
    )


def _channel(name: str, stored: TdmsChannel, inherited: Metadata) -> Channel:
    values, properties = stored[:], stored.properties
    if values.dtype.kind == "M":
        seconds = (values - values[0]) / np.timedelta64(1, "s")
        return Channel(
            name, seconds, Metadata(unit="s", recorded_at=_local(values[0])), "time", group=stored.group_name
        )
    channel = Channel(name, values.real, _stated(properties).over(inherited), group=stored.group_name)
    if np.iscomplexobj(values) or "freq" in str(properties.get("wf_xname", "")).lower():
        channel.role = "spectrum"
    return channel


def _stated(properties: dict[str, Any]) -> Metadata:
    axis = find_unit(str(properties.get("wf_xunit_string", "")))
    step = float(properties.get("wf_increment", 1))
    # LabVIEW writes a step of 1 where it knows none.
    rate = rate_of_step(step * (axis.factor if axis else 1), 1e-9) if step > 0 and step != 1 else None
    start = _local(properties.get("wf_start_time"))
    return Metadata(rate, recorded_at=start, axis_unit=axis.name if axis else None).over(
        metadata_of(properties)
    )


def _local(stamp: object) -> datetime | None:
    """Convert a UTC stamp to local time, as other formats keep it. TDMS writes 1904 for 'no date'."""
    if not isinstance(stamp, np.datetime64) or not np.datetime64("1971") < stamp < np.datetime64("2200"):
        return None
    return stamp.astype("datetime64[us]").item().replace(tzinfo=UTC).astimezone().replace(tzinfo=None)
