"""Errors that are meant for the user to read, as opposed to bugs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, Self

from engine.core.language.phrases import Phrase, Text, phrase, together

Question = Literal["channel", "sample_rate_hz", "unit"]


class InputError(Exception):
    """Something given to the program cannot be used. It names the file, the cause and the remedy.

    Example:
        >>> bearinglab.Recording.from_array([0.1, 0.2], rate=0)
        Traceback (most recent call last):
        engine.core.errors.InputError: The sample rate “0” is not a positive number. Correct it.
    """

    def __init__(self, cause: Text, remedy: Text, path: Path | None = None) -> None:
        super().__init__(cause, remedy, path)
        self.cause = cause
        self.remedy = remedy
        self.path = path

    def __str__(self) -> str:
        return f"{self.path}: {self.explanation}" if self.path else str(self.explanation)

    @property
    def explanation(self) -> Phrase:
        """Return the cause and remedy without the path, for places that already show the file's name."""
        return together(self.cause, self.remedy)

    def detached(self) -> Self:
        """Return this error without its traceback, so that storing it does not keep the samples in memory."""
        self.__cause__ = self.__context__ = None
        return self.with_traceback(None)


class OpenQuestion(InputError):
    """The file is readable, but leaves open something that must never be guessed."""

    def __init__(
        self, question: Question, cause: Text, remedy: Text, path: Path | None, options: tuple[str, ...] = ()
    ) -> None:
        super().__init__(cause, remedy, path)
        self.question = question
        self.options = options

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.question, self.cause, self.remedy, self.path, self.options)


class Cancelled(Exception):
    """The user stopped the job."""


@contextmanager
def within_memory(path: Path) -> Iterator[None]:
    """Turn running out of memory into an InputError for this file, so that a batch can go on."""
    try:
        yield
    except Exception as error:
        # Some libraries catch MemoryError and raise an error of their own.
        ran_out = any(isinstance(each, MemoryError) for each in (error, error.__context__))
        if isinstance(error, InputError) or not ran_out:
            raise
        raise InputError(
            phrase("The file does not fit in memory."),
            phrase("Choose one channel, or export a shorter stretch."),
            path,
        ) from error
