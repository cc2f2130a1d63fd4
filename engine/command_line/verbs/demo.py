"""`bearinglab demo`."""

import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.command_line.console import Console
from engine.command_line.outputs import Output, model_output, report_output
from engine.command_line.verb import Verb
from engine.core.language.phrases import phrase, tr
from engine.learning.settings import TrainSettings


def _add_options(verb: ArgumentParser) -> None:
    verb.add_argument("--out", type=Path, default=Path("bearinglab-demo"), metavar="DIR")


def _run(arguments: Namespace, console: Console) -> int:
    from engine.presentation.json_output.diagnosis import diagnosis_json
    from engine.presentation.json_output.training import training_json
    from engine.presentation.reports.diagnosis import diagnosis_report
    from engine.presentation.reports.summaries import diagnosis_text, training_text
    from engine.records.model_file import save_model
    from engine.workflows.diagnose import diagnose
    from engine.workflows.simulate import write_simulated_rig
    from engine.workflows.train import train

    started = time.perf_counter()
    rig = write_simulated_rig(arguments.out, console.control.part(0, 0.05))
    model = train(rig.training, TrainSettings(), console.control.part(0.05, 1))
    seconds = time.perf_counter() - started
    model_path, report = _model_and_report(arguments.out)
    save_model(model, model_path)
    diagnoses = [diagnose(entry.source, model, None, console.control) for entry in rig.fresh]
    note = tr("These recordings are simulated. The results say nothing about real bearings.")
    specimens = [entry.specimen for entry in rig.fresh]
    console.export(report, lambda letterhead: diagnosis_report(diagnoses, letterhead, specimens, note))
    written = {"model": str(model_path), "report": str(report), "simulated": True}
    values = (
        training_json(model.card, seconds) | written | {"recordings": list(map(diagnosis_json, diagnoses))}
    )
    lines = [note, training_text(model.card, seconds), *map(diagnosis_text, diagnoses)]
    lines += [tr("Model: {path}", path=model_path), tr("Report: {path}", path=report)]
    return console.answer(values, "\n".join(lines))


def _model_and_report(folder: Path) -> tuple[Path, Path]:
    from engine.records.model_file import SUFFIX

    return folder / f"simulated{SUFFIX}", folder / "simulated-report.pdf"


def _outputs(arguments: Namespace) -> list[Output]:
    from engine.workflows.simulate import rig_files

    model, report = _model_and_report(arguments.out)
    rig = [
        Output(path, phrase("a file of the simulated rig"), test)
        for path, test in rig_files(arguments.out).items()
    ]
    return [*rig, model_output(model), report_output(report)]


VERB = Verb(
    "demo",
    phrase("tune, diagnose and write a PDF on a simulated rig; needs no display"),
    _add_options,
    _run,
    outputs=_outputs,
)
