"""The options that say how a recording was made, and which bench profile and model to use."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.core.errors import InputError
from engine.core.language.phrases import Phrase, phrase, tr
from engine.core.recording import BenchProfile, Setup, Source

if TYPE_CHECKING:
    from engine.learning.model import Model

_SETUP = {
    "--channel": ("channel", phrase("a name, part of one, a column number from 1, or all")),
    "--rate": ("sample_rate_hz", phrase("the sample rate in Hz")),
    "--rpm": ("rpm", phrase("the shaft speed")),
    "--bearing": ("bearing", phrase("a designation such as 6205-2RS, or a size such as 25x52")),
    "--turning-ring": ("turning_ring", phrase("inner, which is usual, or outer")),
    "--tacho": ("tacho", phrase("a channel of tacho or encoder pulses")),
    "--pulses": ("pulses_per_rev", phrase("the tacho's pulses per revolution")),
    "--unit": ("unit", phrase("such as g, m/s2 or V")),
    "--sensitivity": ("sensitivity_mv_per_g", phrase("in mV/g, for a signal in volts")),
}


def add_setup(verb: ArgumentParser) -> None:
    add_fields(verb, *_SETUP)
    add_profile(verb)


def add_fields(verb: ArgumentParser, *options: str) -> None:
    for option in options:
        _add_field(verb, option, *_SETUP[option])


def add_stretch(verb: ArgumentParser) -> None:
    _add_field(verb, "--start", "start_s", phrase("leave out what comes before this second"))
    _add_field(verb, "--end", "end_s", phrase("leave out what comes after this second"))


def add_profile(verb: ArgumentParser) -> None:
    verb.add_argument("--profile", metavar="NAME", help=tr("a saved bench profile"))


def setup_of(arguments: Namespace) -> Setup:
    return Setup(*(getattr(arguments, field.name, None) for field in fields(Setup)))


def source_of(arguments: Namespace, path: Path) -> Source:
    return Source(path, setup_of(arguments), arguments.start_s, arguments.end_s)


def bench_of(arguments: Namespace) -> BenchProfile | None:
    from engine.records.profiles import find_profile

    return find_profile(arguments.profile) if arguments.profile else None


def model_of(arguments: Namespace) -> "Model | None":
    from engine.records.model_file import load_model

    return load_model(arguments.model) if arguments.model else None


def _add_field(verb: ArgumentParser, option: str, field: str, meaning: Phrase) -> None:
    verb.add_argument(
        option, dest=field, type=partial(typed_field, field), metavar=option[2:].upper(), help=str(meaning)
    )


def typed_field(field: str, text: str) -> float | str | None:
    from engine.reading.setup_text import parse_field

    try:
        return parse_field(field, text)
    except InputError as error:
        raise ArgumentTypeError(str(error)) from error
