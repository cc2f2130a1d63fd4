"""The Record tab's background work."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import tr
from engine.core.recording import BenchProfile, Entry, Source
from engine.diagnosis.result import Diagnosis
from engine.inspection.acquisition.naming import free_path, safe_name
from engine.inspection.acquisition.plan import Plan
from engine.inspection.grading.lot import NoiseMeasured
from engine.presentation.wording.notices import say
from engine.reading.datasets.discovery import PassedOver
from gui.importing.jobs import entries_at

if TYPE_CHECKING:
    from engine.learning.model import Model


@dataclass(frozen=True)
class RecordRequest:
    """The settings for one press of the Record button."""

    bench: BenchProfile
    folder: Path
    serial: str
    seconds: float
    every_s: float | None
    stop: threading.Event

    @property
    def run_folder(self) -> Path:
        return self.folder / safe_name(self.serial)


def listen(bench: BenchProfile, control: Control) -> None:
    from engine.workflows.record import listen

    listen(_plan(bench), control)


def record_and_diagnose(
    order: RecordRequest, model: Model | None, control: Control
) -> tuple[Diagnosis, NoiseMeasured]:
    """Record one bearing, and return its diagnosis and noise. The Take is emitted as soon as it is saved."""
    from engine.workflows.record import record
    from engine.workflows.take import examine

    path = free_path(order.folder, safe_name(order.serial))
    control.emit(record(_plan(order.bench), order.seconds, path, control, order.stop))
    return examine(path, order.serial, model, order.bench, control)


def record_run(order: RecordRequest, control: Control) -> None:
    """Record an endurance run at the requested interval, and emit each Take."""
    from engine.workflows.record import record_at_interval

    assert order.every_s
    plan = _plan(order.bench)
    for take in record_at_interval(plan, order.seconds, order.every_s, order.run_folder, control, order.stop):
        control.emit(take)


def measure_lot(
    items: Sequence[Path | Entry], bench: BenchProfile | None, control: Control
) -> tuple[dict[Source, tuple[Entry, NoiseMeasured]], str]:
    """Return each recording's entry and noise by source, and a sentence about any skipped files."""
    from engine.workflows.grade import measure_all

    entries, passed_over = list[Entry](), PassedOver()
    for item in items:
        entries += [item] if isinstance(item, Entry) else entries_at(item, control, passed_over)
    if not entries:
        raise InputError(tr("No recordings were found."), say(*passed_over.notices()) or tr("Choose others."))
    pairs = zip(entries, measure_all(entries, bench, control), strict=True)
    return {entry.source: (entry, measured) for entry, measured in pairs}, say(*passed_over.notices())


def _plan(bench: BenchProfile) -> Plan:
    from engine.workflows.record import plan_for

    assert bench.wiring
    return plan_for(bench.wiring, bench.setup)
