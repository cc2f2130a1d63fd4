"""Who outranks whom, where several say how a recording was made."""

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
    """For each field, the first of these that states it.

    `typed` is the toolbar, `row` a manifest's row or a dialog's answers, and `options` the command line's.
    `name` is what the name of the file or its folder says.
    """
    values: dict[str, Any] = {}
    for setup in (bench, name, file, options, row, typed):
        values |= setup.stated()
    return Setup(**values)


def with_name(bench: BenchProfile | None, path: Path) -> BenchProfile | None:
    """Return the bench's answers for that file, whose name may give its speed."""
    if not (rpm := speed_in_name(path, bare=bool(bench and bench.speeds_in_names))):
        return bench
    bench = bench or BenchProfile("", _NOTHING)
    return replace(bench, setup=outranking(name=Setup(rpm=rpm), bench=bench.setup))


def with_word(source: Source, *, typed: Setup = _NOTHING, options: Setup = _NOTHING) -> Source:
    """Whatever loses is kept beside the winner, so that the diagnosis can say so."""
    setup = outranking(typed=typed, row=source.setup, options=options)
    lost: dict[str, Any] = {
        name: value
        for word in (source.setup, options)
        for name, value in word.stated().items()
        if value != getattr(setup, name)
    }
    return replace(source, setup=setup, overruled=Setup(**lost))
