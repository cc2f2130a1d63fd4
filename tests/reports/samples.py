"""Simulated diagnoses and a model card to report on."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
from pypdf import PdfReader

from engine.core.curve import Curve
from engine.core.notice import notice
from engine.core.recording import BenchProfile, Setup, Source
from engine.diagnosis.result import Diagnosis, Findings, Opinion
from engine.learning.card import FaultClass, ModelCard, Score, SearchRecord, TrainingFile
from engine.learning.settings import TrainSettings
from engine.simulation.signal import Specimen, simulate
from tests.in_memory import analysed, judged, recorded

LABELS = ("healthy", "inner", "outer")
WHEN = datetime(2026, 3, 4, 9, 30, tzinfo=UTC)
HELD_OUT = notice("held_out_specimens", names=["A3", "B3", "C3"])
CARD = ModelCard(
    identity="3fa4c1d29b7e",
    program="0.1.0",
    settings=TrainSettings(),
    parameters={"K": 6, "alpha": 1873.4, "C": 212.5, "gamma": 4.31},
    classes=tuple(FaultClass(label, label) for label in LABELS),
    sample_rate_hz=12_000,
    window=2048,
    unit=None,
    noise_added=True,
    scores=(Score("specimens", LABELS, ((40, 0, 0), (1, 37, 2), (0, 0, 40)), HELD_OUT),),
    searches=(SearchRecord("VMD", "Envelope entropy", (0.98, 0.97, 0.97, 0.955, 0.951), 60),),
    files=tuple(TrainingFile(f"{label}.csv", "ab" * 32, "1", label, f"S-{label}", 1800) for label in LABELS),
)


@cache
def diagnosed(condition="inner"):
    source = Source(Path(f"simulated-{condition}.csv"))
    samples = simulate(Specimen(condition, 1.5), seconds=2)
    plain = judged(analysed(replace(recorded(samples), sha256="c0ffee12" * 8)))
    finding = replace(plain.findings, label=condition, confidence=0.97)
    if condition == "healthy":
        finding = Findings("healthy", plain.evidence.notices, (notice("keep_recording"),), (), condition, 0.9)
    votes = np.array([LABELS.index(condition)] * 10 + [2])
    counts = {label: int(np.sum(votes == at)) for at, label in enumerate(LABELS)}
    opinion = Opinion(counts, Curve(np.linspace(0.1, 1.9, 11), votes), condition, 0.9, True)
    bench = BenchProfile("Bench 2", Setup(sensitivity_mv_per_g=100), "PCB 352C33")
    return Diagnosis(source, WHEN, finding, plain.measurement, plain.evidence, opinion, CARD, bench)


def unread(name="empty.csv"):
    cause = notice("unreadable", file=name, cause="The file is empty.")
    findings = Findings("error", (cause,), (notice("verbatim", text="Record it again."),))
    return Diagnosis(Source(Path(name)), WHEN, findings)


def named(diagnosis, name):
    return replace(diagnosis, source=Source(Path(name)))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.links = set(), "", []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        if self.lasttag != "style":
            self.text += f"{data}\n"


def pdf_pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path, strict=True).pages]
