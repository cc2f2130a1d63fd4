"""What a simulated model says of itself, its label checks, and speeds between the trained ones."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.stats import binomtest

from engine.core.control import Control
from engine.core.recording import Entry, Setup, Source
from engine.learning.card import FaultClass, TrainingFile
from engine.learning.confidence.familiarity import SpeedDrift
from engine.learning.coverage import record_next
from engine.learning.settings import TrainSettings
from engine.learning.validation.fitness import fitness_of
from engine.learning.validation.verdicts import Evaluation, LabelledVerdict
from engine.reading.load import load
from engine.simulation.signal import Specimen, simulate
from engine.workflows import held_out
from engine.workflows.evaluate import evaluate, succeeding
from engine.workflows.prepare import reviewed
from engine.workflows.train import train
from tests.in_memory import analysed, codes, judged, recorded

QUICK = TrainSettings("fixed-vmd-kelm", windows=20)


def verdicts(*groups):
    """Each group is a count, a truth and the answer."""
    rows = [(truth, said) for count, truth, said in groups for _ in range(count)]
    return Evaluation(
        tuple(
            LabelledVerdict(
                at,
                "",
                "",
                "",
                truth,
                truth,
                *(("fault", None, said) if said in ("inner", "outer") else (said, None, None)),
                None,
            )
            for at, (truth, said) in enumerate(rows)
        )
    )


def test_each_outcome_is_counted_among_the_recordings_that_could_have_it():
    found = verdicts(
        (7, "healthy", "healthy"),
        (1, "healthy", "outer"),
        (2, "outer", "healthy"),
        (3, "outer", "inner"),
        (4, "outer", "unfamiliar"),
    )
    assert [*found.counts.values()] == [7, 2, 1, 3, 4]
    for tally, total in {"right": 17, "missed": 9, "false_alarms": 8}.items():
        expected = binomtest(found.counts[tally], total).proportion_ci(method="wilson")
        assert found.interval(tally) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("more", "grade"),
    [
        ((100, "outer", "outer"), "fit"),
        ((1, "outer", "outer"), "unproven"),
        ((1, "outer", "healthy"), "unfit"),
        ((1, "outer", "inner"), "unfit"),
        ((5, "healthy", "unfamiliar"), "limited"),
        ((5, "outer", "unfamiliar"), "limited"),
    ],
)
def test_fitness_follows_the_counts(more, grade):
    assert fitness_of(verdicts((6, "healthy", "healthy"), more)).grade == grade


def test_no_held_out_verdict_comes_from_a_model_that_saw_the_specimen(rig, monkeypatch):
    seen, diagnosis_of = {}, held_out.diagnosis_of

    def watched(analysis, source, model, *rest):
        seen[source] = {file.specimen for file in model.card.files}
        return diagnosis_of(analysis, source, model, *rest)

    monkeypatch.setattr(held_out, "diagnosis_of", watched)
    card = train(rig.training, QUICK, Control()).card
    assert len(seen) == len(card.files) == sum(card.held_out.counts.values())
    assert all(entry.specimen not in seen[entry.source] for entry in rig.training)


def test_a_parent_is_never_judged_on_its_own_training_data(rig, model):
    entries = [*rig.training, *rig.fresh]
    child, succession = succeeding(train(entries, QUICK, Control()), model, entries, None, Control())
    assert (child.card.version, child.card.parent, succession.left_out) == (2, model.card.identity, 0)
    earlier = [*model.card.held_out.recordings, *evaluate(model, rig.fresh, None, Control()).recordings]
    assert [each.verdict for each in succession.before.recordings] == [each.verdict for each in earlier]
    untested = replace(model, card=replace(model.card, held_out=None))
    assert succeeding(child, untested, entries, None, Control())[1].left_out == len(rig.training)


@pytest.mark.parametrize(
    ("bearing", "truth", "label", "code"),
    [
        ("6205", "outer", "healthy", "label_against_lines"),
        (None, "healthy", "outer", "label_against_neighbours"),
    ],
)
def test_a_wrong_label_is_flagged(rig, bearing, truth, label, code):
    entries = [
        replace(e, source=replace(e.source, setup=replace(e.source.setup, bearing=bearing)))
        for e in rig.training
    ]
    assert not reviewed(entries, None, Control()).suspect_labels
    at = max(at for at, entry in enumerate(entries) if entry.location == truth)
    entries[at] = replace(entries[at], label=label, location=label)
    flagged = reviewed(entries, None, Control()).suspect_labels
    assert {row: each.notice.code for row, each in flagged.items()} == {at: code}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([("good", "", 900), ("worn", "", 900)], ["name_specimens"]),
        (
            [("good", "a", 900), ("worn", "b", 900), ("worn", "c", 1200)],
            ["record_second_good", "record_class_at"],
        ),
        (
            [("good", "a", 600), ("good", "b", 3000), ("worn", "c", 600)],
            ["record_good_between", "record_second_specimen", "record_class_at"],
        ),
        ([("good", "a", 900), ("good", "b", 910), ("worn", "c", 890), ("worn", "d", 900)], []),
    ],
)
def test_the_advice_names_what_the_data_lacks(files, expected):
    classes = FaultClass("good", "healthy"), FaultClass("worn", "outer")
    assert codes(record_next([TrainingFile("", "", "", *each) for each in files], classes)) == expected


def test_a_class_may_lie_further_out_only_between_its_speeds():
    allowances = [SpeedDrift((600, 3000), 3).allowance(rpm) for rpm in (300, 600, 1800, 3000, 4000)]
    assert allowances == pytest.approx([1, 1, np.sqrt(3), 1, 1])


def test_good_bearings_alone_clear_a_speed_between_theirs_but_not_beyond(tmp_path):
    def sound(rpm, seed, condition="healthy"):
        samples = simulate(Specimen(condition, 1.5), rpm, seconds=2, seed=seed)
        return samples * (rpm / 1800) ** 2

    entries = []
    for seed, rpm in enumerate((1200, 1200, 2400, 2400)):
        np.save(path := tmp_path / f"{seed}.npy", sound(rpm, seed))
        entries.append(Entry(Source(path, Setup(None, 12_000, rpm, "6205", "g")), "good"))
    model = train(entries, TrainSettings(), Control())

    def verdict(rpm, condition="healthy"):
        return judged(analysed(recorded(sound(rpm, 9, condition), rpm), None), model).findings.verdict

    assert (verdict(1700), verdict(3000)) == ("healthy", "unfamiliar") and verdict(1700, "outer") != "healthy"


def test_a_brief_change_of_the_spectrum_clears_nothing_though_the_level_stays(rig):
    model = train(rig.training, TrainSettings("fixed-svm", windows=20), Control())
    samples = load(rig.training[0].source).signals[0].samples.copy()
    assert judged(analysed(recorded(samples, 1500)), model).findings.verdict == "healthy"
    part = slice(len(samples) // 2, len(samples) * 6 // 10)
    coloured = lfilter([1, 0.7], 1, samples[part])
    samples[part] = coloured * samples.std() / coloured.std()
    assert "stretch_not_healthy" in codes(judged(analysed(recorded(samples, 1500)), model).findings.reasons)


def test_a_poor_score_from_the_level_says_why(tmp_path):
    entries = []
    for seed, (label, gain, rpm) in enumerate(
        (x, g, n) for x, g in (("a", 1), ("b", 1.3)) for n in (900, 1800)
    ):
        np.save(
            path := tmp_path / f"{seed}.npy",
            simulate(Specimen("healthy"), rpm, seconds=2, seed=seed) * gain * rpm / 9000,
        )
        entries.append(Entry(Source(path, Setup(None, 12_000, rpm)), label))
    card = train(entries, TrainSettings("igwo-svm", population=4, iterations=2), Control()).card
    assert {"level_follows_speed", "search_flattered"} <= set(codes(fitness_of(card.held_out, card).reasons))
