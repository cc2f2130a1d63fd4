"""The order of precedence among the sources of a recording's setup."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.core.recording import BenchProfile, Setup, Source
from engine.reading.speed.names import speed_in_name

_NOTHING = Setup()


def outranking(
    *,
    typed: Setup = _NOTHING,
    row: Setup = _NOTHING,
    options: Setup = _NOTHING,
    file: Setup = _NOTHING,
    name: Setup = _NOTHING,
    bench: Setup = _NOTHING,
) -> Setup:
    """Return a setup that takes each field from the first parameter that states it.

    `typed` is the toolbar, `row` a manifest's row or a dialog's answers, and `options` the command line's.
    `name` is what the name of the file or its folder says.
    """
    values: dict[str, Any] = {}
    for setup in (bench, name, file, options, row, typed):
        values |= setup.stated()
    return Setup(**values)


def with_name(bench: BenchProfile | None, path: Path) -> BenchProfile | None:
    """Return the bench profile, with its speed replaced by any that the file's or folder's name gives."""
    if not (rpm := speed_in_name(path, bare=bool(bench and bench.speeds_in_names))):
        return bench
    bench = bench or BenchProfile("", _NOTHING)
    return replace(bench, setup=outranking(name=Setup(rpm=rpm), bench=bench.setup))


def with_overrides(source: Source, *, typed: Setup = _NOTHING, options: Setup = _NOTHING) -> Source:
    """Merge `typed` and `options` into the source, keeping overruled values for the diagnosis to report."""
    setup = outranking(typed=typed, row=source.setup, options=options)
    lost: dict[str, Any] = {
        name: value
        for word in (source.setup, options)
        for name, value in word.stated().items()
        if value != getattr(setup, name)
    }
    return replace(source, setup=setup, overruled=Setup(**lost))
