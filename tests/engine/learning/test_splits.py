"""No sample, recording or specimen is on both sides of a split."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.control import Control
from engine.core.errors import InputError
from engine.learning.settings import TrainSettings
from engine.learning.validation.splits import folds_by, strictest_split, tuning_folds
from engine.learning.windows import window_starts
from engine.presentation.wording.notices import say
from tests.training import prepare


def windows_of(entries, **settings):
    return prepare(entries, TrainSettings(**settings), Control()).windows


def shared_samples(windows, fold):
    def samples(part):
        places = zip(windows.file[part], windows.start[part], strict=True)
        return {(file, at) for file, start in places for at in range(start, start + windows.length)}

    return samples(fold.train) & samples(fold.test)


@pytest.mark.parametrize(
    ("specimens", "kind"),
    [
        (["a", "a", "b", "c", "d", "d"], "specimens"),
        (["a", "b", "b", "a", "b", "b"], "specimens"),  # the same bearings, first healthy and then damaged
        (["a", "a", "a", "c", "d", "d"], "recordings"),
        (["a", "b", "", "c", "d", "e"], "recordings"),  # an unnamed one may be any of them
    ],
)
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_strictest_possible_split_is_chosen(record, specimens, kind, seed):
    conditions = ["healthy"] * 3 + ["inner"] * 3
    windows = windows_of([record(*row, seconds=0.5) for row in zip(conditions, specimens, strict=True)])
    split = strictest_split(windows, seed)
    groups = windows.specimen if kind == "specimens" else windows.file
    assert split.kind == kind
    for fold in split.folds:
        assert not set(groups[fold.train]) & set(groups[fold.test])
        assert set(windows.label[fold.train]) == set(windows.label[fold.test]) == {0, 1}


def test_single_recordings_are_split_along_time_at_every_level(record):
    windows = windows_of([record("healthy"), record("inner"), record("inner")], window=512)
    split = strictest_split(windows, 0)
    assert split.kind == "time" and split.folds[0].test.mean() == pytest.approx(0.2, abs=0.03)
    assert not shared_samples(windows, split.folds[0])
    training = windows.where(split.folds[0].train)
    inner = tuning_folds(training, 0)
    assert len(inner) == 5 and not any(shared_samples(training, fold) for fold in inner)
    assert shared_samples(windows, folds_by("shuffled", windows, 0)[0])


def test_overlapping_stretches_of_one_file_do_not_leak(record):
    entries = []
    for whole in (record("healthy", seconds=3), record("inner", seconds=3)):
        for name, start in (("a", 0), ("b", 1)):
            source = replace(whole.source, start_s=start, end_s=start + 2)
            entries.append(replace(whole, source=source, specimen=whole.label + name))
    windows = windows_of(entries, window=512)
    assert not any(shared_samples(windows, fold) for fold in strictest_split(windows, 0).folds)


def test_a_rescaled_copy_is_left_out_and_a_relabelled_one_refused(record, tmp_path):
    healthy, inner = record("healthy"), record("inner")
    np.save(tmp_path / "copy.npy", 9.81 * np.load(inner.source.path) + 2)
    copy = replace(inner, source=replace(inner.source, path=tmp_path / "copy.npy"))
    dataset = prepare([healthy, inner, copy], TrainSettings(), Control())
    assert len(dataset.files) == 2 and "copy.npy holds the same signal" in say(*dataset.remarks)
    with pytest.raises(InputError, match="same signal"):
        windows_of([healthy, inner, replace(copy, label="outer", location="outer")])


def test_a_window_too_long_for_a_test_part_is_refused(record):
    with pytest.raises(InputError, match="too short to set a part"):
        strictest_split(windows_of([record("healthy"), record("inner")], window=16_384), 0)


@given(st.integers(64, 500), st.floats(1, 30), st.integers(1, 200), st.booleans())
def test_windows_stay_inside_their_stretch(length, multiple, count, sparing):
    samples = int(length * multiple)
    starts, stretches = window_starts(samples, length, count, sparing)
    assert starts[0] == 0 and starts[-1] + length <= samples and np.all(np.diff(starts) > 0)
    assert np.all(np.diff(starts)[np.diff(stretches) != 0] >= length)
