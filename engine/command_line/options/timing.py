"""The options that give the date order and the interval, where a run's files do not show them."""

from argparse import ArgumentParser

from engine.core.language.phrases import tr


def add_timing(verb: ArgumentParser) -> None:
    verb.add_argument(
        "--dates",
        choices=("day-first", "month-first", "year-first"),
        help=tr("how the files' names give them"),
    )
    verb.add_argument(
        "--interval", type=float, metavar="SECONDS", help=tr("between files that have no times")
    )
