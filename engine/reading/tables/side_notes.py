"""Settings that stand beside a table's samples instead of above them, as oscilloscopes write them."""

from engine.reading.channels.metadata import Statement
from engine.reading.tables.cells import TextRow, kind_of


def take_side_notes(rows: list[TextRow], usual: str) -> tuple[list[TextRow], dict[int, list[Statement]]]:
    """Return the rows with the notes blanked out, and the notes by the column of their keys."""
    numeric = [index for index, kind in enumerate(usual) if kind in "nc"]
    samples = [
        row
        for row in rows
        if len(row) > numeric[-1] and all(kind_of(row[index]) in "nc" for index in numeric)
    ]
    width = max(map(len, rows))
    is_free = [kind == " " for kind in usual.ljust(width)]
    notes: dict[int, list[Statement]] = {}
    taken: set[int] = set()
    for key in range(width - 1):
        if (
            key in taken
            or not (is_free[key] and is_free[key + 1])
            or not any(_pair(row, key) for row in samples)
        ):
            continue
        notes[key] = [pair for row in rows if (pair := _pair(row, key))]
        # A third cell may hold the value's unit.
        taken |= {index for index in range(key, min(key + 3, width)) if is_free[index]}
    return [["" if index in taken else cell for index, cell in enumerate(row)] for row in rows], notes


def _pair(row: TextRow, key: int) -> Statement | None:
    is_pair = len(row) > key + 1 and kind_of(row[key]) == "t" and row[key + 1].strip()
    return (row[key].strip(), row[key + 1].strip()) if is_pair else None
