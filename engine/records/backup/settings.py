"""Restores a backup's small files: benches, limits, bearings, the letterhead, runs and work in progress."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec import json

from engine.core.bearings.bearing import Bearing
from engine.core.folders import data_folder
from engine.core.language.phrases import Phrase, phrase
from engine.core.recording import BenchProfile
from engine.inspection.grading.limits import Limits
from engine.records import catalogue, formats, limits, profiles, session
from engine.records.atomic import atomic_write
from engine.records.lab.items import folded
from engine.records.lab.relinking import without_command
from engine.records.migration import Format
from engine.records.trend import Choices
from engine.records.versioned import read_versioned, write_versioned

SET_ASIDE = "set aside"  # not shown
_NAMED: dict[str, tuple[type, Format, Callable[[], list[Any]], Callable[[Any], object]]] = {
    "profiles": (BenchProfile, formats.PROFILE, profiles.list_profiles, profiles.save_profile),
    "limits": (Limits, formats.LIMITS, limits.list_limits, lambda each: limits.save_limits(each, True)),
    "bearings": (Bearing, formats.BEARING, catalogue.list_bearings, catalogue.save_bearing),
}


def runs_ahead(members: Sequence[str]) -> tuple[str, ...]:
    """Return the folders of the runs for which this computer has watched files that the backup lacks."""
    home, known = data_folder(), set(members)
    runs = {PurePosixPath(member).parts[1] for member in members if member.startswith("trends/")}
    return tuple(
        f"trends/{run}/"
        for run in runs
        if any(path.relative_to(home).as_posix() not in known for path in home.glob(f"trends/{run}/*/*.json"))
    )


def restore_setting(
    member: str, staged: Path, unpacked: Mapping[Path, Path], is_ahead: bool
) -> tuple[bool, list[Phrase]]:
    """Merge the file unpacked at `staged`. Return whether anything was added, and any remarks.

    `unpacked` gives the present place of each of the backup's recordings. A run that `is_ahead` of the backup
    may be a new test in the same folder, so the backup's files of it are only set aside.
    """
    folder, target = member.partition("/")[0], data_folder() / member
    if folder in _NAMED and target.exists():
        return _restore_namesake(staged, *_NAMED[folder])
    if folder == "sessions":
        return _restore_session(staged, unpacked), []
    remarks = _remove_command(staged) if target.name == "choices.json" else []
    content = staged.read_bytes()
    json.decode(content)  # raises for a damaged file
    if target.exists() or is_ahead:
        if target.exists() and _same(target, staged):
            return False, []
        target = data_folder() / SET_ASIDE / hashlib.sha256(content).hexdigest()[:16] / member
        if target.exists():
            return False, []
        if target.name in ("letterhead.json", "choices.json"):
            remarks.append(phrase("Your own settings stay, and the backup's are in {path}.", path=target))
    with atomic_write(target) as stream:
        stream.write(content)
    return True, remarks


def _restore_namesake(
    staged: Path, kind: type, form: Format, listed: Callable[[], list[Any]], save: Callable[[Any], object]
) -> tuple[bool, list[Phrase]]:
    """Keep both of two different things with one name, by numbering the one from the backup."""
    theirs: Any = read_versioned(staged, kind, form)
    own = {folded(each.name): each for each in listed()}
    for number in count(1):
        name = theirs.name if number == 1 else f"{theirs.name} ({number})"
        if folded(name) not in own:
            break
        if replace(own[folded(name)], name=theirs.name) == theirs:
            return False, []
    save(replace(theirs, name=name))
    remark = phrase("Your own “{old}” differs, so the backup's is called “{new}”.", old=theirs.name, new=name)
    return True, [remark] if number > 1 else []


def _restore_session(staged: Path, unpacked: Mapping[Path, Path]) -> bool:
    """Put a dataset that was open into a slot of its own, from which the window offers it."""
    theirs = read_versioned(staged, session.Session, formats.SESSION)
    assert theirs
    entries = tuple(
        replace(each, source=replace(each.source, path=unpacked.get(each.source.path, each.source.path)))
        for each in theirs.entries
    )
    if not entries or any(each.entries in (entries, theirs.entries) for each in session.stored_sessions()):
        return False
    slot = next(slot for slot in count(1) if not session.session_folder(slot).exists())
    # Its manifest may not exist here, so the entries count as unsaved.
    session.save_session(session.Session(entries, edited=True, bench=theirs.bench), slot)
    return True


def _remove_command(staged: Path) -> list[Phrase]:
    """Take the alarm command out of a run's choices. Only someone at this computer may set one."""
    choices = read_versioned(staged, Choices, formats.TREND_CHOICES)
    assert choices
    write_versioned(staged, without_command(choices), formats.TREND_CHOICES)
    if not choices.settings.command:
        return []
    remark = phrase(
        "An alarm command was left out: {command}. Enter it again in the run's options if you trust it."
    )
    return [remark.given(command=" ".join(choices.settings.command))]


def _same(own: Path, staged: Path) -> bool:
    if own.name != "choices.json":
        return own.read_bytes() == staged.read_bytes()
    ours, theirs = (read_versioned(path, Choices, formats.TREND_CHOICES) for path in (own, staged))
    return ours is not None and without_command(ours) == theirs
