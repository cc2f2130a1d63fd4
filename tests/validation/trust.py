"""The protocols of what a model predicts of itself, of speeds between the trained ones, and of labels."""

from dataclasses import replace

import numpy as np

from engine.core.control import Control
from engine.reading.datasets.check import check_dataset
from engine.workflows.evaluate import evaluate
from engine.workflows.review import review
from tests.validation.cases import cases_of, judged_all
from tests.validation.good_bearings import passed
from tests.validation.scoring import Result, rig, trained

RIGS = ("cwru", "hit", "mfpt", "uestc", "adi")
# The rig, the speed left out, and the least share cleared by a classifier and from good bearings alone.
MIDDLES = (
    ("hit", 900, 0.9, 0.9),
    ("uestc", 1000, 0.9, 0.9),
    ("uestc", 1200, 0.9, 0.9),
    ("adi", 1800, 0.7, 0.6),
)


def by_location(data, name):
    return [replace(each, label=each.location) for each in rig(data, name)]


def predicted_counts(data, scratch):
    """Every third recording of each location is diagnosed later. CWRU does without its one healthy record."""
    for name in RIGS:
        entries = [each for each in by_location(data, name) if (name, each.label) != ("cwru", "healthy")]
        places = [each.label for each in entries]
        is_later = [places[:at].count(place) % 3 == 1 for at, place in enumerate(places)]
        model = trained([each for each, later in zip(entries, is_later, strict=True) if not later])
        later = [each for each, later in zip(entries, is_later, strict=True) if later]
        said, found = model.card.held_out, evaluate(model, later, None, Control())
        agree = all(
            said.interval(each)[0] <= found.interval(each)[1]
            and found.interval(each)[0] <= said.interval(each)[1]
            for each in said.counts
        )
        low, high = said.interval("right")
        figure = (
            f"{[*said.counts.values()]} ({low:.0%} to {high:.0%} right), later {[*found.counts.values()]}"
        )
        yield Result(f"Predicted verdicts, {name}", figure, agree)


def between_speeds(data, scratch):
    """A rig with one good record at that speed has it judged whole and in quarters."""
    for name, rpm, *least in MIDDLES:
        entries = [each for each in by_location(data, name) if each.source.setup.rpm != rpm]
        cases = [case for case in cases_of(data, name) if case.recording.rpm == rpm]
        good = [case for case in cases if case.location == "healthy"]
        if len(good) == 1:
            good += [good[0].with_samples(part) for part in np.array_split(good[0].samples, 4)]
        models = trained(entries), trained([each for each in entries if each.label == "healthy"])
        for model, share, kind in zip(models, least, ("every class", "good bearings alone"), strict=True):
            title = f"{name} without {rpm} rpm, {kind}"
            yield passed(f"{title}: good", judged_all(good, model), share, faults=0)
            damaged = (case for case in cases if case.location != "healthy")
            yield passed(f"{title}: faults", judged_all(damaged, model), most=0)


def swapped_labels(data, scratch):
    """Each clear fault in turn takes each other label of its rig."""
    flagged = swaps = doubted = total = 0
    for name in RIGS:
        entries, surveys, screenings = by_location(data, name), {}, {}
        checked = check_dataset(entries, None, Control(), surveys)
        doubted, total = (
            doubted + len(review(checked, Control(), screenings).suspect_labels),
            total + len(entries),
        )
        for row in (row for row, case in enumerate(cases_of(data, name)) if case.clear and not case.hidden):
            for label in sorted({each.label for each in entries} - {entries[row].label}):
                swapped = [
                    *entries[:row],
                    replace(entries[row], label=label, location=label),
                    *entries[row + 1 :],
                ]
                flagged += (
                    row in review(replace(checked, entries=swapped), Control(), screenings).suspect_labels
                )
                swaps += 1
    yield Result("Swapped labels flagged", f"{flagged} of {swaps}", flagged >= 0.9 * swaps)
    yield Result("True labels flagged", f"{doubted} of {total}", doubted <= 0.02 * total)


PROTOCOLS = (predicted_counts, between_speeds, swapped_labels)
