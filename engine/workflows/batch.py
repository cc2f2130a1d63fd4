"""Many recordings diagnosed on every core, and kept in the history."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from engine.core.bearings.bearing import Bearing
from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.core.notice import Notice, notice
from engine.core.recording import BenchProfile, Source
from engine.diagnosis.result import Diagnosis
from engine.records import history

if TYPE_CHECKING:  # Model imports Numba, which a diagnosis with no model does not need
    from engine.learning.model import Model


@dataclass(frozen=True)
class NotKept:
    """Emitted once per batch if the history cannot store the diagnoses. They are still delivered."""

    notice: Notice


def recorded_batch(
    sources: Sequence[Source],
    model: "Model | None",
    bench: BenchProfile | None,
    control: Control,
    specimens: Sequence[str] | None = None,
    band_hz: tuple[float, float] | None = None,
    job: str = "",
) -> Iterator[tuple[history.Record, Diagnosis]]:
    """Yield the diagnoses in order, each with its record in the history, holding few in memory.

    `specimens` has a serial number for each source, and `job` is a job's id.
    """
    done, warned = 0, False
    for diagnoses in diagnosed(sources, model, bench, control, band_hz):
        names = specimens[done : done + len(diagnoses)] if specimens else [""] * len(diagnoses)
        kept, trouble = recorded(diagnoses, names, job)
        if trouble and not warned:
            control.emit(NotKept(trouble))
            warned = True
        done += len(diagnoses)
        yield from kept


def diagnosed(
    sources: Sequence[Source],
    model: "Model | None",
    bench: BenchProfile | None,
    control: Control,
    band_hz: tuple[float, float] | None = None,
    bearing: Bearing | None = None,
) -> Iterator[list[Diagnosis]]:
    """Yield the diagnoses in order, a few at a time, and keep none in the history."""
    if model:
        compile_for(model, control)
    work, done = partial(_diagnose, model, bench, band_hz, bearing), 0
    if len(sources) == 1:
        coming: Iterator[list[Diagnosis]] = ([work(source, control)] for source in sources)
    else:
        from engine.workflows.many_files import each_file  # joblib takes longer to import than one file takes

        coming = each_file(work, sources, control.redirected(None))
    while done < len(sources):
        stage = tr(
            "Diagnosing {number:,} of {total:,}: {file}",
            number=done + 1,
            total=len(sources),
            file=sources[done].path.name,
        )
        control.progress(stage, done / len(sources))
        done += len(diagnoses := next(coming))
        yield diagnoses
    next(coming, None)  # exhausting the generator lets joblib finish


def recorded(
    diagnoses: Sequence[Diagnosis], specimens: Sequence[str], job: str = ""
) -> tuple[list[tuple[history.Record, Diagnosis]], Notice | None]:
    """Store the diagnoses in the history. Return each with its record, and a notice if storing failed.

    A recording that was signed off before comes back with its sign-offs.
    """
    try:
        ids = history.keep(diagnoses, specimens, job)
        kept = history.records(ids)
    except InputError as error:
        why = phrase("{file}: {cause}", file=error.path, cause=error.explanation)
        trouble = notice("not_kept", why=why if error.path else error.explanation)
        return [
            (
                history.Record(None, each.diagnosed_at, each.source.path, specimen, each.findings),
                replace(each, remarks=(*each.remarks, trouble)),
            )
            for specimen, each in zip(specimens, diagnoses, strict=True)
        ], trouble
    return [
        (replace(kept[id], path=each.source.path), history.with_sign_offs(each, kept[id].findings.sign_offs))
        for id, each in zip(ids, diagnoses, strict=True)
    ], None


def _diagnose(
    model: "Model | None",
    bench: BenchProfile | None,
    band_hz: tuple[float, float] | None,
    bearing: Bearing | None,
    source: Source,
    control: Control,
) -> Diagnosis:
    from engine.workflows.diagnose import diagnose  # late, so a parent of worker processes needs no SciPy

    return diagnose(source, model, bench, control, band_hz, bearing)


def compile_for(model: "Model", control: Control) -> None:
    """Compile VMD if the model uses it. This takes a few seconds once per installation; then it is cached."""
    if model.recipe and model.recipe.modes:
        control.progress(tr("Preparing the model. The first time, this takes a few seconds."), 0)
        compile_vmd()


def compile_vmd() -> None:
    from engine.dsp.vmd import vmd

    vmd(np.arange(8.0), 2, 1000.0, max_iterations=1)
