"""Each binary format, written here from a simulated signal, and what is done with damaged or huge files."""

import gzip
import pickle
import struct
import sys
import zipfile
import zlib
from datetime import datetime, timedelta

import h5py
import numpy as np
import openpyxl
import pytest
import pyuff
import scipy.io
import soundfile
from arro3 import core, io
from nptdms import ChannelObject, TdmsWriter

from engine.core.errors import InputError
from engine.presentation.wording.notices import say
from engine.reading.datasets.discovery import PassedOver, find_recordings
from tests.engine.reading.conftest import codes

RATE = 12_800


def save_mat(path, x):
    scipy.io.savemat(path, {"run": {"info": {"Fs": RATE}, "sensor": {"data": x[:, None]}}})


def save_mat73(path, x, shape=None):
    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_dataset("x", shape, "f8", x).attrs["MATLAB_class"] = np.bytes_("double")
        file.create_dataset("fs", data=[[float(RATE)]]).attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


def save_tdms(path, x):
    scale = {"NI_Number_Of_Scales": 1, "NI_Scale[0]_Scale_Type": "Linear", "NI_Scale[0]_Linear_Slope": 1e-5}
    scale |= {"NI_Scale[0]_Linear_Y_Intercept": 0.0, "wf_increment": 1 / RATE, "unit_string": "g"}
    with TdmsWriter(path) as writer:
        writer.write_segment([ChannelObject("Run", "ai0", np.rint(x * 1e5).astype("i4"), scale)])


def save_uff(path, x, binary=0):
    ends = dict.fromkeys(("rsp_node", "rsp_dir", "ref_node", "ref_dir"), 1)
    kinds = {"abscissa_spec_data_type": 17, "ordinate_spec_data_type": 12, "orddenom_spec_data_type": 0}
    function = {"type": 58, "func_type": 1, "binary": binary, "abscissa_spacing": 1, **ends, **kinds}
    pyuff.UFF(str(path)).write_sets(function | {"data": x, "x": np.arange(len(x)) / RATE}, "add")


def save_lvm(path, x):
    head = "LabVIEW Measurement\t\nDecimal_Separator\t,\nX_Columns\tNo\n***End_of_Header***\t\n\t\n"
    head += f"Channels\t1\t\nSamples\t{len(x)}\t\nY_Unit_Label\tg\t\nDelta_X\t7,812500E-5\t\n"
    head += "***End_of_Header***\t\t\nX_Value\tai0\tComment\n"
    path.write_text(head + "".join(f"\t{value:.6f}\n".replace(".", ",") for value in x))


def save_xlsx(path, x):
    book = openpyxl.Workbook()
    book.active.append(["Sample rate (Hz)", RATE])
    sheet = book.create_sheet("Data")
    for row in [["Run 7"], [], [None, "No.", "Accel (g)"], *([None, n, value] for n, value in enumerate(x))]:
        sheet.append(row)
    book.save(path)


def save_hdf5(path, x):
    with h5py.File(path, "w") as file:
        file.create_dataset("run/x", data=x).attrs["fs"] = RATE


def save_parquet(path, x):
    columns = {"t": np.arange(len(x)) / RATE, "x": x}
    io.write_parquet(core.Table.from_pydict({name: core.Array(each) for name, each in columns.items()}), path)


def save_csv(path, x):
    np.savetxt(path, np.c_[np.arange(len(x)) / RATE, x], "%.9f", ",")


def packed(path, suffix, beside=()):
    archive = path.with_name(path.name + suffix)
    if suffix == ".gz":
        archive.write_bytes(gzip.compress(path.read_bytes()))
    else:
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as members:
            members.write(path, f"../export/{path.name}")
            for name, content in beside:
                members.writestr(name, content)
    return archive


WRITERS = {
    "a.h5": save_hdf5,
    "a.parquet": save_parquet,
    "struct.mat": save_mat,
    "rows.mat": lambda path, x: scipy.io.savemat(
        path, {"m": [np.arange(len(x)) / RATE, x]}, do_compression=True
    ),
    "columns.mat": lambda path, x: scipy.io.savemat(path, {"m": np.c_[np.arange(len(x)) / RATE, x]}),
    "vectors.mat": lambda path, x: scipy.io.savemat(
        path, {"y": x, "t": np.arange(len(x)) / RATE}, format="4"
    ),
    "v73.mat": lambda path, x: save_mat73(path, x[None]),
    "a.npy": lambda path, x: np.save(path, np.c_[np.arange(len(x)) / RATE, x]),
    "a.npz": lambda path, x: np.savez_compressed(path, acc=x, sample_rate=RATE),
    "a.wav": lambda path, x: soundfile.write(path, x, RATE, "DOUBLE"),
    "a.tdms": save_tdms,
    "a.uff": save_uff,
    "b.unv": lambda path, x: save_uff(path, x, binary=1),
    "a.lvm": save_lvm,
    "a.xlsx": save_xlsx,
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_the_same_recording(tmp_path, read, signal, name):
    path = tmp_path / f"轴承 é {name}"
    WRITERS[name](path, signal)
    recording = read(path)
    assert recording.sample_rate_hz == RATE and recording.signals[0].samples == pytest.approx(signal)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("share", [0, 0.02, 0.6])
@pytest.mark.parametrize("name", WRITERS)
def test_a_cut_off_file_is_refused(tmp_path, refusal, signal, name, share):
    path = tmp_path / name
    WRITERS[name](path, signal)
    whole = path.read_bytes()
    path.write_bytes(whole[: int(len(whole) * share)])
    error = refusal(path, sample_rate_hz=RATE)
    assert type(error) is InputError
    assert share == 0.02 or any(word in str(error.cause) for word in ("empty", "shorter", "cut off"))


@pytest.mark.parametrize("suffix", [".zip", ".gz"])
@pytest.mark.parametrize("name", [*WRITERS, "a.csv"])
def test_each_format_may_be_packed(tmp_path, read, refusal, signal, name, suffix):
    WRITERS.get(name, save_csv)(tmp_path / name, signal)
    archive = packed(tmp_path / name, suffix)
    recording = read(archive)
    assert recording.sample_rate_hz == RATE and recording.signals[0].samples == pytest.approx(signal)
    archive.write_bytes(archive.read_bytes()[:-500])
    assert "cut off" in str(refusal(archive).cause)


def test_an_archive_may_hold_notes_but_only_one_recording(tmp_path, read, refusal, signal):
    save_csv(path := tmp_path / "a.csv", signal)
    beside = [
        ("meta/device.csv", "property,value\nrange,16"),
        ("__MACOSX/._a.csv", "x" * 99_999),
        ("a.jpg", "x"),
    ]
    assert codes(read(packed(path, ".zip", beside))) == ["archive_notes"]
    assert "2 recordings" in str(refusal(packed(path, ".zip", [("b.csv", path.read_bytes())])).cause)
    assert "another archive" in str(refusal(packed(packed(path, ".gz"), ".zip")).cause)


@pytest.mark.parametrize("suffix", [".zip", ".gz"])
def test_an_archive_that_unpacks_past_the_limit_is_refused(tmp_path, refusal, signal, monkeypatch, suffix):
    monkeypatch.setattr("engine.reading.limits.MOST_UNPACKED_BYTES", 10_000)
    save_csv(tmp_path / "a.csv", signal)
    archive = packed(tmp_path / "a.csv", suffix)
    assert "limit" in str(refusal(archive).cause)
    if suffix == ".gz":  # only the last member's size is declared
        archive.write_bytes(archive.read_bytes() + gzip.compress(b"1"))
        assert "limit" in str(refusal(archive).cause)


def test_flac_is_read_and_refused_when_cut_off(tmp_path, read, refusal, signal):
    soundfile.write(path := tmp_path / "a.flac", np.tile(signal / 4, 9), RATE, "PCM_24")
    recording = read(path)
    assert recording.sample_rate_hz == RATE
    assert recording.signals[0].samples == pytest.approx(np.tile(signal / 4, 9), abs=1e-6)
    path.write_bytes(path.read_bytes()[:-9000])
    assert "cut off" in str(refusal(path))


def test_a_reader_that_cannot_be_loaded_does_not_blame_the_file(tmp_path, refusal, signal, monkeypatch):
    save_tdms(tmp_path / "a.tdms", signal)
    monkeypatch.setitem(sys.modules, "engine.reading.formats.tdms", None)
    assert "could not be loaded" in str(refusal(tmp_path / "a.tdms").cause)


def test_an_array_of_structs_names_its_channels(tmp_path, read, signal):
    channels = np.array(
        [("force", "N", -signal), ("vibration_1", "m/s2", signal)],
        [(key, object) for key in ("Name", "Unit", "Data")],
    )
    scipy.io.savemat(tmp_path / "a.mat", {"run": {"Y": channels}, "sr": 64_000, "rate": 25})
    recording = read(tmp_path / "a.mat")
    assert (recording.signals[0].name, recording.signals[0].unit, recording.rpm) == ("vibration_1", "g", 1500)


def test_a_sheet_may_hold_clock_times(tmp_path, read, signal):
    book, start = openpyxl.Workbook(), datetime(2024, 3, 1, 23, 59, 59)
    for row in [["When", "a"], *([start + timedelta(seconds=n / 1000), x] for n, x in enumerate(signal))]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    recording = read(tmp_path / "a.xlsx")
    assert (recording.sample_rate_hz, recording.recorded_at, recording.notices) == (1000, start, ())


def test_text_called_xls_is_read_as_text(write, read, signal):
    assert read(write("\n".join(map(str, signal)), "a.xls"), sample_rate_hz=RATE).signals[
        0
    ].samples == pytest.approx(signal)


def test_no_pickle_is_ever_loaded(tmp_path, read, refusal, signal):
    np.save(tmp_path / "a.npy", np.array([{"x": signal}]))
    assert "pickled" in str(refusal(tmp_path / "a.npy").cause)
    save_lvm(tmp_path / "a.lvm", signal)
    (tmp_path / "a.lvm.pkl").write_bytes(pickle.dumps({"Segments": 0}))
    assert len(read(tmp_path / "a.lvm").signals[0].samples) == len(signal)


def huge_npy(path):
    with path.open("wb") as stream:
        np.lib.format.write_array_header_1_0(
            stream, {"descr": "<f8", "fortran_order": False, "shape": (10**11,)}
        )


def huge_npz(path):
    huge_npy(path.with_suffix(".npy"))
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(path.with_suffix(".npy"), "x.npy")


def huge_mat(path):
    packed = zlib.compress(struct.pack("<II", 14, 4_000_000_000) + bytes(1000))
    path.write_bytes(
        b"MATLAB 5.0 MAT-file".ljust(124) + b"\x00\x01IM" + struct.pack("<II", 15, len(packed)) + packed
    )


def huge_sheet(path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(path)


def huge_hdf5(path):
    with h5py.File(path, "w") as file:
        file.create_dataset("x", (10**11,), "f8")


HUGE = {
    "a.h5": huge_hdf5,
    "a.npy": huge_npy,
    "a.npz": huge_npz,
    "a.mat": huge_mat,
    "v73.mat": lambda path: save_mat73(path, None, (1, 10**11)),
    "a.xlsx": huge_sheet,
    "wide.npy": lambda path: np.save(path, np.zeros((5001, 5001), "i1")),
    "wide.csv": lambda path: np.savetxt(path, np.ones((400, 300)), "%.1f", ","),
}


@pytest.mark.parametrize("name", HUGE)
def test_a_small_file_that_declares_something_huge_is_refused(tmp_path, refusal, name):
    HUGE[name](tmp_path / name)
    assert "limit" in str(refusal(tmp_path / name).cause)


def test_what_is_no_recording_is_refused(tmp_path, write, refusal):
    (tmp_path / "a.dat").write_bytes(np.random.default_rng(0).bytes(50_000))
    assert "neither text" in str(refusal(tmp_path / "a.dat").cause)
    assert "not found" in str(refusal(tmp_path / "gone.csv").cause)
    assert "folder" in str(refusal(tmp_path).cause)
    assert "no table" in str(refusal(write("Dear all,\nthe rig is down.\n")).cause)


def test_a_folder_gives_its_recordings_in_natural_order(tmp_path, write):
    wanted = ["2004.02.12.10.32.39", "b/RUN2.CSV", "b/run10.csv", "b/run11.csv", "c.log", "d.prn"]
    for name in [*wanted, "photo.jpg", "README.txt", ".hidden.csv", "~$book.xlsx", ".git/a.csv"]:
        write("1,2\n", name)
    write("File,run11.csv\nChannel,1\n0.1,0.2\n0.3,0.1\n", "b/run11.csv")
    write("File;Label\na.csv;Healthy\n", "list.csv")
    write("10:00:01 Started the rig\n", "events.log")
    assert find_recordings([tmp_path, tmp_path / "b"]) == [tmp_path / name for name in wanted]
    find_recordings([tmp_path], None, passed_over := PassedOver())
    assert [(each.code, each.values["count"]) for each in passed_over.notices()] == [
        ("passed_over_kind", 1),
        ("passed_over_manifests", 1),
        ("passed_over_notes", 4),
    ]
    assert "1 file of another kind (photo.jpg)" in say(*passed_over.notices())
