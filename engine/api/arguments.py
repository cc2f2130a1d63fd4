"""From the arguments of the API's functions to the engine's own types."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from engine.core.bearings.bearing import Bearing, Geometry
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.recording import ALL_CHANNELS, BenchProfile, Entry, Recording, Setup, Source
from engine.reading.datasets.discovery import find_recordings
from engine.reading.precedence import with_overrides
from engine.reading.setup_text import parse_field, stored_text
from engine.records.catalogue import check_bearing, find_bearing
from engine.records.manifest import read_manifest
from engine.records.profiles import find_profile

PathLike = str | os.PathLike[str]
Labelled = PathLike | Iterable[Sequence[Any]]

# The options are named as on the command line.
_FIELDS = {
    "channel": "channel",
    "rate": "sample_rate_hz",
    "rpm": "rpm",
    "bearing": "bearing",
    "turning_ring": "turning_ring",
    "tacho": "tacho",
    "pulses": "pulses_per_rev",
    "unit": "unit",
    "sensitivity": "sensitivity_mv_per_g",
}


def is_path(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def setup_of(options: dict[str, Any]) -> tuple[Setup, BenchProfile | None]:
    """Return what the options say of a recording, checked as typed text is, and the bench that they name."""
    stated = {name: value for name, value in options.items() if value is not None and name != "profile"}
    if unknown := sorted(stated.keys() - _FIELDS.keys()):
        raise TypeError(f"Unknown option {unknown[0]!r}. Use one of {', '.join(_FIELDS)}, profile.")
    values: dict[str, Any] = {
        _FIELDS[name]: parse_field(_FIELDS[name], stored_text(value)) for name, value in stated.items()
    }
    return Setup(**values), find_profile(options["profile"]) if options.get("profile") else None


def bearing_of(given: str | int | Geometry | None) -> Bearing | None:
    if not isinstance(given, Geometry):
        return None if given is None else find_bearing(str(given))
    check_bearing(bearing := Bearing.from_geometry("given geometry", given))  # not shown
    return bearing


def sources_in(paths: Iterable[PathLike], setup: Setup) -> list[Source]:
    return [Source(path, setup) for given in paths for path in find_recordings([Path(given)])]


@contextmanager
def entries_of(labelled: Labelled, setup: Setup) -> Iterator[list[Entry]]:
    """Yield a manifest's rows, or those of a list. Arrays are put in files that last as long as the block."""
    if isinstance(labelled, str | os.PathLike):
        yield [_with_setup(entry, setup) for entry in read_manifest(Path(labelled))]
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        entries = []
        for number, (given, label, *specimen) in enumerate(labelled, 1):
            source = Source(Path(given)) if is_path(given) else _saved(given, Path(folder, f"{number}.npy"))
            entry = Entry(source, str(label), specimen="".join(map(str, specimen)))
            entries.append(_with_setup(entry, setup))
        yield entries


def _with_setup(entry: Entry, setup: Setup) -> Entry:
    return replace(entry, source=with_overrides(entry.source, options=setup))


def _saved(given: object, path: Path) -> Source:
    if not isinstance(given, Recording):
        cause = phrase(
            "A labelled recording must be a path or a Recording, not {kind}.", kind=type(given).__name__
        )
        raise InputError(cause, phrase("Use Recording.from_array for an array."))
    if given.source:
        return Source(given.source.path, given.setup, given.source.start_s, given.source.end_s)
    np.save(path, np.column_stack([signal.samples for signal in given.signals]))
    channel = ALL_CHANNELS if len(given.signals) > 1 else "1"
    return Source(path, Setup(channel, given.sample_rate_hz, given.rpm, unit=given.signals[0].unit))
