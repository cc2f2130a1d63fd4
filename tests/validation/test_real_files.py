"""The readers on files from real benches and from the format libraries' own tests."""

import hashlib
import json

import pytest

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.recording import Entry, Setup, Source
from engine.presentation.json_output.diagnosis import inspection_json
from engine.reading.datasets.check import check_dataset
from engine.records.manifest import read_manifest
from engine.workflows.inspect import inspect
from engine.workflows.public_data import CWRU_RECORDS


def test_every_file_is_read_or_refused_by_cause(data):
    refused = set()
    for path in filter(lambda path: path.is_file(), data.rglob("*")):
        try:
            assert json.dumps(inspection_json(inspect(Source(path))), allow_nan=False)
        except InputError as error:
            assert error.path == path and error.remedy
            refused.add(path.relative_to(data))
    # `runs` packs hundreds of recordings into each file, as whole numbers.
    mixed = ("formats", "instruments", "instruments-2", "runs")  # see test_instrument_files.py
    names = {path.name for path in refused if path.parts[0] not in mixed}
    assert names == {"README.md", "all.csv", "bearings.csv", "runs.py", "ten-classes.csv", "temp_00001.csv"}


def test_kurtosis_matches_smith_and_randall(data):
    entries = read_manifest(data / "cwru" / "all.csv")
    measured = [inspect(entry.source).channels[0].kurtosis for entry in entries]
    assert len(entries) == 61
    assert measured == pytest.approx([float(entry.notes["kurtosis"]) for entry in entries], rel=0.01)


@pytest.mark.parametrize(
    ("pattern", "channels", "samples", "rate", "unit"),
    [
        ("femto/*/acc_*", 2, 2560, 25_600, None),
        ("ims/2004.02.19*", 4, 20_480, None, None),
        ("hit/Normal*", 1, 262_144, None, None),
        ("mfpt/Inner*", 1, 146_484, 48_828, None),
        ("uestc/B*", 1, 139_264, 20_000, None),
        ("formats/seu/*", 8, 8, 5120, None),
        ("formats/lvm/short*", 1, 10, 25_600, "m/s2"),
        ("formats/tdms/raw1*", 7, 2000, 50_000, "V"),
        ("formats/uff/MPSTD*", 4, 222_400, 3200, "m/s2"),
        ("formats/uff/Sample_UFF58*", 1, 79_292, 65_536, "Pa"),
        ("formats/wav/*2ch-32bit*", 2, 441, 44_100, None),
    ],
)
def test_what_the_files_state_is_read(data, pattern, channels, samples, rate, unit):
    found = {
        tuple((c.samples, c.sample_rate_hz, c.unit) for c in inspect(Source(path)).channels)
        for path in data.glob(pattern)
    }
    assert found == {((samples, rate, unit),) * channels}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("femto/Bearing1_4/temp_00001.csv", "too slow"),
        ("formats/uff/sample_dataset58_psd.uff", "PSD"),
        ("formats/uff/non_ascii_header.uff", "FRF"),
        ("formats/uff/dataset_milestone_in_header.uff", "2,508,876 samples and holds 42"),
        ("formats/tdms/tdms-test-file.tdms", "data type"),
        ("formats/tdms/Digital_Input.tdms", "on/off"),
    ],
)
def test_refusals_name_their_cause(data, name, cause):
    with pytest.raises(InputError, match=cause):
        inspect(Source(data / name))


def test_a_trimmed_lvm_file_says_how_much_it_holds(data):
    channels = inspect(Source(data / "formats/lvm/multi_time_column.lvm")).channels
    assert [(each.unit, each.samples, each.sample_rate_hz) for each in channels] == [
        ("V", 3, 51_200),
        ("g", 3, 51_200),
    ]
    assert all("3 of the 51,200 samples" in each.remarks[0] for each in channels)


def test_the_checks_find_the_known_oddities_of_cwru_and_no_others(data):
    twins = Entry(Source(data / "cwru" / "189.mat", Setup("DE", 48_000, unit="g")), "B014")
    entries = [*read_manifest(data / "cwru" / "all.csv"), twins]
    channels, rates = check_dataset(entries, None, Control()).concerns
    assert channels.rows == (61,) and rates.rows == (0, 61)


@pytest.mark.parametrize("rig", ["cwru", "hit", "mfpt", "uestc", "adi"])
def test_real_recordings_of_one_rig_are_not_taken_for_copies(data, rig):
    entries = read_manifest(data / rig / "all.csv")
    if rig == "adi":
        entries = [Entry(Source(each.source.path, Setup("1", 20_000)), each.label) for each in entries]
    overlaps = check_dataset(entries, None, Control()).overlaps
    assert len(set(overlaps.family.values())) == len(entries)


def test_the_download_expects_the_original_files_and_their_labels(data):
    assert set(CWRU_RECORDS) == {
        (int(path.stem), entry.label, entry.location, hashlib.sha256(path.read_bytes()).hexdigest())
        for entry in read_manifest(data / "cwru" / "ten-classes.csv")
        for path in [entry.source.path]
    }
