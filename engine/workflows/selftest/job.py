"""The technician's whole job on the simulated rig: train, save, reload, diagnose, sign off, report."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.choice import ENGLISH, speaking
from engine.core.language.phrases import Phrase, phrase, together
from engine.core.notice import notice
from engine.core.parallel import parallel_map
from engine.core.recording import Entry, Source
from engine.diagnosis.result import Diagnosis, SignOff
from engine.diagnosis.sign_off import standing
from engine.learning.settings import TrainSettings
from engine.presentation.reports.content import Exporter, Letterhead
from engine.presentation.reports.diagnosis import diagnosis_report
from engine.presentation.wording.findings import VERDICT_NAMES, reason_text
from engine.records.encoding import from_json, to_json
from engine.workflows.selftest.probe import CHINESE, Probe, ProbeResult, near

if TYPE_CHECKING:
    from engine.learning.model import Model

Made = TypeVar("Made")

_LEAST_ACCURACY = 0.8  # the searches are kept far too short to reach their best
_SIGNATURES = {
    "pdf": b"%PDF-",
    "html": b"<!DOCTYPE html>",
    "xlsx": b"PK\x03\x04",
    "csv": b"\xef\xbb\xbffile,",
}


class WholeJob:
    def __init__(self, folder: Path, export: Exporter) -> None:
        self._folder, self._export = folder, export
        self._training: Sequence[Entry] = ()
        self._fresh: Sequence[Entry] = ()
        self._run_ups: Sequence[Entry] = ()
        self._models: list[Model] = []
        self._diagnoses: list[Diagnosis] = []  # of the fresh recordings, by the reloaded model

    def steps(self) -> list[Probe]:
        training = phrase("Train {method} on {classes} classes")
        return [
            Probe(phrase("Envelope analysis"), self._envelope, 3),
            Probe(phrase("Correct a wrong speed"), self._wrong_speed),
            Probe(phrase("Track orders through a run-up"), self._track_orders, 2),
            Probe(phrase("Train on good bearings alone"), self._good_bearings, 2),
            # Time features alone cannot tell one fault from another on a new bearing.
            Probe(training.given(method="igwo-svm", classes=2), partial(self._train, "igwo-svm", 2), 3),
            Probe(training.given(method="auto", classes=4), partial(self._train, "auto", 4), 10),
            Probe(phrase("Save and reload the model"), self._reload),
            Probe(phrase("Diagnose new bearings"), self._diagnose),
            Probe(phrase("The fault lines that it learned"), self._vote_by_lines),
            Probe(phrase("Sign off a verdict"), self._sign_off),
            *(
                Probe(phrase("Write {format}", format=kind.upper()), partial(self._report, kind), 0.5)
                for kind in _SIGNATURES
            ),
            Probe(phrase("Write a report in Chinese"), self._chinese_report),
        ]

    def _envelope(self, control: Control) -> ProbeResult:
        from engine.workflows.simulate import write_simulated_rig

        rig = write_simulated_rig(self._folder / "rig", control.part(0, 0.5))
        self._training, self._fresh, self._run_ups = rig.training, rig.fresh, rig.run_ups
        return _judged(self._fresh, _diagnosed(self._fresh, None, control))

    def _wrong_speed(self, control: Control) -> ProbeResult:
        entry = _needed(self._fresh)[1]
        setup = entry.source.setup
        assert setup.rpm
        misstated = replace(entry, source=replace(entry.source, setup=replace(setup, rpm=1.1 * setup.rpm)))
        [diagnosis] = _diagnosed([misstated], None, control)
        assert diagnosis.measurement
        right, detail = near(diagnosis.measurement.rpm or 0, setup.rpm, "rpm")
        return right and _is_right(diagnosis, entry), detail

    def _track_orders(self, control: Control) -> ProbeResult:
        return _judged(self._run_ups, _diagnosed(self._run_ups, None, control))

    def _good_bearings(self, control: Control) -> ProbeResult:
        from engine.workflows.train import train

        last_of_each_class = list({entry.label: entry for entry in _needed(self._training)}.values())
        unseen = {entry.specimen for entry in last_of_each_class}
        good = [each for each in self._training if each.location == "healthy" and each.specimen not in unseen]
        model = self._reloaded(train(good, TrainSettings(), control))
        return _judged(last_of_each_class, _diagnosed(last_of_each_class, model, control))

    def _train(self, method: str, classes: int, control: Control) -> ProbeResult:
        from engine.workflows.train import train

        self._models = []  # so that no later step takes an earlier one's model
        settings = TrainSettings(method, windows=60, population=6, iterations=3)
        labels = list(dict.fromkeys(entry.label for entry in _needed(self._training)))[:classes]
        self._models = [train([each for each in self._training if each.label in labels], settings, control)]
        accuracy = self._models[0].card.scores[0].accuracy
        detail = phrase("{accuracy:percent 1} right on unseen bearings (limit {limit:percent})")
        return accuracy >= _LEAST_ACCURACY, detail.given(accuracy=accuracy, limit=_LEAST_ACCURACY)

    def _reload(self, control: Control) -> ProbeResult:
        [model] = _needed(self._models)
        before = _diagnosed(self._fresh, model, control)
        self._diagnoses = _diagnosed(self._fresh, self._reloaded(model), control)
        same = sum(_answer(one) == _answer(other) for one, other in zip(before, self._diagnoses, strict=True))
        return same == len(before), phrase("{same} of {total} answers the same", same=same, total=len(before))

    def _reloaded(self, model: Model) -> Model:
        from engine.records.model_file import SUFFIX, load_model, save_model

        save_model(model, path := self._folder / f"model{SUFFIX}")
        return load_model(path)

    def _diagnose(self, control: Control) -> ProbeResult:
        return _judged(self._fresh, _needed(self._diagnoses))

    def _vote_by_lines(self, control: Control) -> ProbeResult:
        """Check that faults at a resonance unseen in training are located, which only fault lines can do."""
        from engine.simulation.signal import Specimen, simulate

        model, others = self._reloaded(_needed(self._models)[0]), []
        for entry in self._fresh[1:]:
            rpm = entry.source.setup.rpm
            assert entry.location and rpm
            path = self._folder / f"{entry.location}.npy"
            np.save(path, simulate(Specimen(entry.location, 2, resonance=0.4), rpm, seconds=3))
            others.append(replace(entry, source=replace(entry.source, path=path)))
        right = sum(
            notice("voted_by_lines") in each.remarks and (each.opinion and each.opinion.label) == entry.label
            for entry, each in zip(others, _diagnosed(others, model, control), strict=True)
        )
        return right == len(others), _tally(right, len(others))

    def _sign_off(self, control: Control) -> ProbeResult:
        """Overrule a healthy verdict, and check that both are stored and the report names the analyst."""
        healthy = _needed(self._diagnoses)[0]
        signed = SignOff("Zoë", datetime.now().astimezone(), "fault", ("cage",), "simulated")  # not shown
        stored = to_json(replace(healthy, findings=replace(healthy.findings, sign_offs=(signed,))))
        recalled = from_json(stored, Diagnosis)
        page = self._written([recalled], "html", ENGLISH, control).decode()
        own, stands = recalled.findings.verdict, standing(recalled.findings).verdict
        right = (own, stands) == ("healthy", "fault") and signed.analyst in page
        return right, together(VERDICT_NAMES[own], "→", VERDICT_NAMES[stands])

    def _report(self, kind: str, control: Control) -> ProbeResult:
        written = self._written(_needed(self._diagnoses)[:2], kind, ENGLISH, control)
        has_text = kind != "pdf" or b"/FontFile" in written
        return written.lstrip().startswith(_SIGNATURES[kind]) and has_text, _size(written)

    def _chinese_report(self, control: Control) -> ProbeResult:
        diagnoses = _needed(self._diagnoses)[:2]
        with speaking(CHINESE):
            verdict = str(VERDICT_NAMES["healthy"])
        page = self._written(diagnoses, "html", CHINESE, control)
        translated = not verdict.isascii() and verdict in page.decode()
        try:
            return translated, together("PDF:", _size(self._written(diagnoses, "pdf", CHINESE, control)))
        except InputError as error:  # a computer with no Chinese font is still installed right
            return translated, together("HTML:", _size(page), "·", error.cause)

    def _written(self, diagnoses: Sequence[Diagnosis], kind: str, language: str, control: Control) -> bytes:
        path = self._folder / f"report.{kind}"
        source = Source(Path(path.anchor, "simulated.mat"))  # the folder's name would need a Chinese font
        with speaking(language):
            report = diagnosis_report([replace(each, source=source) for each in diagnoses], Letterhead())
            self._export(report, path, control.redirected(None))
        return path.read_bytes()


def _diagnosed(entries: Sequence[Entry], model: Model | None, control: Control) -> list[Diagnosis]:
    from engine.workflows.diagnose import diagnose

    quiet = control.redirected(None)
    return parallel_map(lambda entry: diagnose(entry.source, model, None, quiet), _needed(entries), control)


def _judged(truths: Sequence[Entry], diagnoses: Sequence[Diagnosis]) -> ProbeResult:
    wrong = [
        f"({entry.source.path.name}: {reason_text(each.findings)})"
        for entry, each in zip(truths, diagnoses, strict=True)
        if not _is_right(each, entry)
    ]
    return not wrong, together(_tally(len(truths) - len(wrong), len(truths)), *wrong[:1])


def _tally(right: int, total: int) -> Phrase:
    return phrase("{right} of {total} recordings right", right=right, total=total)


def _is_right(diagnosis: Diagnosis, truth: Entry) -> bool:
    findings = diagnosis.findings
    if truth.location != "healthy":
        return (findings.verdict, findings.location) == ("fault", truth.location)
    # The lack of fault lines alone does not clear a bearing.
    return findings.verdict in (("healthy",) if diagnosis.model else ("healthy", "inconclusive"))


def _answer(diagnosis: Diagnosis) -> object:
    return diagnosis.findings, diagnosis.opinion and diagnosis.opinion.votes


def _size(written: bytes) -> Phrase:
    return phrase("{size:,} bytes", size=len(written))


def _needed(results: Sequence[Made]) -> Sequence[Made]:
    if not results:
        raise InputError(phrase("It could not run."), phrase("Mend the earlier failure first."))
    return results
