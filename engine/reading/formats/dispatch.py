"""Picks the reader for a file. Each format's library is imported only when it is needed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from engine.core.control import Control
from engine.core.errors import Cancelled, InputError, within_memory
from engine.core.language.phrases import Phrase, phrase
from engine.reading.channels.channel import Channel
from engine.reading.channels.interpret import interpret
from engine.reading.formats.archives import ARCHIVES, unpacked
from engine.reading.formats.kinds import format_of

Used = Callable[[list[Channel]], list[Channel]]

# Each format maps to its module in `formats`, and the function there that reads it.
READERS = {
    "text": "text.read_text",
    "Excel": "workbook.read_workbook",
    "MATLAB": "matlab.read_matlab",
    "WAV": "audio.read_audio",
    "FLAC": "audio.read_audio",
    "TDMS": "tdms.read_tdms",
    "NumPy": "numpy_files.read_npy",
    "NPZ": "numpy_files.read_npz",
    "LVM": "lvm.read_lvm",
    "UFF": "uff.read_uff",
    "HDF5": "hdf5.read_hdf5",
    "Parquet": "parquet.read_parquet",
    "MDF": "mdf.read_mdf",
    "imc": "imc.read_imc",
    "Dewesoft": "dewesoft.read_dewesoft",
}  # not shown
# These exports are suggested for a format that has no reader, or one that some systems lack.
_EXPORTS = {
    "MDF": "MATLAB, CSV",
    "imc": "MATLAB, UFF, CSV",
    "Dewesoft": "MATLAB, UFF, TDMS",
    "catman": "MATLAB, UFF, CSV",
    "STWIN": "CSV, Parquet",
}  # not shown
_LARGE_TEXT_BYTES = 50_000_000
# These roles give the other columns their rate and speed. A constant may turn out to name a sensor.
_ALWAYS_READ = ("time", "speed", "tacho", "constant")


def read_channels(path: Path, control: Control, used: Used | None = None) -> list[Channel]:
    """Return every series of numbers in the file, each with its role.

    In a large text table, signals that `used` omits are read only at their start; see `Channel.unread`.
    """
    with naming(path):
        kind = format_of(path)
    if kind not in ARCHIVES:
        with naming(path, kind):
            return _read(kind, path, control, used)
    with naming(path, kind), unpacked(path, kind, control) as (file, remarks):
        if (kind := format_of(file)) in ARCHIVES:
            raise InputError(phrase("The archive holds another archive."), phrase("Unpack it."))
        with naming(path, kind):
            channels = _read(kind, file, control, used)
    for channel in channels:
        channel.remarks += remarks
    return channels


@contextmanager
def naming(path: Path, kind: str = "") -> Iterator[None]:
    """Turn any failure while reading into an InputError that names the file."""
    try:
        with within_memory(path):
            yield
    except InputError as error:
        error.path = error.path or path
        raise
    except Cancelled:
        raise
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError(
            phrase("The file was not found."), phrase("Check whether it was moved or renamed."), path
        ) from error
    except PermissionError as error:
        raise InputError(
            phrase("The file may not be read, or another program has locked it."),
            phrase("Close that program."),
            path,
        ) from error
    except ImportError as error:
        raise InputError(
            phrase(
                "The part of BearingLab that reads this file could not be loaded ({detail}).",
                detail=_detail(error),
            ),
            phrase("Install BearingLab again."),
            path,
        ) from error
    except Exception as error:  # the format libraries raise every kind for a damaged file
        raise InputError(
            _damaged(kind).given(detail=_detail(error)), phrase("Copy or export it again."), path
        ) from error


def _damaged(kind: str) -> Phrase:
    if not kind:
        return phrase("The file is damaged, cut off or of an unsupported kind ({detail}).")
    name = phrase("text") if kind == "text" else kind
    return phrase("The {kind} file is damaged, cut off or of an unsupported kind ({detail}).", kind=name)


def _detail(error: Exception) -> str:
    return " ".join(str(error).split())[:160] or type(error).__name__


def _read(kind: str, path: Path, control: Control, used: Used | None) -> list[Channel]:
    read = _reader(kind)
    if kind == "text" and used and path.stat().st_size > _LARGE_TEXT_BYTES:
        channels = _used_columns(path, control, used)
        # The whole file may need columns that its start did not. It is then read again in full.
        if not any(each.unread and (each.group or each in used(channels)) for each in channels):
            return channels
        del channels
    return interpret(read(path, control))


def _used_columns(path: Path, control: Control, used: Used) -> list[Channel]:
    from engine.reading.formats.text import read_text

    start = interpret(read_text(path, control, start_only=True))
    wanted = used(start)
    skipped = {
        each.number - 1 for each in start if not (each in wanted or each.role in _ALWAYS_READ or each.group)
    }
    return interpret(read_text(path, control, frozenset(skipped)))


def _reader(kind: str) -> Callable[[Path, Control], list[Channel]]:
    if kind not in READERS:
        raise _to_export(phrase("This is a {kind} file, which BearingLab does not read.", kind=kind), kind)
    module, function = READERS[kind].split(".")
    try:
        return getattr(import_module(f"engine.reading.formats.{module}"), function)
    except (ImportError, OSError, ValueError, NotImplementedError) as error:  # or a missing native library
        if kind not in _EXPORTS:
            raise ImportError(error) from error
        cause = phrase("This is a {kind} file, and this installation has no reader for it.", kind=kind)
        raise _to_export(cause, kind) from error


def _to_export(cause: Phrase, kind: str) -> InputError:
    remedy = phrase("Export it from the program that recorded it, as {formats:or}.")
    return InputError(cause, remedy.given(formats=_EXPORTS[kind].split(", ")))
