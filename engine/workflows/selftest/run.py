"""Checks this installation on this computer, with simulated data, and gives a record to file."""

import platform
import sys
import tempfile
import time
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from engine import VERSION
from engine.core.control import Control
from engine.core.errors import Cancelled, InputError
from engine.core.language.phrases import Text, phrase, phrase_as
from engine.core.parallel import thread_count
from engine.presentation.reports.content import (
    Exporter,
)
from engine.presentation.reports.selftest import Check, SelfTest
from engine.workflows.selftest.bench import bench_probes
from engine.workflows.selftest.first_release import first_release_probe
from engine.workflows.selftest.formats import format_probes
from engine.workflows.selftest.job import WholeJob
from engine.workflows.selftest.kernels import kernel_probes
from engine.workflows.selftest.probe import Probe
from engine.workflows.selftest.record import record_probes


def selftest(export: Exporter, control: Control, qt_probes: Sequence[Probe] = ()) -> SelfTest:
    """Run all checks, changing none of the user's data. `export` and `qt_probes` supply the Qt parts."""
    with tempfile.TemporaryDirectory(prefix="bearinglab-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "Prüfstand 轴承")  # labs have such names
        folder.mkdir()
        steps = [*engine_probes(folder, export), *qt_probes]
        total, done, checks = sum(step.weight for step in steps), 0.0, []
        for step in steps:
            control.progress(step.name, done / total)
            part = control.part(done / total, (done + step.weight) / total, f"{step.name}: ")
            checks.append(_run(step, part))
            done += step.weight
    return SelfTest(datetime.now().astimezone(), _system(), tuple(checks))


def engine_probes(folder: Path, export: Exporter) -> list[Probe]:
    return [
        *kernel_probes(),
        *format_probes(folder),
        *WholeJob(folder, export).steps(),
        *bench_probes(folder),
        *record_probes(folder),
        first_release_probe(folder),
    ]


def _run(step: Probe, control: Control) -> Check:
    started = time.perf_counter()
    try:
        passed, detail = step.run(control)
    except Cancelled:
        raise
    except InputError as error:
        passed, detail = False, error.explanation
    except Exception as error:  # whatever is broken, the other checks still run
        passed, detail = False, f"{type(error).__name__}: {error}"
    return Check(step.name, bool(passed), detail, round(time.perf_counter() - started, 2))


def _system() -> dict[Text, Text]:
    libraries = [name for name in ("numpy", "scipy", "sklearn", "numba", "PySide6") if name in sys.modules]
    frozen, program = getattr(sys, "frozen", False), f"BearingLab {VERSION}"
    processor = phrase("{processor}, {threads} threads used")
    return {
        phrase("Program"): phrase("{program}, stand-alone", program=program) if frozen else program,
        phrase("Computer"): platform.node(),
        phrase("System"): platform.platform(),
        phrase("Processor"): processor.given(processor=platform.machine(), threads=thread_count()),
        "Python": platform.python_version(),  # not shown
        phrase_as("of the program's files", "Location"): (
            sys.executable if frozen else str(Path(__file__).parents[3])
        ),
        phrase("Libraries"): ", ".join(f"{name} {sys.modules[name].__version__}" for name in libraries),
    }
