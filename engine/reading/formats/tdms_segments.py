"""Reads each TDMS segment's own time step, since npTDMS keeps only the last value of each property."""

import re
import struct
from collections import defaultdict
from dataclasses import dataclass
from typing import IO

_LEAD_IN = 28  # bytes
_BIG_ENDIAN = 1 << 6
_STILL_OPEN = -1  # as a segment's length
_PATH_OR_STEP = re.compile(
    rb"(/'(?:[^']|'')*'/'(?:[^']|'')*')|wf_increment(?:\x0a\0\0\0|\0\0\0\x0a)(.{8})", re.S
)


@dataclass(frozen=True)
class Segments:
    steps: dict[str, list[float]]  # by a channel's path: each time step that samples were written under
    left_open: bool  # the last segment was never given its length


def segments_of(stream: IO[bytes]) -> Segments:
    steps: dict[str, list[float]] = defaultdict(list)
    waiting: dict[str, float] = {}
    length = 0
    while length >= 0 and len(lead := stream.read(_LEAD_IN)) == _LEAD_IN and lead.startswith(b"TDSm"):
        order = ">" if lead[4] & _BIG_ENDIAN else "<"
        length, described = struct.unpack(f"{order}qq", lead[12:])
        start, path = stream.tell(), ""
        for named, step in _PATH_OR_STEP.findall(stream.read(max(0, described))):
            path = named.decode(errors="replace") or path
            if step:
                waiting[path] = struct.unpack(f"{order}d", step)[0]
        if length != described:
            for path, step in waiting.items():
                steps[path].append(step)
            waiting.clear()
        stream.seek(start + max(0, length))
    return Segments(steps, length == _STILL_OPEN)
