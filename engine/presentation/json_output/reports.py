"""A report's sections, and the self-test, as JSON."""

from collections.abc import Sequence
from typing import Any

from engine.core.language.choice import ENGLISH, speaking
from engine.presentation.reports.content import (
    Block,
    Heading,
    Table,
    Text,
)
from engine.presentation.reports.selftest import SelfTest


def sections_json(blocks: Sequence[Block]) -> list[dict[str, Any]]:
    """Return the text and the table rows under each heading."""
    sections: list[dict[str, Any]] = []
    for block in blocks:
        if isinstance(block, Heading):
            sections.append({"title": block.text, "text": [], "rows": []})
        elif isinstance(block, Text):
            sections[-1]["text"].append(block.text)
        elif isinstance(block, Table):
            titles = [getattr(column.name, "text", column.title) for column in block.columns]  # in English
            sections[-1]["rows"] += [dict(zip(titles, block.texts(row), strict=True)) for row in block.rows]
    return sections


def selftest_json(test: SelfTest) -> dict[str, object]:
    with speaking(ENGLISH):
        return {
            "passed": test.passed,
            "date": test.date.isoformat(timespec="seconds"),
            "system": dict(test.facts()),
            "checks": [
                vars(each) | {"name": str(each.name), "detail": str(each.detail)} for each in test.checks
            ],
        }
