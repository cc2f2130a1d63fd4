"""Running the product on a rig's records, and counting its answers."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

from engine.core.control import Control
from engine.learning.settings import TrainSettings
from engine.records.manifest import read_manifest
from engine.workflows.train import train
from tests.lab_record import diagnose_batch


@dataclass(frozen=True)
class Result:
    protocol: str
    figure: str
    met: bool


def rig(data, name):
    return read_manifest(data / name / "all.csv")


def trained(entries, method="auto"):
    return train(entries, TrainSettings(method), Control())


@cache
def ten_class_model(data):
    return trained(read_manifest(data / "cwru" / "ten-classes.csv"))


def diagnosed(entries, model=None):
    pairs = list(
        zip(entries, diagnose_batch([each.source for each in entries], model, None, Control()), strict=True)
    )
    assert not [diagnosis.findings for _, diagnosis in pairs if diagnosis.findings.verdict == "error"]
    return pairs


def tally(pairs):
    """Counts of `right`, `wrong` and `open`. Calling a fault healthy is wrong."""
    counts = Counter()
    for entry, diagnosis in pairs:
        finding = diagnosis.findings
        said = {"healthy": "healthy", "fault": finding.location or "somewhere"}.get(finding.verdict)
        counts["open" if said is None else "right" if said == entry.location else "wrong"] += 1
    return counts


def located(name, pairs, least_right=0, most_wrong=0):
    pairs = list(pairs)
    counts = tally(pairs)
    figure = f"{counts['right']} right, {counts['wrong']} wrong, {counts['open']} left open, of {len(pairs)}"
    return Result(name, figure, counts["right"] >= least_right and counts["wrong"] <= most_wrong)


def window_share(pairs):
    right = sum(diagnosis.opinion.votes[entry.label] for entry, diagnosis in pairs)
    return right / sum(sum(diagnosis.opinion.votes.values()) for _, diagnosis in pairs)


def windows(name, share, least):
    return Result(name, f"{100 * share:.1f} % of windows", share >= least)
