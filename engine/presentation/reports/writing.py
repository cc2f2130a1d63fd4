"""Helpers that the PDF and HTML writers share."""

from collections.abc import Iterator, Sequence

from engine.core.control import Control
from engine.core.language.phrases import Phrase, phrase, tr
from engine.presentation.reports.content import Block, Facts, Report
from engine.presentation.reports.shapes import LETTER_WIDTH, rough_width
from engine.presentation.reports.style import SHORT_FACT

WRITING = phrase("Writing section {done:,} of {total:,}")


def chapters_of(report: Report, control: Control, stage: Phrase) -> Iterator[Sequence[Block]]:
    total = len(report.chapters)
    for done, chapter in enumerate(report.chapters):
        control.progress(stage.given(done=done + 1, total=total), done / total)
        yield chapter()


def signature_captions(role: str) -> list[str]:
    """Return the captions that go below the lines for a signer's name, signature and date."""
    return [role, tr("Signature"), tr("Date")]


def fact_lines(facts: Facts) -> list[list[tuple[str, str]]]:
    """Return the facts grouped into lines. Two neighbours share a line if both values are short."""
    lines: list[list[tuple[str, str]]] = []
    room_left = False
    for name, value in facts.pairs:
        if value:
            short = rough_width(value, 1) <= SHORT_FACT * LETTER_WIDTH
            if short and room_left:
                lines[-1].append((name, value))
            else:
                lines.append([(name, value)])
            room_left = short and not room_left
    return lines
