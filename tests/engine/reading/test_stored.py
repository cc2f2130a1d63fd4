"""Manifests and bench profiles."""

import shutil
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import InputError
from engine.core.recording import BenchProfile, Entry, Setup, Source
from engine.records.manifest import is_manifest, read_manifest, write_manifest
from engine.records.profiles import find_profile, list_profiles, save_profile

FIXTURES = Path(__file__).parents[2] / "fixtures"
BENCH = BenchProfile("Rig 2 / 试验台", Setup("DE", 25_600.0, 1797.0, "6205", "V", 10.2), "Simulated sensor")

notes = st.sampled_from(["=1+1", "007", "'=x", "-5", "+a", "@b", "内圈", 'a,"b";c', "two\nlines", "<b>", "'"])
numbers = st.none() | st.sampled_from([1.234, 12_000.0, 48_828.125, 0.5, 100.25, 999.999])


@given(label=notes.filter(lambda text: "\n" not in text), note=notes, values=st.tuples(*[numbers] * 4))
def test_saving_and_reopening_loses_nothing(tmp_path_factory, label, note, values):
    folder = tmp_path_factory.mktemp("manifest")
    setup = Setup("007", values[0], values[1], "6205", "mV", values[2])
    entries = [
        Entry(
            Source(folder / "=runs" / "é 1.csv", setup, values[3], 2000.0), label, "cage", label, {note: note}
        ),
        Entry(Source(Path(folder.anchor) / "far" / "b.wav")),
    ]
    write_manifest(entries, folder / "set.csv")
    assert read_manifest(folder / "set.csv") == entries
    assert ",=" not in (folder / "set.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_manifest_as_excel_saves_it(write, tmp_path, encoding):
    text = "sep=;\r\nMay trials\r\n File ;LABEL;Sample Rate (Hz);RPM;Bearing;Prüfer;\r\n;;;;;;\r\n"
    text += "runs\\a.csv;Außenring ;25.600;1797,5;6205,0;Jo;\r\n"
    text += "b.csv; außenring;25,6 kHz;n/a;;;\r\nc.csv;Inner Race\r\n"
    path = write(text, encoding=encoding)
    first, second, third = read_manifest(path)
    assert is_manifest(path)
    setup = Setup(sample_rate_hz=25_600, rpm=1797.5, bearing="6205")
    assert first == Entry(Source(tmp_path / "runs" / "a.csv", setup), "Außenring", notes={"Prüfer": "Jo"})
    assert (second.label, second.source.setup) == ("Außenring", Setup(sample_rate_hz=25_600))
    assert third.location == "inner"


def test_a_workbook_with_no_labels_is_a_manifest(tmp_path):
    book = openpyxl.Workbook()
    for row in (["file", "channel", "rpm"], ["a.csv", 2, 1500]):
        book.active.append(row)
    book.save(tmp_path / "set.xlsx")
    assert read_manifest(tmp_path / "set.xlsx") == [Entry(Source(tmp_path / "a.csv", Setup("2", rpm=1500)))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,label\na.csv,x", "no column headed"),
        ("file,label", "0 recordings"),
        ("file,rpm\na.csv,1500\nb.csv,fast", "Row 3: The speed"),
        ("file,rpm\na.csv,30.000", "two ways"),
        ("file,label\n,x", "Row 2: It names no file"),
        ("file,label\na.csv,outer, deep", "more cells"),
        ("file,unit\na.csv,furlong", "not a unit"),
        ("file,location\na.csv,shaft", "not a location"),
        ("file,turning_ring\na.csv,cage", "not a ring"),
        ("file,pulses_per_rev\na.csv,0", "not a positive"),
        ("file,Label,label\na.csv,x,y", "Two columns"),
        ("file,manifest_version\na.csv,2", "newer"),
    ],
)
def test_a_faulty_manifest_is_refused_by_cause(write, text, cause):
    with pytest.raises(InputError, match=cause):
        read_manifest(write(text))


def test_the_first_manifest_format_opens():
    source = Source(FIXTURES / "simulated" / "外圈 1.csv", BENCH.setup, 0.5, 4.0)
    expected = Entry(source, "=outer", "outer", "007", {"load": "2 kN"})
    assert read_manifest(FIXTURES / "manifest-1.csv") == [expected]


def test_a_profile_is_found_in_any_letter_case_and_replaced_by_name():
    save_profile(BenchProfile(BENCH.name.upper(), Setup()))
    save_profile(BENCH)
    assert list_profiles() == [find_profile(" rig 2 / 试验台")] == [BENCH]
    with pytest.raises(InputError, match="Rig 2"):
        find_profile("Rig 3")


def test_the_first_profile_format_opens_and_a_newer_one_is_refused(home):
    folder = shutil.copytree(FIXTURES / "profiles-1", home / "profiles")
    assert find_profile(BENCH.name) == BENCH
    next(folder.iterdir()).write_text('{"version": 99}')
    with pytest.raises(InputError, match="newer"):
        find_profile(BENCH.name)


def test_saving_keeps_a_manifests_title_and_comments(write):
    path = write(
        "Bench 3, March\nfile,label\n# new grease\na.csv,x\n# remounted\nb.csv,y\nc.csv,y\n# end", "set.csv"
    )
    first, _, last = read_manifest(path)
    for _ in range(2):
        write_manifest([last, first], path)
    title, _, *lines = path.read_text("utf-8-sig").splitlines()
    assert title == "Bench 3, March" and read_manifest(path) == [last, first]
    assert [line.split(",")[0] for line in lines] == [
        "# remounted",
        "c.csv",
        "# new grease",
        "a.csv",
        "# end",
    ]


@pytest.mark.parametrize("pulses", [1.0, 2.5, 1024.0, 1.125])
def test_tacho_ring_and_all_channels_survive_saving(tmp_path, pulses):
    setup = Setup("all", tacho="Key (V)", pulses_per_rev=pulses, turning_ring="outer")
    entries = [Entry(Source(tmp_path / "a.csv", setup)), Entry(Source(tmp_path / "b.csv"))]
    write_manifest(entries, tmp_path / "set.csv")
    assert read_manifest(tmp_path / "set.csv") == entries


def test_tacho_ring_and_all_channels_as_people_type_them(write):
    [entry] = read_manifest(write("File;Channel;Tacho;PPR;Turning ring\na.csv;ALL;3,0;1.024;Outer ring\n"))
    assert entry.source.setup == Setup("all", tacho="3", pulses_per_rev=1024, turning_ring="outer")
