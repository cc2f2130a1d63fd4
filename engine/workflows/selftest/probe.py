"""One step of the self-test."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.core.control import Control
from engine.core.language.phrases import Text, phrase

CHINESE = "zh"  # hard-coded, since a build that lost its catalogue would not list the language

ProbeResult = tuple[bool, Text]  # whether it passed, and what was measured


@dataclass(frozen=True)
class Probe:
    """A self-test step. It imports its own libraries, so that a missing one fails this step alone."""

    name: Text
    run: Callable[[Control], ProbeResult]
    weight: float = 1  # its share of the progress bar


def near(found: float, true: float, unit: str, within: float = 0.01) -> ProbeResult:
    """Check that `found` is near `true`. The tolerance `within` is a share of the true value."""
    detail = phrase("{found:,.5g} {unit} where {true:,.5g} is right", found=found, true=true, unit=unit)
    return abs(found / true - 1) < within, detail


def at_most(difference: float, limit: float) -> ProbeResult:
    detail = phrase("differs by {difference:.1e} (limit {limit:.0e})", difference=difference, limit=limit)
    return difference < limit, detail
