"""The diagnosis and the noise of a bearing that has just been recorded, from one analysis."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.core.control import Control
from engine.core.errors import within_memory
from engine.core.language.phrases import tr
from engine.core.recording import BenchProfile, Source
from engine.diagnosis.analyse import analyse
from engine.diagnosis.result import Diagnosis
from engine.inspection.grading.lot import NoiseMeasured
from engine.reading.load import load
from engine.workflows.batch import compile_for, recorded
from engine.workflows.diagnose import diagnosis_of, options_for
from engine.workflows.grade import noise_of

if TYPE_CHECKING:  # Model imports Numba, which a diagnosis with no model does not need
    from engine.learning.model import Model


def examine(
    path: Path, serial: str, model: "Model | None", bench: BenchProfile, control: Control
) -> tuple[Diagnosis, NoiseMeasured]:
    """Return the diagnosis, which is also kept in the history, and the noise."""
    if model:
        compile_for(model, control)
    control.progress(tr("Diagnosing {number:,} of {total:,}: {file}", number=1, total=1, file=path.name), 0)
    recording = load(source := Source(path), bench, control)
    with within_memory(path):
        analysis = analyse(recording, options_for(recording.setup, model), control)
        found = diagnosis_of(analysis, source, model, bench, control)
        noise = noise_of(analysis, recording, control)
    ((_, diagnosis),), _ = recorded([found], [serial])
    return diagnosis, replace(noise, specimen=serial, fault=diagnosis.findings.location or noise.fault)
