"""What each file in `verbs/` declares."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from engine.command_line.console import Console
from engine.command_line.outputs import Output
from engine.core.language.phrases import Text


@dataclass(frozen=True)
class Verb:
    name: str
    summary: Text
    add_options: Callable[[ArgumentParser], None]
    run: Callable[[Namespace, Console], int]  # returns the exit status
    check: Callable[[Namespace], None] = lambda arguments: None  # raises InputError for a usage error
    outputs: Callable[[Namespace], list[Output]] | None = None  # None for a verb that writes nothing
    inputs: Callable[[Namespace], Iterable[Path]] = lambda arguments: ()
