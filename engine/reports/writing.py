"""What the writers of pages share."""

from collections.abc import Iterator, Sequence

from engine.control import Control
from engine.reports.content import Block, Facts, Report
from engine.reports.shapes import rough_width
from engine.reports.style import SHORT_FACT


def chapters_of(report: Report, control: Control, stage: str) -> Iterator[Sequence[Block]]:
    for done, chapter in enumerate(report.chapters):
        control.progress(f"{stage} {done + 1:,} of {len(report.chapters):,}", done / len(report.chapters))
        yield chapter()


def fact_lines(facts: Facts) -> list[list[tuple[str, str]]]:
    """Neighbours that are both short share a line."""
    lines: list[list[tuple[str, str]]] = []
    room_left = False
    for name, value in facts.pairs:
        if value:
            short = rough_width(value, 1) <= SHORT_FACT * 0.62
            if short and room_left:
                lines[-1].append((name, value))
            else:
                lines.append([(name, value)])
            room_left = short and not room_left
    return lines
