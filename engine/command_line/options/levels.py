"""The options that give an endurance run's warning, alarm and stop levels, each with its unit."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

from engine.command_line.options.recording import typed_field
from engine.command_line.options.values import named_pair
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr

if TYPE_CHECKING:
    from engine.endurance.levels import Levels
    from engine.endurance.result import Trend

_OF_THE_SIGNAL = ("rms", "peak")


def add_levels(verb: ArgumentParser) -> None:
    verb.add_argument("--level", type=_level, action="append", default=[], metavar="METRIC=WARNING:ALARM")
    verb.add_argument(
        "--stop-rms", type=_stop, metavar="LEVEL", help=tr("at which the test is to end, as in 2.5g")
    )
    verb.add_argument(
        "--stop-length", type=float, metavar="MM", help=tr("of the defect, at which it is to end")
    )


def levels_of(arguments: Namespace) -> "tuple[dict[str, Levels], float | None]":
    """Return the warning and alarm levels by metric, and the stop level, converted to the trend's unit."""
    from engine.core.units import conversion, find_unit
    from engine.endurance.levels import Levels

    given = find_unit(arguments.unit)
    # A level is not scaled by a --unit of volts: volts are trended as g once any sensitivity is known.
    bare = given.factor if given and given.quantity == "vibration" else 1

    def scaled(value: float, unit: str | None, name: str = "rms") -> float:
        return value * (conversion(unit, None)[0] if unit else bare if name in _OF_THE_SIGNAL else 1)

    typed = {
        name: Levels(*(scaled(each, unit, name) for each in pair)) for name, pair, unit in arguments.level
    }
    return typed, scaled(*arguments.stop_rms) if arguments.stop_rms else None


def check_unit(arguments: Namespace, trend: "Trend") -> None:
    from engine.core.units import conversion
    from engine.endurance.levels import METRICS

    stop = [("rms", *arguments.stop_rms)] if arguments.stop_rms else []
    for name, _, unit in [*arguments.level, *stop]:
        for channel in trend.channels if unit else ():
            if conversion(unit, None)[1] != (own := METRICS[name].unit_for(channel.unit)):
                raise InputError(
                    phrase(
                        "A level is given in {unit}, but {name} is in {own}.",
                        unit=unit,
                        name=METRICS[name].name,
                        own=own or phrase("no unit"),
                    ),
                    phrase("Give the recordings' unit and sensitivity, or the level without a unit."),
                    trend.folder,
                )


def _level(text: str) -> tuple[str, tuple[float, float], str | None]:
    name, _, rest = text.partition("=")
    numbers, unit = _with_unit(rest)
    return *named_pair(f"{name}={numbers}"), unit


def _stop(text: str) -> tuple[float, str | None]:
    number, unit = _with_unit(text)
    try:
        return float(number), unit
    except ValueError as error:
        raise ArgumentTypeError(tr("give a number and its unit, such as 2.5g")) from error


def _with_unit(text: str) -> tuple[str, str | None]:
    numbers = re.split(r"(?<=[\d.])\s*(?=[^\W\d_eE])", text, maxsplit=1)
    return numbers[0], str(typed_field("unit", numbers[1])) if numbers[1:] else None
