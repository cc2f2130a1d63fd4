"""Importing a batch, proposing labels, checking a dataset and finding moved files."""

from pathlib import Path

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.errors import Cancelled
from engine.core.recording import Entry, Setup, Source
from engine.presentation.wording.notices import say
from engine.reading.datasets.check import check_dataset
from engine.reading.datasets.conditions import proposed_location
from engine.reading.datasets.labelling import likely_origin, proposed_labels
from engine.reading.datasets.relink import find_moved
from engine.reading.datasets.scan import answered, questions, scan_files
from engine.reading.load import load
from engine.reading.speed.names import proposed_speeds


def noise(seed):
    return np.random.default_rng(seed).normal(size=4000)


@pytest.fixture
def save(tmp_path):
    def saved(name, **arrays):
        np.savez(tmp_path / name, **arrays)
        return tmp_path / f"{name}.npz"

    return saved


def concerns(*entries):
    return check_dataset(entries, None, Control()).concerns


def test_one_answer_serves_a_batch_and_fills_only_what_is_open(save):
    paths = [
        save(f"r{n}", **{f"X{n}_DE_time": noise(n), f"X{n}_FE_time": noise(9)}, rpm=1500) for n in (1, 2)
    ]
    paths.append(save("stated", acc=noise(3), fs=48_000, rpm=900))
    batch = [(scan, Source(scan.path)) for scan in scan_files(paths, Control())]
    asked = questions(batch)
    assert asked.open == {"channel", "sample_rate_hz", "unit", "bearing", "turning_ring"}
    assert asked.channels == ("DE_time", "FE_time", "all")
    loaded = [load(answered(*pair, Setup("DE_time", 12_000, 60))) for pair in batch]
    assert [(each.signals[0].name, each.sample_rate_hz, each.rpm) for each in loaded] == [
        ("X1_DE_time", 12_000, 1500),
        ("X2_DE_time", 12_000, 1500),
        ("acc", 48_000, 900),
    ]


def test_scanning_stops_when_cancelled(save):
    events = []
    control = Control(lambda event: (events.append(event), control.cancel()))
    with pytest.raises(Cancelled):
        scan_files([save("a", x=noise(0))] * 500, control)
    assert len(events) < 250


@pytest.mark.parametrize(
    ("names", "labels", "locations"),
    [
        (
            "d/healthy/a/1 d/healthy/b/1 d/outer_race/c/1",
            "healthy healthy outer_race",
            "healthy healthy outer",
        ),
        ("d/IR2_600 d/OR2_900 d/Normal_600", "IR2 OR2 Normal", "inner outer healthy"),
        ("d/rig_B_1000 d/rig_N_800", "B N", "None None"),
        ("day1/ball_bearing_inner1 day2/ball_bearing_normal2", "inner normal", "inner healthy"),
        ("d/InnerRaceFault_vload_1 d/OuterRaceFault_vload_1", "InnerRaceFault OuterRaceFault", "inner outer"),
        ("cage/1 cage/2", "cage cage", "cage cage"),
        ("d/97 d/105", " ", "None None"),
    ],
)
def test_labels_are_proposed_from_folders_or_files(names, labels, locations):
    paths = [Path(f"{name}.csv") for name in names.split()]
    proposed = proposed_labels(paths, likely_origin(paths))
    assert proposed == labels.split(" ")
    assert [str(proposed_location(label)) for label in proposed] == locations.split()


@pytest.mark.parametrize(
    ("names", "speeds"),
    [
        ("IR2_600 OR2_900 B_1000_5", [600, 900, 1000]),
        ("a_1797 b_1797 c_1433", [1797, 1797, None]),
        ("run_12000_1450rpm rpm_750_x 1480RPM/a", [1450, 750, 1480]),
        ("300 2004.02.12.10.32.39 acc_00600 a_600_900 a_25600", [None] * 5),
        ("run_299 run_300 a_2024 b_2024", [None] * 4),
    ],
)
def test_speeds_are_proposed_from_names(names, speeds):
    paths = [Path(f"{name}.csv") for name in names.split()]
    assert list(map(proposed_speeds(paths).get, paths)) == speeds


def test_a_sound_dataset_has_no_concerns(save):
    whole = save("a", x=noise(0), fs=1000)
    halves = Entry(Source(whole, end_s=2), "A"), Entry(Source(whole, start_s=2), "A")
    assert concerns(*halves, Entry(Source(save("b", x=noise(1), fs=1000)), "B")) == []


def test_a_rescaled_copy_and_twin_channels_are_pointed_out(save):
    copy, twins = concerns(
        Entry(Source(save("a", x=noise(0), fs=1000)), "A"),
        Entry(Source(save("b", x=noise(1), y=-3 * noise(1), fs=1000), Setup("x")), "A"),
        Entry(Source(save("c", x=(9.81 * noise(0) + 2).round(3), fs=1000)), "B"),
    )
    assert copy.rows == (0, 2) and "different labels" in say(copy.notice)
    assert twins.rows == (1,) and "“x” and “y”" in say(twins.notice)


def test_classes_that_differ_in_rate_or_unit_are_pointed_out(save):
    def entry(seed, label, rate, unit):
        return Entry(Source(save(f"r{seed}", x=noise(seed)), Setup(sample_rate_hz=rate, unit=unit)), label)

    rate, unit = concerns(
        entry(0, "A", 48_000, "g"), entry(1, "B", 12_000, "m/s2"), entry(2, "C", 12_000, "V")
    )
    assert (rate.rows, unit.rows) == ((0,), (2,))
    assert "48000 Hz for A" in say(rate.notice) and "V for C" in say(unit.notice)


def test_what_would_stop_training_is_pointed_out(save, tmp_path):
    damaged = save("a", x=np.r_[np.nan, noise(0)], fs=1000)
    found = concerns(
        Entry(Source(damaged), "A"),
        Entry(Source(damaged, start_s=1), "A"),
        Entry(Source(tmp_path / "b"), "A"),
    )
    assert [(each.rows, each.blocks_training) for each in found] == [((0,), True), ((2,), True), ((), True)]


def test_moved_files_are_found_but_never_mistaken_for_a_namesake(write, tmp_path):
    old = [tmp_path / "old" / name for name in ("inner/1.csv", "outer/1.csv", "outer/Only.csv")]
    inner, only = write("", "new/inner/1.csv"), write("", "new/only.csv")
    assert find_moved(old, tmp_path / "new", Control()) == {old[0]: inner, old[2]: only}
