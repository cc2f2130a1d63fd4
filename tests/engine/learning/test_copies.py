"""A signal that is in the dataset twice, in whole or in part, is never on both sides of a split."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import resample_poly

from engine.core.control import Control
from engine.core.recording import BenchProfile, Setup
from engine.learning.settings import TrainSettings
from engine.learning.validation.splits import STRICTEST_FIRST, folds_by, strictest_split, tuning_folds
from engine.presentation.wording.notices import say
from engine.reading.datasets.check import check_dataset
from engine.workflows.train import train
from tests.training import prepare


@pytest.fixture
def derived(record):
    """`derived(entry, change)` is another file, made from the samples of `entry`."""

    def write(entry, change, **stated):
        samples = change(np.load(entry.source.path))
        return record(entry.label, change=lambda _: samples, **stated)

    return write


@pytest.mark.parametrize(
    ("change", "rate"),
    [
        (lambda x: x.round(2), 12_000),
        (lambda x: (5 - 9.81 * x).round(1), 12_000),
        (lambda x: x.round(3), 12_500),  # only the stated rate differs
        (lambda x: resample_poly(x, 64, 15).round(3), 51_200),
        (lambda x: resample_poly(x[1:], 1, 2), 6000),
    ],
)
def test_a_copy_is_left_out_whatever_the_export_did_to_it(record, derived, change, rate):
    entries = [record("healthy"), record("inner")]
    dataset = prepare([*entries, derived(entries[1], change, rate=rate)], TrainSettings(), Control())
    assert len(dataset.files) == 2 and "2.npy holds the same signal as 1.npy" in say(*dataset.remarks)


@pytest.mark.parametrize("seed", range(3))
def test_files_that_overlap_stay_on_one_side_at_every_level(record, derived, seed):
    entries = []
    for number in range(8):
        whole = record(("healthy", "inner")[number % 2])
        entries.append(derived(whole, lambda x: x[:15_000], specimen=f"a{number}"))
        entries.append(derived(whole, lambda x: 3 * x[9137:].round(3), specimen=f"b{number}"))
    windows = prepare(entries, TrainSettings(window=512), Control()).windows
    training = windows.where(strictest_split(windows, seed).folds[0].train)
    folds = [(windows, fold) for kind in STRICTEST_FIRST[:2] for fold in folds_by(kind, windows, seed)]
    for part, fold in [*folds, *((training, fold) for fold in tuning_folds(training, seed))]:
        assert not set(part.row[fold.train] // 2) & set(part.row[fold.test] // 2)


def test_a_split_along_time_knows_where_files_overlap_and_the_card_says_so(record, derived):
    entries = []
    for whole in (record("healthy"), record("inner")):
        entries += [derived(whole, lambda x: x[9137:]), derived(whole, lambda x: x[:15_000].round(3))]
    settings = TrainSettings("fixed-kelm", window=512)
    windows = prepare(entries, settings, Control()).windows
    assert [windows.start[windows.row == row].min() for row in range(4)] == [9137, 0, 9137, 0]
    assert np.array_equal(windows.file, windows.label)
    card = train(entries, settings, Control()).card
    assert card.scores[0].split == "time" and "stays on one side" in say(*card.remarks)


@pytest.mark.parametrize("noise", [0.1, 0.001])
@pytest.mark.parametrize("harmonics", [1, 24])
def test_runs_that_share_only_their_tones_are_no_copies(record, noise, harmonics):
    turns = 2 * np.pi * np.arange(24_000) / 12_000
    tones = sum(np.sin(hz * k * turns + k * k) for k in range(1, harmonics + 1) for hz in (29.95, 107.3))
    runs = tones + noise * tones.std() * np.random.default_rng(0).normal(size=(6, len(tones)))
    checked = check_dataset([record("outer", change=lambda _, run=run: run) for run in runs], None, Control())
    assert len(set(checked.overlaps.family.values())) == 6


def test_several_locations_block_training_in_the_check_too(record):
    entries = [record("healthy"), record("inner"), replace(record("outer"), label="inner")]
    (concern,) = check_dataset(entries, None, Control()).concerns
    assert (concern.notice.code, concern.rows, concern.blocks_training) == ("several_places", (1, 2), True)


def test_a_models_identity_includes_its_bench(record):
    entries = [record("healthy"), record("inner")]
    benches = None, BenchProfile("A", Setup(bearing="6205")), BenchProfile("A", Setup(bearing="6203"))
    models = [train(entries, TrainSettings("fixed-kelm"), Control(), bench) for bench in benches]
    assert len({model.card.identity for model in models}) == 3
