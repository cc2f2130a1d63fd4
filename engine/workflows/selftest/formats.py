"""Writes a simulated recording in each format, and reads it back as a user's file would be read."""

import gzip
import zipfile
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.language.phrases import Text, phrase
from engine.core.recording import Setup, Source
from engine.workflows.selftest.probe import Probe, ProbeResult, at_most, near

_RATE = 10_000
_TOLERANCE = 1e-5  # some formats keep six digits
_TIME, _CHANNEL = "Time (s)", "Acceleration"  # not shown


def format_probes(folder: Path) -> list[Probe]:
    formats: list[tuple[Text, str, Callable[..., None], bool]] = [
        ("CSV", "csv", _csv, True),
        (phrase("text with decimal commas"), "txt", _windows_text, True),
        ("Excel", "xlsx", _xlsx, True),  # not shown
        ("MATLAB 5", "mat", _matlab_5, True),
        ("MATLAB 7.3", "mat", _matlab_73, True),
        ("WAV", "wav", partial(_audio, "WAV"), True),
        ("FLAC", "flac", partial(_audio, "FLAC"), True),
        ("TDMS", "tdms", _tdms, True),
        ("LVM", "lvm", _lvm, True),
        ("UFF 58", "uff", _uff, True),
        ("NumPy", "npy", np.save, False),
        (phrase("NumPy archive"), "npz", _npz, True),
        ("HDF5", "h5", _hdf5, True),
        ("Parquet", "parquet", _parquet, True),  # not shown
        *[("MDF 4", "mf4", _mdf, True)] * bool(find_spec("asammdf")),
        *[("imc", "raw", _imc, True)] * bool(find_spec("imctermite")),
        ("zip", "zip", _zip, True),
        ("gzip", "csv.gz", _gzip, True),
        (phrase("Chinese text"), "txt", _chinese_text, True),
    ]
    return [
        Probe(
            phrase("Read {format}", format=name),
            partial(_round_trip, folder / f"format-{at}.{suffix}", write, states_rate),
            0.4,
        )
        for at, (name, suffix, write, states_rate) in enumerate(formats)
    ]


def _round_trip(path: Path, write: Callable[..., None], states_rate: bool, control: Control) -> ProbeResult:
    from engine.reading.load import load
    from engine.simulation.signal import Specimen, simulate

    samples = simulate(Specimen("outer"), sample_rate_hz=_RATE, seconds=0.3)
    write(path, samples)
    source = Source(path, Setup(sample_rate_hz=None if states_rate else _RATE))
    [read] = load(source, control=control).signals
    if len(read.samples) != len(samples):
        detail = phrase("{written:,} samples written, {read:,} read")
        return False, detail.given(written=len(samples), read=len(read.samples))
    rate_is_right, detail_on_rate = near(read.sample_rate_hz, _RATE, "Hz", within=1e-6)
    if not rate_is_right:
        return False, detail_on_rate
    return at_most(float(np.abs(read.samples - samples).max()), _TOLERANCE)


def _timed(samples: Array, separator: str) -> str:
    return "".join(f"{at / _RATE:.6f}{separator}{value:.8f}\n" for at, value in enumerate(samples))


def _csv(path: Path, samples: Array) -> None:
    path.write_text(f"{_TIME},{_CHANNEL} (g)\n" + _timed(samples, ","), "utf-8")


def _windows_text(path: Path, samples: Array) -> None:
    path.write_text(f"{_TIME};{_CHANNEL} (g)\n" + _timed(samples, ";").replace(".", ","), "utf-16")


def _chinese_text(path: Path, samples: Array) -> None:
    """Write GBK text, whose sample rate is found only if the encoding is detected."""
    path.write_text(f"采样频率: {_RATE}\n振动\n" + "".join(f"{value:.8f}\n" for value in samples), "gbk")


def _zip(path: Path, samples: Array) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("run.csv", _timed(samples, ","))


def _gzip(path: Path, samples: Array) -> None:
    path.write_bytes(gzip.compress(_timed(samples, ",").encode()))


def _lvm(path: Path, samples: Array) -> None:
    header = (
        "LabVIEW Measurement\t\nWriter_Version\t2\nReader_Version\t2\nSeparator\tTab\nDecimal_Separator\t.\n"
        "Multi_Headings\tNo\nX_Columns\tOne\n***End_of_Header***\t\n\t\n"
        f"Channels\t1\t\nSamples\t{len(samples)}\t\nY_Unit_Label\tg\t\nX_Dimension\tTime\t\nX0\t0\t\n"
        f"Delta_X\t{1 / _RATE:.6f}\t\n***End_of_Header***\t\t\nX_Value\tAcceleration\tComment\n"
    )  # not shown
    path.write_text(header + _timed(samples, "\t"), "ascii")


def _xlsx(path: Path, samples: Array) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, [_TIME, *np.arange(len(samples)) / _RATE])
        sheet.write_column(0, 1, [f"{_CHANNEL} (g)", *samples])


def _matlab_5(path: Path, samples: Array) -> None:
    from scipy.io import savemat

    savemat(path, {"vibration": samples, "fs": _RATE}, do_compression=True)


def _matlab_73(path: Path, samples: Array) -> None:
    import h5py

    with h5py.File(path, "w", userblock_size=512) as file:
        for name, values in (("vibration", samples), ("fs", float(_RATE))):
            dataset = file.create_dataset(name, data=np.atleast_2d(values), compression="gzip")
            dataset.attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


def _hdf5(path: Path, samples: Array) -> None:
    import h5py

    with h5py.File(path, "w") as file:
        file.create_dataset("run/vibration", data=samples, compression="gzip").attrs["sample_rate"] = _RATE


def _parquet(path: Path, samples: Array) -> None:
    from arro3 import core, io

    table = core.Table.from_pydict({"vibration": core.Array.from_numpy(samples)}, metadata={"fs": str(_RATE)})
    io.write_parquet(table, path, compression="snappy")


def _audio(kind: str, path: Path, samples: Array) -> None:
    import soundfile

    with path.open("wb") as stream:
        soundfile.write(stream, samples, _RATE, "PCM_24", format=kind)


def _tdms(path: Path, samples: Array) -> None:
    from nptdms import ChannelObject, TdmsWriter

    with TdmsWriter(str(path)) as writer:
        facts = {"wf_increment": 1 / _RATE, "wf_start_offset": 0.0, "unit_string": "g"}
        writer.write_segment([ChannelObject("bench", _CHANNEL, samples, facts)])


def _uff(path: Path, samples: Array) -> None:
    import pyuff

    history = {"type": 58, "func_type": 1, "id1": _CHANNEL, "data": samples, "abscissa_spacing": 1}
    place = {"rsp_node": 1, "rsp_dir": 1, "ref_node": 1, "ref_dir": 1}
    axes = {
        "x": np.arange(len(samples)) / _RATE,
        "abscissa_spec_data_type": 17,
        "ordinate_spec_data_type": 12,
    }
    units = {"abscissa_axis_units_lab": "s", "ordinate_axis_units_lab": "g", "orddenom_spec_data_type": 0}
    pyuff.UFF(str(path)).write_sets(history | place | axes | units, "overwrite")


def _mdf(path: Path, samples: Array) -> None:
    from asammdf import MDF, Signal

    with MDF(version="4.10") as file:
        file.append([Signal(samples, np.arange(len(samples)) / _RATE, "g", _CHANNEL)])
        file.save(path, overwrite=True, compression=2)


def _imc(path: Path, samples: Array) -> None:
    size = 8 * len(samples)
    keys = [
        *("CF,2 1", "CK,1 1,1", "CG,1 1,1,1", f"CD,2 {1 / _RATE},1,1,s,0,0,0,0,1", "NT,1 1,1,2000,0,0,0"),
        *("CC,1 1,1", "CP,1 1,8,8,64,0,0,1,0", "CR,1 0,1,0,1,1,g", "CN,1 0,0,0,1,a,0,"),
        f"Cb,1 1,0,1,1,0,{size},0,{size},1,0,0,",
    ]  # not shown
    header = "".join(f"|{key},{len(value)},{value};" for key, value in map(str.split, keys))
    path.write_bytes(f"{header}|CS,1,{size + 2},1,".encode() + samples.astype("<f8").tobytes() + b";")


def _npz(path: Path, samples: Array) -> None:
    np.savez_compressed(path, vibration=samples, fs=_RATE)
