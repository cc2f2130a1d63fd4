"""The user's program that is run at an alarm, so that the bench can stop itself."""

import os
import re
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
# One piece of a word. An apostrophe is a quotation mark only in a pair that ends like a quotation, so that
# the one in C:\Users\O'Brien stays. A backslash escapes nothing, since Windows paths hold them.
_PIECE = re.compile(
    r"""
      "([^"]*)"
    | (?<![^\s"]) '(.*?)' (?!\w)     # a quotation that begins a word
    | (?<=\S) '([^'"]*)(?<!\s)' (?!\w)  # one within a word, as in --name='a b'
    | ([^\s'"]+ | (?<=\S)')          # plain text
    """,
    re.VERBOSE | re.DOTALL,
)


def parse_command(text: str) -> tuple[str, ...]:
    """Split the command into words, with the program's full path so that it runs from any folder."""
    words = _words(text)
    if not words:
        return ()
    no_program = phrase("The alarm command “{name}” is not a program that can be run.", name=words[0])
    if not (program := shutil.which(words[0])):
        raise InputError(no_program, _REMEDY)
    with_interpreter = phrase("Use a program, or a script after its interpreter, as in: python stop.py")
    if program.lower().endswith((".bat", ".cmd")):
        raise InputError(
            phrase("A batch file runs in a shell, which could take a recording's name for a command."),
            with_interpreter,
        )
    if not _can_start(Path(program)):
        raise InputError(no_program, with_interpreter)
    # A script's path is usually relative to the current folder, which may differ at the next start.
    return str(Path(program).absolute()), *map(_located, words[1:])


def _words(text: str) -> list[str]:
    words, at = [], 0
    while text[at:].strip():
        word, at = "", len(text) - len(text[at:].lstrip())
        while piece := _PIECE.match(text, at):
            word, at = word + "".join(filter(None, piece.groups())), piece.end()
        if text[at : at + 1].strip():
            raise InputError(phrase("The alarm command has a quote that is never closed."), _REMEDY)
        words.append(word)
    return words


def _can_start(program: Path) -> bool:
    """Return whether the system can start this file. `shutil.which` accepts any script."""
    if sys.platform == "win32":
        return program.suffix.lower() in (".exe", ".com")
    with suppress(OSError), program.open("rb") as file:  # an unreadable program may still run
        head = file.read(64)
        return head.startswith(b"#!") or b"\0" in head
    return True


def _located(word: str) -> str:
    with suppress(OSError):
        if Path(word).suffix and Path(word).is_file():
            return str(Path(word).absolute())
    return word


def command_text(command: Sequence[str]) -> str:
    return " ".join(map(_quoted, command))


def _quoted(word: str) -> str:
    if '"' in word:
        return shlex.quote(word)
    return word if re.fullmatch(r"[^\s']+", word) else f'"{word}"'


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
    """Return the environment without our own folders, whose libraries would break another program."""
    if not (bundle := getattr(sys, "_MEIPASS", None)):
        return dict(os.environ)
    environment = {}
    for name, value in os.environ.items():
        if others := [each for each in value.split(os.pathsep) if not Path(each).is_relative_to(bundle)]:
            environment[name] = os.pathsep.join(others)
    return environment
