"""Detects a file's format from its first bytes and its suffix."""

import re
import stat
import zipfile
from pathlib import Path

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.reading import limits

FORMAT_NAMES = phrase(
    "CSV or other text, Excel, MATLAB, WAV, FLAC, TDMS, LVM, UFF, MDF, imc, Dewesoft, HDF5, Parquet or NumPy"
)

_BY_SUFFIX = {".mat": "MATLAB", ".wav": "WAV", ".flac": "FLAC", ".tdms": "TDMS", ".npy": "NumPy",
              ".npz": "NPZ", ".xlsx": "Excel", ".xlsm": "Excel", ".uff": "UFF", ".unv": "UFF",
              ".uff58": "UFF", ".h5": "HDF5", ".hdf5": "HDF5", ".parquet": "Parquet",
              ".zip": "zip", ".mf4": "MDF", ".mdf": "MDF",
              **dict.fromkeys((".d7d", ".d7z", ".dxd", ".dxz"), "Dewesoft")}  # not shown  # fmt: skip
# These outrank the suffix. Many benches write plain text and call it .xls or .lvm.
_BY_CONTENT = {
    rb"MATLAB \d\.\d MAT-file": "MATLAB",
    rb"(RIFF|RIFX|RF64)....WAVE": "WAV",
    rb"(MDF     |UnFinMF )[2-4][.]": "MDF",
    rb"\|(CF,[12],|imc3,)": "imc",
    rb"MULTI_STREAM_FILE": "Dewesoft",
    rb"[\x8e-\x9f]\x13...\x00": "catman",  # its version (5006 on) and the samples' offset
    rb"fLaC": "FLAC",
    rb"TDSm": "TDMS",
    rb"\x93NUMPY": "NumPy",
    rb"\x89HDF\r\n": "HDF5",
    rb"PAR1[\x00-\x1f]": "Parquet",
    rb"\x1f\x8b\x08": "gzip",
    rb"\xd0\xcf\x11\xe0": "Excel",
    rb"(\xef\xbb\xbf)?LabVIEW Measurement": "LVM",
    rb"(\xef\xbb\xbf)?\s*    -1 *\r?\n +(58|151|164)[ b\r\n]": "UFF",
}  # not shown
SUFFIXES = (*_BY_SUFFIX, ".gz", ".xls", ".lvm", ".csv", ".tsv", ".txt", ".dat", ".asc", ".prn", ".log")
_VAGUE = (".raw", ".bin")
_STWIN = ("DeviceConfig.json", "device_config.json")  # an STWIN logger writes one beside its samples
_NOT_RECORDINGS = re.compile(r"[.]|~\$|(readme|licen[cs]e|changelog|makefile|__macosx)(\.txt)?$", re.I)


def format_of(path: Path) -> str:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise InputError(phrase("This is a folder or a device, not a file."), phrase("Choose a file."))
    if status.st_size == 0:
        raise InputError(phrase("The file is empty."), phrase("Copy or export it again."))
    limits.check_bytes(status.st_size, limits.MOST_FILE_BYTES)
    start = _start_of(path)
    if kind := _signed(start):
        return kind
    if (
        b"\0" in start
        and path.suffix.lower() == ".dat"
        and any(map(Path.exists, map(path.with_name, _STWIN)))
    ):
        return "STWIN"
    return _BY_SUFFIX.get(path.suffix.lower()) or (
        _zipped(path) if start.startswith(b"PK\x03\x04") else "text"
    )


def may_be_recording(path: Path) -> bool:
    """Tell whether the file may be a recording. For the vague .raw and .bin, only the first bytes count."""
    return has_known_suffix(path.name) or (path.suffix.lower() in _VAGUE and bool(_signed(_start_of(path))))


def _start_of(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(128)


def _signed(start: bytes) -> str | None:
    return next((kind for pattern, kind in _BY_CONTENT.items() if re.match(pattern, start, re.S)), None)


def is_hidden_or_notes(name: str) -> bool:
    return bool(_NOT_RECORDINGS.match(name))


def has_known_suffix(name: str) -> bool:
    """Tell whether the name has a known suffix or none. A time stamp such as 2004.02.12.10.32.39 has none."""
    suffix = Path(name).suffix.lower()
    return suffix in SUFFIXES or not suffix[1:2].isalpha()


def _zipped(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        is_workbook = {"[Content_Types].xml", "mimetype"} & set(archive.namelist())
    return "Excel" if is_workbook else "zip"  # not shown
