"""From a device to files: listening, one recording, or one at every interval."""

import threading
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from engine.core.awake import awake
from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.core.notice import Notice, notice
from engine.core.recording import Setup, Wiring
from engine.inspection.acquisition.gaps import BrokenOff
from engine.inspection.acquisition.live import Meter
from engine.inspection.acquisition.naming import free_path
from engine.inspection.acquisition.plan import Plan, checked_plan
from engine.inspection.acquisition.stream import blocks_of
from engine.inspection.acquisition.wav_writer import WavWriter
from engine.records.atomic import write_error
from engine.records.catalogue import find_bearing
from engine.records.trend import Choices, load_choices, save_choices

LONGEST_INTERVAL_S = 86_400


def plan_for(wiring: Wiring, bench: Setup) -> Plan:
    """Return a checked plan. The bearing is looked up first, so that no file names an unknown one."""
    return checked_plan(wiring, bench, find_bearing(bench.bearing) if bench.bearing else None)


@dataclass(frozen=True)
class Take:
    """A file that was recorded. If samples were lost, it ends before the gap."""

    path: Path
    frames: int
    rate: int
    broke_off: Notice | None
    remarks: tuple[Notice, ...]

    @property
    def notices(self) -> tuple[Notice, ...]:
        return (self.broke_off, *self.remarks) if self.broke_off else self.remarks


def listen(plan: Plan, control: Control) -> None:
    """Emit `Live` readings until cancelled, and save nothing."""
    meter = Meter(plan, control)
    while True:
        try:
            with closing(blocks_of(plan, control)) as blocks:
                for block in blocks:
                    meter.take(block)
        except BrokenOff as broken:
            if broken.code == "device_lost":
                raise _no_samples(plan) from broken


def record(plan: Plan, seconds: float, path: Path, control: Control, stop: threading.Event) -> Take:
    """Record one file and emit `Live` readings. `stop` or a cancel ends it early, and the file is kept."""
    wanted, chunk, meter = plan.frames(seconds), plan.chunk(), Meter(plan, control)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = WavWriter(path, plan.rate, len(plan.wiring.kept), chunk)
    except OSError as error:
        raise write_error(path, error) from error
    broke_off = None
    with awake(), closing(file), closing(blocks_of(plan, control)) as blocks:
        try:
            for block in blocks:
                file.append(part := block[: wanted - file.frames])
                meter.take(part)
                control.progress(tr("Recording {name}", name=path.name), file.frames / wanted)
                if file.frames == wanted or stop.is_set():
                    break
        except BrokenOff as broken:
            if not file.frames:
                raise _no_samples(plan) from broken
            broke_off = notice(broken.code, seconds=file.frames / plan.rate)
        except OSError as error:
            if not file.frames:
                raise write_error(path, error) from error
            broke_off = notice("disk_refused", why=error.strerror, seconds=file.frames / plan.rate)
    remarks = chunk.remarks()
    if meter.clipped:
        remarks.append(notice("input_clipped", inputs=[str(number) for number in meter.clipped]))
    if plan.shown_scale[1] != "g":
        remarks.append(notice("no_calibration"))
    return Take(path, file.frames, plan.rate, broke_off, tuple(remarks))


def record_at_interval(
    plan: Plan, seconds: float, every_s: float, folder: Path, control: Control, stop: threading.Event
) -> Iterator[Take]:
    """Record a file at each interval until `stop`, named by its time. Lost samples end only that file."""
    if not seconds < every_s <= LONGEST_INTERVAL_S:
        raise InputError(
            phrase(
                "Recordings of {seconds:g} s cannot begin every {every_s:g} s.",
                seconds=seconds,
                every_s=every_s,
            ),
            phrase("Choose an interval that is longer than a recording, and no more than a day."),
        )
    if not load_choices(folder.resolve()):  # the files state all that the trend would ask for
        save_choices(folder.resolve(), Choices(Setup()))
    began = time.monotonic()
    with awake():  # between the recordings too
        while not stop.is_set():
            path = free_path(folder, f"{datetime.now():%Y-%m-%d_%H-%M-%S}")
            yield (take := record(plan, seconds, path, control, stop))
            if take.broke_off and take.broke_off.code != "samples_lost":
                return
            due = time.monotonic() + (began - time.monotonic()) % every_s
            while (left := due - time.monotonic()) > 0 and not stop.is_set():
                control.progress(tr("Next recording in {seconds:.0f} s", seconds=left), 1 - left / every_s)
                control.sleep(min(left, 0.2))


def _no_samples(plan: Plan) -> InputError:
    return InputError(
        phrase("“{device}” delivers no samples, or loses them at once.", device=plan.device.name),
        phrase("Check its cable, close other programs, and look for devices again."),
    )
