"""The user's program that is run at an alarm, so that the bench can stop itself."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from engine.core.errors import InputError
from engine.core.language.phrases import phrase

_FACTS = ("event", "severity", "channel", "location", "file", "folder")
_WAIT_S = 5  # time to wait for a failure; a slower program is left to finish by itself
_REMEDY = phrase("Give a program and its arguments, with quotes around any that holds a space.")
_CHECK_THE_RIG = phrase("Check the rig now.")


def parse_command(text: str) -> tuple[str, ...]:
    """Split the command into words, with the program's full path so that it runs from any folder."""
    splitter = shlex.shlex(text, posix=True)
    splitter.whitespace_split, splitter.commenters, splitter.escape = True, "", ""  # Windows paths hold \
    try:
        words = list(splitter)
    except ValueError as error:
        raise InputError(phrase("The alarm command has a quote that is never closed."), _REMEDY) from error
    if not words:
        return ()
    if not (program := shutil.which(words[0])):
        raise InputError(
            phrase("The alarm command “{name}” is not a program that can be run.", name=words[0]), _REMEDY
        )
    if program.lower().endswith((".bat", ".cmd")):
        raise InputError(
            phrase("A batch file runs in a shell, which could take a recording's name for a command."),
            phrase("Use a program, or a script after its interpreter, as in: python stop.py"),
        )
    # A script's path is usually relative to the current folder, which may differ at the next start.
    return str(Path(program).absolute()), *map(_located, words[1:])


def _located(word: str) -> str:
    with suppress(OSError):
        if Path(word).suffix and Path(word).is_file():
            return str(Path(word).absolute())
    return word


def command_text(command: Sequence[str]) -> str:
    return shlex.join(command)


def try_command(command: Sequence[str]) -> None:
    if not command:
        raise InputError(phrase("There is no alarm command to test."), _REMEDY)
    run_command(command, event="test")


def run_command(command: Sequence[str], **facts: object) -> None:
    """Run the command with one name=value argument per fact, so that no value can pass for an option."""
    words = [*command, *(f"{name}={facts.get(name) or ''}" for name in _FACTS)]
    try:
        process = subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, env=_environment()
        )
    except (OSError, ValueError) as error:
        raise InputError(
            phrase("The alarm command could not be started ({error}).", error=error), _CHECK_THE_RIG
        ) from error
    with suppress(subprocess.TimeoutExpired):
        if status := process.wait(_WAIT_S):
            raise InputError(
                phrase("The alarm command failed with status {status}.", status=status), _CHECK_THE_RIG
            )


def _environment() -> dict[str, str]:
    """Return the environment without a frozen build's library path, which would break another program."""
    environment = dict(os.environ)
    if getattr(sys, "frozen", False) and sys.platform == "linux":
        environment["LD_LIBRARY_PATH"] = environment.get("LD_LIBRARY_PATH_ORIG", "")
    return environment
