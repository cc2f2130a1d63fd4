"""Manifests: a table with one row per recording, which a technician can edit in a spreadsheet."""

import csv
import io
import os
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from engine.core.errors import InputError
from engine.core.formulas import guarded, unguarded
from engine.core.language.phrases import phrase
from engine.core.recording import Entry, Setup, Source
from engine.core.units import find_unit
from engine.reading import limits, spellings
from engine.reading.datasets.conditions import condition_named
from engine.reading.datasets.labels import unify_spellings
from engine.reading.datasets.manifest_rows import COLUMNS, column_names, is_manifest, manifest_rows
from engine.reading.setup_text import parse_field, parse_location, stored_text
from engine.reading.tables.cells import TextRow
from engine.records.atomic import atomic_write
from engine.records.digest import digest_of
from engine.records.formats import MANIFEST

__all__ = ["OpenedManifest", "is_manifest", "open_manifest", "read_manifest", "write_manifest"]

_TOTALS = ("Total", "TOTAL", "合计", "总计")  # not shown


class OpenedManifest(NamedTuple):
    entries: Sequence[Entry]
    path: Path
    digest: str | None


def open_manifest(path: Path) -> OpenedManifest:
    digest = digest_of(path)  # first, so that an edit made during the reading counts as a change
    return OpenedManifest(read_manifest(path), path, digest)


def read_manifest(path: Path) -> list[Entry]:
    title, header, rows = manifest_rows(path)
    names = column_names(header)
    if twice := next((name for name in names if name and names.count(name) > 1), None):
        raise InputError(
            phrase("Two columns are headed “{name}”.", name=twice), phrase("Remove or rename one."), path
        )
    headings = _note_headings(header)
    entries = []
    for number, row in enumerate(rows, len(title) + 2):
        cells = [unguarded(cell.strip()) for cell in row]
        if row == header or _is_filler(cells, names.index("file")):
            continue
        try:
            if any(cells[len(header) :]):
                raise InputError(
                    phrase("It has more cells than the header."), phrase("Put text with a comma in quotes.")
                )
            known = {name: cell for name, cell in zip(names, cells, strict=False) if name}
            notes = {
                key: cell
                for key, name, cell in zip(headings, names, cells, strict=False)
                if cell and not name
            }
            entries.append(_entry(known, notes, path.absolute().parent))
        except InputError as error:
            raise InputError(
                phrase("Row {number}: {cause}", number=number, cause=error.cause), error.remedy, path
            ) from error
    if not 0 < len(entries) <= limits.MOST_FILES:
        raise InputError(
            phrase("The manifest lists {count:,} recordings.", count=len(entries)),
            phrase("List from 1 to {most:,}.", most=limits.MOST_FILES),
            path,
        )
    return unify_spellings(entries)


def write_manifest(entries: Sequence[Entry], path: Path, origin: Path | None = None) -> None:
    """Write a manifest, keeping the title and comment lines of `origin`, or else of the file it replaces."""
    title, comments, closing = _remarks_of(
        origin or path, {entry.source.path.absolute() for entry in entries}
    )
    notes = list(dict.fromkeys(key for entry in entries for key in entry.notes))
    text = io.StringIO()
    table = csv.writer(text)
    table.writerows(title)
    table.writerow(map(guarded, [*COLUMNS[:-1], *notes, COLUMNS[-1]]))
    for entry in entries:
        source = entry.source
        table.writerows(comments.pop(source.path.absolute(), []))
        values = asdict(source.setup) | {
            "file": _written_path(source.path, path.absolute().parent),
            "label": entry.label,
            "location": entry.location,
            "specimen": entry.specimen,
            "start_s": source.start_s,
            "end_s": source.end_s,
        }
        cells = [stored_text(values[name]) for name in COLUMNS[:-1]]
        cells += [entry.notes.get(key, "") for key in notes]
        table.writerow([*map(guarded, cells), MANIFEST.version])
    table.writerows(closing)
    with atomic_write(path) as stream:
        # Without the byte-order mark, Excel takes UTF-8 for the local code page.
        stream.write(text.getvalue().encode("utf-8-sig", "replace"))


def _remarks_of(
    path: Path, kept: set[Path]
) -> tuple[list[TextRow], dict[Path, list[TextRow]], list[TextRow]]:
    """Return the lines above the header, the comments above each `kept` file, and the closing comments."""
    try:
        title, header, rows = manifest_rows(path, keep_spaces=True)
    except InputError:
        return [], {}, []
    column = column_names(header).index("file")
    comments: dict[Path, list[TextRow]] = {}
    waiting: list[TextRow] = []
    for row in rows:
        cells = [unguarded(cell.strip()) for cell in row]
        if _is_comment(cells):
            waiting.append(cells[:1])
        elif waiting and (file := _read_path("".join(cells[column:][:1]), path.absolute().parent)) in kept:
            comments.setdefault(file, []).extend(waiting)
            waiting = []
    return [[guarded(unguarded(cell)) for cell in row] for row in title], comments, waiting


def _is_comment(cells: TextRow) -> bool:
    return bool(cells) and cells[0].startswith(("# ", "```")) and not any(cells[1:])


def _is_filler(cells: TextRow, file_column: int) -> bool:
    """Return whether a row is empty, or holds only units, totals or a comment."""
    filled = [cell for cell in cells if cell]
    if _is_comment(cells):
        return True
    if cells and cells[0] in _TOTALS and len(filled) < len(cells):
        return True
    has_file = any(cells[file_column : file_column + 1])
    return not has_file and all(find_unit(cell) or cell[0] in "([-" or cell == "mV/g" for cell in filled)


def _entry(cells: dict[str, str], notes: dict[str, str], folder: Path) -> Entry:
    version = max(spellings.readings(cells.get("manifest_version", "")), default=1)
    MANIFEST.refuse_newer(version, None)
    MANIFEST.migrate(cells, int(max(version, 1)), None)
    if not cells.get("file"):
        raise InputError(phrase("It names no file."), phrase("Fill in the file, or delete the row."))

    def value(name: str) -> Any:
        return parse_field(name, cells.get(name, ""))

    setup = Setup(**{field.name: value(field.name) for field in fields(Setup)})
    source = Source(_read_path(cells["file"], folder), setup, value("start_s"), value("end_s"))
    label = cells.get("label", "")
    location = parse_location(cells.get("location", "")) or condition_named(label)
    return Entry(source, label, location, cells.get("specimen", ""), notes)


def _note_headings(header: TextRow) -> TextRow:
    headings: TextRow = []
    for number, cell in enumerate(header, 1):
        heading = unguarded(cell.strip()) or f"column {number}"
        headings.append(f"{heading} {number}" if heading in headings else heading)
    return headings


def _read_path(text: str, folder: Path) -> Path:
    # Explorer's "Copy as path" adds the quotes.
    text = text.strip('"').replace("\\", "/")
    return Path(text) if PureWindowsPath(text).drive else Path(os.path.normpath(folder / text))


def _written_path(path: Path, folder: Path) -> str:
    """Return the path to write: relative if the file is near the manifest, so both can be moved together."""
    if PureWindowsPath(path).drive and not path.is_absolute():
        return path.as_posix()
    path = path.absolute()
    near = path.is_relative_to(folder) or (path.is_relative_to(folder.parent) and len(folder.parts) > 2)
    return (Path(os.path.relpath(path, folder)) if near else path).as_posix()
