"""Parsers of option values, for argparse's `type`."""

from argparse import ArgumentTypeError

from engine.core.language.phrases import tr


def count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 1000:
        raise ArgumentTypeError(tr("give a whole number from 1 to 1000"))
    return int(text)


def named_pair(text: str) -> tuple[str, tuple[float, float]]:
    name, _, numbers = text.partition("=")
    low, _, high = numbers.partition(":")
    try:
        return name.strip(), (float(low), float(high or low))
    except ValueError as error:
        raise ArgumentTypeError(tr("'{text}' is not NAME=NUMBER or NAME=NUMBER:NUMBER", text=text)) from error


def band(text: str) -> tuple[float, float]:
    _, (low, high) = named_pair(f"={text}")
    if not 0 <= low < high:
        raise ArgumentTypeError(tr("give LOW:HIGH in Hz, such as 2000:4000"))
    return low, high
