"""Simulated UFF, TDMS, LVM, WAV, MATLAB, HDF5 and Parquet files, as instruments and programs lay them out."""

import struct
from datetime import datetime

import h5py
import numpy as np
import pytest
import scipy.io
import soundfile
from arro3 import core, io
from nptdms import ChannelObject, GroupObject, TdmsWriter

from engine.core.recording import BenchProfile, Setup, Source
from engine.core.units import STANDARD_GRAVITY as G
from engine.reading.load import load
from tests.engine.reading.conftest import codes

RATE = 12_800
OTHER = np.random.default_rng(5).normal(0, 0.2, 2000).round(5)


def is_in_g(recording, values, tolerance=1e-4):
    [signal] = recording.signals
    return (signal.unit, signal.sample_rate_hz) == ("g", RATE) and np.allclose(
        signal.samples, values, 0, tolerance
    )


def set_58(values, title="NONE", point="NONE", kind=12, label="g", direction=3, double=False):
    form, count = ("{:20.12E}", 4) if double else ("{:13.5E}", 6)
    axes = [(17, "s"), (kind, label), (0, "NONE"), (0, "NONE")]
    return [
        *("    -1", "    58", title, "NONE", "NONE", "NONE", "NONE"),
        f"{1:5}{0:10}{0:5}{0:10} {point:10}{1:10}{direction:4} {'NONE':10}{0:10}{0:4}",
        f"{4 if double else 2:10}{len(values):10}{1:10}{0:13.5E}{1 / RATE:13.5E}{0:13.5E}",
        *(f"{code:10}{0:5}{0:5}{0:5} {'NONE':20} {unit:20}" for code, unit in axes),
        *("".join(map(form.format, values[at : at + count])) for at in range(0, len(values), count)),
        "    -1",
    ]


def set_164(per_metre):
    factors = "".join(f"{factor:25.17E}" for factor in (per_metre, 1, 1)).replace("E", "D")
    return ["    -1", "   164", f"{9:10}{'units':20}{2:10}", factors, f"{273.15:25.17E}", "    -1"]


@pytest.mark.parametrize("width", [0, 7, 40, 80, 132])
@pytest.mark.parametrize(("newline", "end"), [("\n", ""), ("\n", "\n"), ("\r\n", "\r\n\x1a"), ("\r", "\r\r")])
def test_every_uff_set_is_found_however_it_is_padded(write, read, refusal, signal, width, newline, end):
    lines = set_58(OTHER, "Fan end") + set_58(signal[:1999], "Drive end", double=True)
    path = write(newline.join(line.ljust(width) for line in lines) + end, "a.uff")
    assert refusal(path).options == ("Fan end", "Drive end")
    assert is_in_g(read(path, channel="drive"), signal[:1999])


@pytest.mark.parametrize(("title", "wanted"), [("NONE", "DE"), ("Time", "DE +Z"), ("Time", "Time #2")])
def test_uff_points_name_the_channels(write, read, refusal, signal, title, wanted):
    path = write("\n".join(set_58(OTHER, title, "NDE", direction=-1) + set_58(signal, title, "DE")), "a.uff")
    assert refusal(path).options == ("NDE -X", "DE +Z")
    assert is_in_g(read(path, channel=wanted), signal)


@pytest.mark.parametrize("per_metre", [1, 1000, 100, 1 / 0.0254, 1 / 0.3048, 7])
def test_a_uff_system_of_units_gives_the_unit(write, read, signal, per_metre):
    def saved(kind, values):
        return write("\n".join(set_164(per_metre) + set_58(values, kind=kind, label="NONE")), "a.uff")

    assert is_in_g(read(saved(12, signal * G * per_metre)), signal)
    [velocity] = read(saved(11, signal / 1000 * per_metre)).signals
    assert velocity.unit == "mm/s" and velocity.samples == pytest.approx(signal, abs=1e-4)


def test_a_uff_label_outranks_the_system_with_a_remark_and_nothing_else_gives_a_unit(write, read, signal):
    recording = read(write("\n".join(set_164(1000) + set_58(signal)), "a.uff"))
    assert is_in_g(recording, signal) and codes(recording) == ["label_outranks_system"]
    assert read(write("\n".join(set_58(signal, label="NONE")), "a.uff")).signals[0].unit is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kind": 3}, "strain"),
        ({"kind": 2}, "another"),
        ({"kind": 16}, "another"),
        ({"direction": 5}, "another"),
    ],
)
def test_a_uff_data_type_tells_what_is_no_vibration(write, refusal, signal, options, cause):
    assert cause in str(refusal(write("\n".join(set_58(signal, label="NONE", **options)), "a.uff")).cause)


UNKNOWN = {"NI_Scale[0]_Scale_Type": "Reciprocal"}
LINEAR = {
    "NI_Scale[0]_Scale_Type": "Linear",
    "NI_Scale[0]_Linear_Slope": 2.0,
    "NI_Scale[0]_Linear_Y_Intercept": 0.0,
}


@pytest.mark.parametrize(
    ("own", "of_group", "kind"),
    [
        (UNKNOWN, {}, "f8"),
        (UNKNOWN, {}, "i2"),
        ({}, UNKNOWN, "f8"),
        (UNKNOWN, LINEAR, "f8"),
        ({"NI_Scaling_Status": "unscaled"}, {}, "i2"),
    ],
)
def test_a_tdms_scale_that_cannot_be_applied_is_refused(tmp_path, read, refusal, signal, own, of_group, kind):
    path, stated = tmp_path / "a.tdms", {"wf_increment": 1 / RATE, "unit_string": "g"}
    with TdmsWriter(path) as writer:
        raw = ChannelObject("Raw", "a", (signal * 100).astype(kind), stated | own)
        scaled = ChannelObject("Run", "b", signal, stated | UNKNOWN | {"NI_Scaling_Status": "scaled"})
        writer.write_segment([GroupObject("Raw", of_group), raw, scaled])
    assert refusal(path).options == ("a", "b")
    assert "not applied" in str(refusal(path, channel="a", unit="g").cause)
    assert is_in_g(read(path, channel="b"), signal)


def segment(values, **changes):
    head = {"Channels": 1, "Samples": len(values), "Date": "2026/01/05", "Time": "10:00:00.5"}
    head |= {"Y_Unit_Label": "g", "X0": 0, "Delta_X": 1 / RATE} | changes
    text = "\t\n" + "".join(f"{key}\t{value}\t\n" for key, value in head.items())
    return text + "***End_of_Header***\t\t\nX_Value\tAccel\tComment\n" + "".join(f"\t{x}\n" for x in values)


LVM = "LabVIEW Measurement\t\nX_Columns\tNo\n***End_of_Header***\t\n"


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"Time": "10:00:00.578125"}, []),
        ({"X0": 1000 / RATE}, []),
        ({"Time": "11:00:00"}, ["segments_apart"]),
        ({"X0": 5}, ["segments_apart"]),
        ({"Samples": 4000}, ["fewer_than_declared"]),
    ],
)
def test_lvm_segments_are_joined_and_what_is_missing_is_said(write, read, signal, changes, said):
    recording = read(write(LVM + segment(signal[:1000]) + segment(signal[1000:], **changes), "a.lvm"))
    assert is_in_g(recording, signal) and codes(recording) == said


@pytest.mark.parametrize(
    ("changes", "cause"), [({"Delta_X": 0.5 / RATE}, "sample rate"), ({"Y_Unit_Label": "V"}, "unit")]
)
def test_unlike_lvm_segments_are_not_joined(write, refusal, signal, changes, cause):
    assert cause in str(refusal(write(LVM + segment(signal) + segment(signal, **changes), "a.lvm")).cause)


def test_a_time_vector_one_longer_than_its_signal_still_counts(tmp_path, read, refusal, signal):
    path, times = tmp_path / "a.npz", np.arange(2001) / RATE
    np.savez(path, time=times, x=signal, unit="s")
    assert (read(path).sample_rate_hz, read(path).signals[0].unit) == (RATE, None)
    np.savez(path, time=times, x=signal, fs=14_000)
    assert refusal(path).question == "sample_rate_hz"


def wav_with(path, samples, chunk, text, at_end=False):
    soundfile.write(path, samples, RATE, "PCM_24")
    whole, extra = path.read_bytes(), chunk + struct.pack("<I", len(text)) + text + bytes(len(text) % 2)
    at = len(whole) if at_end else whole.index(b"data")
    path.write_bytes(
        b"RIFF" + struct.pack("<I", len(whole) + len(extra) - 8) + whole[8:at] + extra + whole[at:]
    )
    return path


@pytest.mark.parametrize("at_end", [False, True])
def test_a_wav_files_calibration_gives_g_at_both_gains(tmp_path, read, signal, at_end):
    samples = np.outer(signal * G / 2**23, [33_100, 64_900])
    path = wav_with(tmp_path / "a.wav", samples, b"CAL1", b"333D01 000042 10000423310064900260105", at_end)
    assert is_in_g(read(path, channel="1"), signal) and is_in_g(read(path, channel="2"), signal)


def test_a_signal_conditioners_calibration_gives_volts_and_with_a_sensitivity_g(tmp_path, read, signal):
    samples = np.outer(signal / 10 / 2**23, [838_860, 836_000])
    path = wav_with(tmp_path / "a.wav", samples, b"CAL1", b"485B39 200004208388600836000260105")
    assert read(path, channel="1").signals[0].unit == "V"
    assert is_in_g(read(path, channel="2", sensitivity_mv_per_g=100), signal)


def test_a_calibration_for_other_channels_is_said_and_not_applied(tmp_path, read, signal):
    recording = read(wav_with(tmp_path / "a.wav", signal / 9, b"CAL1", b"485B39 200004208388600838860260105"))
    assert recording.signals[0].unit is None and codes(recording) == ["calibration_not_applied"]


def test_a_cut_off_wav_file_is_refused_whatever_precedes_its_samples(tmp_path, refusal, signal):
    notes = b"INFO" + (b"ICMT" + struct.pack("<I", 200) + b"note " * 40) * 20
    path = wav_with(tmp_path / "a.wav", signal / 9, b"LIST", notes)
    path.write_bytes(path.read_bytes()[:-999])
    assert "shorter than it declares" in str(refusal(path).cause)


def lab_export(values, names, label="g", factor=1 / G, axis="s"):
    def quantity(label, factor):
        return {"label": label, "unit_transformation": {"offset": 0.0, "factor": factor}, "info": "MKS"}

    return {
        "x_values": {"start_value": 0.0, "increment": 1 / RATE, "quantity": quantity(axis, 1.0)},
        "y_values": {"values": values, "quantity": quantity(label, factor)},
        "function_record": {"name": np.array(names, object), "type": "Signal"},
    }


def test_a_testlab_export_is_stored_in_si_units(tmp_path, read, refusal, signal):
    path = tmp_path / "a.mat"
    speed = lab_export(np.full(2000, 50 * np.pi), ["Tacho1"], "rpm", 30 / np.pi)
    spectrum = lab_export(abs(OTHER), ["Top"], axis="Hz")
    both = lab_export(np.c_[OTHER, signal] * G, ["1:Fan", "2:Drive"])
    scipy.io.savemat(path, {"Signal_0": both, "Signal_1": speed, "AutoPower": spectrum})
    assert refusal(path).options == ("Fan", "Drive")
    for name in ("Drive", "Signal_0.y_values.values 2"):
        assert is_in_g(recording := read(path, channel=name), signal) and recording.rpm == pytest.approx(1500)


@pytest.mark.parametrize(("factor", "said"), [("1,000", []), ("2.5", ["factor_not_applied"])])
def test_a_pulse_export_has_a_header_beside_each_channel(tmp_path, read, signal, factor, said):
    variables = {"File_Header": {"SampleFrequency": "12800,0000", "NumberOfChannels": "2"}}
    for number, (name, unit, values) in enumerate(
        [("Hammer", "N", OTHER), ("Housing", "m/s²", signal * G)], 1
    ):
        variables[f"Channel_{number}_Header"] = {"SignalName": name, "Unit": unit, "CorrectionFactor": factor}
        variables[f"Channel_{number}_Data"] = values[:, None]
    scipy.io.savemat(tmp_path / "a.mat", variables)
    recording = read(tmp_path / "a.mat")
    assert (recording.signals[0].name, codes(recording)) == ("Housing", said)
    assert recording.signals[0].unit is None if said else is_in_g(recording, signal)


@pytest.mark.parametrize("variables", [{"accel_g": OTHER}, {"accel": OTHER, "unit": "g"}])
def test_a_factor_that_is_not_applied_leaves_only_the_users_unit(tmp_path, read, variables):
    path, time_ms = tmp_path / "a.mat", np.arange(len(OTHER)) / 10
    scipy.io.savemat(path, {**variables, "time_ms": time_ms, "scale": 2.5})
    recording = load(Source(path), BenchProfile("B", Setup(unit="g")))
    assert recording.signals[0].unit is None and codes(recording) == ["factor_not_applied"]
    assert recording.sample_rate_hz == pytest.approx(10_000)
    assert read(path, unit="g").signals[0].unit == "g"


def test_a_bench_lends_no_unit_to_a_calibration_that_was_not_applied(tmp_path):
    soundfile.write(path := tmp_path / "a.wav", OTHER, RATE)
    wave = path.read_bytes()[8:] + b"CAL1" + struct.pack("<I", 4) + b"????"
    path.write_bytes(b"RIFF" + struct.pack("<I", len(wave)) + wave)
    recording = load(Source(path), BenchProfile("B", Setup(unit="g")))
    assert recording.signals[0].unit is None and codes(recording) == ["calibration_not_applied"]


def matlab_object(name, kind):
    """As MATLAB stores a string or a datetime: class 17, with a reference into the file's subsystem."""

    def element(code, content):
        return struct.pack("<II", code, len(content)) + content + bytes(-len(content) % 8)

    reference = element(6, struct.pack("<II", 13, 0)) + element(5, struct.pack("<ii", 6, 1)) + element(1, b"")
    reference += element(6, struct.pack("<6I", 0xDD000000, 2, 1, 1, 1, 1))
    texts = b"".join(element(1, text) for text in (name, b"MCOS", kind))
    return element(14, element(6, struct.pack("<II", 17, 0)) + texts + element(14, reference))


def test_matlab_objects_are_passed_over(tmp_path, read, refusal, signal):
    path = tmp_path / "a.mat"
    objects = matlab_object(b"note", b"string") + matlab_object(b"when", b"datetime")
    scipy.io.savemat(path, {"accel": signal, "fs": RATE, "unit": "g"})
    path.write_bytes(path.read_bytes() + objects)
    assert is_in_g(read(path), signal)
    path.write_bytes(path.read_bytes()[:128] + matlab_object(b"TT", b"timetable"))
    assert "timetable" in str(refusal(path).remedy)


def test_hdf5_attributes_give_names_units_scale_and_rate(tmp_path, read, refusal, signal):
    with h5py.File(path := tmp_path / "a.h5", "w") as file:
        file.attrs.update(sampling_rate=RATE, window=np.ones(100))
        file.create_dataset("run/speed", data=25.0).attrs["unit"] = "Hz"
        file["run/matrix"] = np.c_[OTHER, signal * G]
        file["run/matrix"].attrs.update(channel_names=["Fan", "Drive"], units=["g", "m/s2"])
        file["run/packed"] = np.rint(signal * 1e4).astype("i2")
        file["run/packed"].attrs.update(scale_factor=1e-4, units=np.bytes_("g"))
        file["run/alias"] = h5py.SoftLink("/run")
    assert refusal(path).options == ("Fan", "Drive", "run.packed")
    for name in ("Drive", "packed"):
        assert is_in_g(recording := read(path, channel=name), signal) and recording.rpm == 1500


def test_a_rate_is_not_lent_to_a_signal_of_another_length(tmp_path, refusal, signal):
    scipy.io.savemat(tmp_path / "a.mat", {"fast": {"x": signal, "fs": RATE}, "slow": {"x": OTHER[:500]}})
    assert refusal(tmp_path / "a.mat", channel="slow").question == "sample_rate_hz"


def test_an_hdf5_table_is_read_and_a_link_to_another_file_is_not(tmp_path, read, refusal, signal):
    with h5py.File(path := tmp_path / "a.h5", "w") as file:
        file["table"] = np.rec.fromarrays([np.arange(2000) / RATE, signal], names="time,acc")
        file["table"].attrs["unit"] = "g"
    assert is_in_g(read(path), signal)
    with h5py.File(path, "a") as file:
        file["more"] = h5py.ExternalLink("b.h5", "/")
    assert "outside itself" in str(refusal(path).cause)


def test_parquet_with_time_stamps_sensors_and_a_gap(tmp_path, read, refusal, signal):
    start = datetime(2026, 1, 5, 10)
    stamps = np.datetime64(start, "ns").astype(int) + np.repeat(np.arange(2000) * 78_125, 2)
    columns = {
        "when": core.Array.from_numpy(stamps).cast(core.DataType.timestamp("ns")),
        "sensor": core.Array(["A", "B"] * 2000, core.DataType.string()),
        "value": core.Array([*np.c_[signal, OTHER].ravel()[:-3], None, 0.1, 0.2], core.DataType.float64()),
    }
    path = tmp_path / "a.parquet"
    io.write_parquet(core.Table.from_pydict(columns, metadata={"unit": "g"}), path)
    recording = read(path, channel="A")
    assert is_in_g(recording, [*signal[:-1], 0.1]) and recording.recorded_at == start
    assert "row 3998" in str(refusal(path, channel="B").cause)
    path.write_bytes(path.read_bytes()[:-300] + b"\xff" * 292 + path.read_bytes()[-8:])
    assert "damaged" in str(refusal(path).cause)
