"""imc FAMOS and imc STUDIO raw files."""

import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from imctermite import ImcTermite

from engine.core.control import Control
from engine.core.units import find_unit
from engine.reading import limits
from engine.reading.channels.channel import Channel, Metadata
from engine.reading.channels.timebase import rate_of_step


def read_imc(path: Path, control: Control) -> list[Channel]:
    if sys.platform != "win32":
        return _read(os.fsencode(path), control)
    # On Windows the library takes a path in the system's code page, which may lack some of its letters.
    with suppress(UnicodeEncodeError):
        return _read(str(path).encode("mbcs"), control)
    with tempfile.TemporaryDirectory(prefix="bearinglab-", ignore_cleanup_errors=True) as folder:
        return _read(str(shutil.copyfile(path, Path(folder, "copy.raw"))).encode("mbcs"), control)


def _read(path: bytes, control: Control) -> list[Channel]:
    file, channels = ImcTermite(path), []
    stored = [each for each in file.get_channels_metadata() if each.kind == "numeric"]
    limits.check_series(len(stored))
    limits.check_values(sum(each.sample_count * each.dimension for each in stored))
    for each in stored:
        control.check()
        has_own_times, axis = each.dimension > 1, find_unit(each.x_unit)
        data: Any = file.get_channel_data(each.uuid, include_x=has_own_times)
        limits.check_complete(each.sample_count, len(data["y"]))
        step = each.x_step_width * axis.factor if axis and axis.quantity == "time" else 0
        rate = rate_of_step(step, 1e-9) if step > 0 and not has_own_times else None
        metadata = Metadata(rate, unit=each.y_unit, axis_unit=each.x_unit)
        if has_own_times:
            channels.append(Channel(f"{each.name} x", data["x"], Metadata(unit=each.x_unit), group=each.uuid))
        channels.append(Channel(each.name, data["y"], metadata, group=each.uuid))
    return channels
