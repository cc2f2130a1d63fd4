"""LabVIEW measurement files."""

import os
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

import lvm_read
import numpy as np

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.notice import Notice, notice
from engine.reading import limits, spellings
from engine.reading.channels.channel import Channel, Metadata, Role
from engine.reading.channels.timebase import rate_of_step
from engine.reading.formats.decoding import encoding_of

_MOST_BYTES = 500_000_000  # the library holds every number as a Python object
_SIX_DECIMALS = 5e-7  # how far LabVIEW may round its step

_NAMES, _AXIS, _COMMENT = "Channel names", "X_Value", "Comment"  # not shown
_MUST_AGREE = {
    "Delta_X": phrase("The file's segments differ in sample rate."),
    "Y_Unit_Label": phrase("The file's segments differ in unit."),
}

Segment = dict[str, Any]


def read_lvm(path: Path, control: Control) -> list[Channel]:
    limits.check_size(path.stat().st_size, _MOST_BYTES, phrase("{count:,} bytes of LVM text"))
    with path.open(encoding=encoding_of(path), errors="replace") as lines:
        separator = lines.read(64).partition("LabVIEW Measurement")[2][:1]
        lines.seek(0)
        # lvm_read.read must not be used: it loads and writes a pickle beside the file.
        file = lvm_read.read_lines(lines, separator if separator in (",", ";") else "\t")
    segments = [file[number] for number in range(file["Segments"])]  # not shown
    segments = [segment for segment in segments if len(segment["data"])]
    if not segments:
        raise InputError(phrase("The file has a header but no samples."), phrase("Record it again."))
    names = segments[0][_NAMES]
    limits.check_channels(len(names))
    if any(segment[_NAMES] != names for segment in segments):
        raise InputError(
            phrase("The file's segments hold different channels."), phrase("Save each as a file of its own.")
        )
    declared = segments[0].get("Channels", 0)  # not shown
    if sum(name not in (_AXIS, _COMMENT) for name in names) < declared:
        raise InputError(
            phrase("The file's header does not span all its channels."),
            phrase("Export it again from LabVIEW."),
        )
    # Header rows start one column in, above the first signal.
    shift = 0 if file.get("X_Columns") == "No" else 1
    columns, is_cut = range(segments[0]["data"].shape[1]), _ends_within_a_row(path)
    found = [_channel(segments, column, column - shift, is_cut) for column in columns]
    return [channel for channel in found if channel]


def _ends_within_a_row(path: Path) -> bool:
    with path.open("rb") as stream:
        stream.seek(-1, os.SEEK_END)
        return stream.read() not in b"\r\n"


def _channel(segments: list[Segment], column: int, entry: int, is_cut: bool) -> Channel | None:
    name = segments[0][_NAMES][column]
    parts = [segment["data"][:, column] for segment in segments]
    if name == _COMMENT or not any(np.isfinite(part).any() for part in parts):
        return None
    spectral = "freq" in "".join(segments[0].get("X_Dimension", [])).lower()
    if name == _AXIS:
        role: Role = "frequency" if spectral else "time"
        return Channel(
            name, np.concatenate(parts), Metadata(unit=None if spectral else "s"), role, column + 1
        )
    # A channel with fewer samples than its neighbours is padded with empty cells.
    parts = [part[: np.flatnonzero(np.isfinite(part)).max(initial=-1) + 1] for part in parts]
    headers = [_header(segment, entry) for segment in segments]
    declared = sum(int(header.get("Samples", 0)) for header in headers)  # not shown
    held = sum(map(len, parts))
    if is_cut:
        limits.check_complete(declared, held)
    filled = [header for header, part in zip(headers, parts, strict=True) if len(part)]
    for key, cause in _MUST_AGREE.items():
        if len({header[key] for header in filled if key in header}) > 1:
            raise InputError(cause, phrase("Save each as a file of its own."))
    step = float(headers[0].get("Delta_X") or 1)
    rounding = min(_SIX_DECIMALS / step, 5e-4) if step == round(step, 6) else 5e-6
    rate = rate_of_step(step, rounding) if step > 0 and step != 1 else None
    metadata = Metadata(rate, unit=headers[0].get("Y_Unit_Label"), recorded_at=_start(headers[0]))
    remarks = [notice("fewer_than_declared", held=held, declared=declared)] if held < declared else []
    remarks += _pauses(headers, [len(part) for part in parts], step) if rate else []
    return Channel(
        name, np.concatenate(parts), metadata, "spectrum" if spectral else None, column + 1, remarks=remarks
    )


def _header(segment: Segment, entry: int) -> dict[str, Any]:
    """Return what the segment states about one channel, without empty cells (NaN in lvm_read)."""
    cells = {
        key: row[entry] for key, row in segment.items() if isinstance(row, list) and 0 <= entry < len(row)
    }
    return {key: cell for key, cell in cells.items() if cell != "" and cell == cell}


def _start(header: dict[str, Any]) -> datetime | None:
    return spellings.moment(f"{header.get('Date')} {header.get('Time')}")  # not shown


def _pauses(headers: list[dict[str, Any]], lengths: list[int], step: float) -> list[Notice]:
    """Return a notice of the longest pause between segments, as their clock times or X0 values show it."""
    pauses = []
    for (one, other), length in zip(pairwise(headers), lengths, strict=False):
        seconds, pause = length * step, 0.0
        if (began := _start(one)) and (then := _start(other)):
            pause = (then - began).total_seconds() - seconds - (0.01 if began.microsecond else 1)
        pause = max(pause, other.get("X0", 0) - one.get("X0", 0) - seconds - 2 * step)
        if pause > 0.03 * seconds:  # the step may be rounded by that much
            pauses.append(pause)
    return [notice("segments_apart", seconds=max(pauses))] if pauses else []
