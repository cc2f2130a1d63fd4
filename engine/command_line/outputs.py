"""Checks on output paths, which never replace an input, and replace other kinds of file only on request."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.core.errors import InputError
from engine.core.language.phrases import Phrase, phrase


@dataclass(frozen=True)
class Output:
    path: Path
    kind: Phrase  # such as "a BearingLab report"
    is_earlier: Callable[[Path], bool]  # whether an existing file is an earlier output of this kind


def report_output(path: Path) -> Output:
    from engine.reading.datasets.own_reports import is_report

    return Output(path, phrase("a BearingLab report"), is_report)


def model_output(path: Path) -> Output:
    from engine.records.model_file import is_model

    return Output(path, phrase("a BearingLab model"), is_model)


def manifest_inputs(*manifests: Path | None) -> Iterator[Path]:
    """Yield the path of each manifest and of every recording that it lists."""
    from engine.records.manifest import read_manifest

    for manifest in filter(None, manifests):
        yield manifest
        with suppress(InputError):  # the verb itself reports a faulty manifest
            yield from (entry.source.path for entry in read_manifest(manifest))


def check_outputs(outputs: Sequence[Output], inputs: Iterable[Path], overwrite: bool) -> None:
    """Raise InputError for an output that may not be written. An input folder stands for its recordings."""
    if not outputs:
        return
    from engine.reading.datasets.discovery import find_recordings

    # Searching folders is slow, and needed only if an output would replace a file of another kind.
    at_risk = any(os.path.isfile(each.path) and not each.is_earlier(each.path) for each in outputs)
    read = set(map(_identity, find_recordings(inputs) if at_risk else inputs))
    written = set()
    for output in outputs:
        identity = _identity(output.path)
        if identity in read:
            raise InputError(
                phrase("It is an input, and would be overwritten."),
                phrase("Choose another name."),
                output.path,
            )
        if identity in written:
            raise InputError(
                phrase("Two outputs would be written to it."), phrase("Choose another name."), output.path
            )
        written.add(identity)
        check_replaceable(output, overwrite)


def check_replaceable(output: Output, overwrite: bool) -> None:
    # Unlike Path, os.path does not raise for an inaccessible folder. The write reports that error later.
    if not os.path.exists(output.path):
        return
    if not os.path.isfile(output.path):
        raise InputError(
            phrase("It is a folder or a device."), phrase("Give the name of a file."), output.path
        )
    if not (overwrite or output.is_earlier(output.path)):
        raise InputError(
            phrase("It exists, and is not {kind}.", kind=output.kind),
            phrase("Choose another name, or add --overwrite to replace it."),
            output.path,
        )


def _identity(path: Path) -> object:
    """Return a key that is the same for every name of a file, links included."""
    with suppress(OSError, ValueError):
        status = path.stat()
        if status.st_ino:  # some network drives give no inode numbers
            return status.st_dev, status.st_ino
    with suppress(ValueError):
        return os.path.normcase(os.path.realpath(path))
    return path
