"""The Tuning tab's background work, and what it brings back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.core.control import Control
from engine.core.recording import BenchProfile, Entry
from engine.learning.validation.verdicts import Evaluation, Succession
from engine.records.model_file import load_model

if TYPE_CHECKING:
    from engine.learning.model import Model


@dataclass(frozen=True, eq=False)
class NewModel:
    model: Model
    entries: Sequence[Entry]
    succession: Succession | None = None


@dataclass(frozen=True, eq=False)
class Tested:
    found: Evaluation
    entries: Sequence[Entry]


def new_model(
    in_use: Model | None,
    entries: Sequence[Entry],
    bench: BenchProfile | None,
    make: Callable[[Control], Model],
    control: Control,
) -> NewModel:
    from engine.workflows.evaluate import succeeding

    model = make(control.part(0, 0.95))
    if not in_use:
        return NewModel(model, entries)
    if model.card.identity == in_use.card.identity:  # the same data, settings and seed: it is no new version
        card = replace(
            model.card, version=in_use.card.version, parent=in_use.card.parent, approver=in_use.card.approver
        )
        return NewModel(replace(model, card=card), entries)
    model, succession = succeeding(model, in_use, entries, bench, control.part(0.95, 1))
    return NewModel(model, entries, succession)


def tested(
    model: Model | Path, entries: Sequence[Entry], bench: BenchProfile | None, control: Control
) -> Tested:
    from engine.workflows.evaluate import evaluate

    return Tested(
        evaluate(load_model(model) if isinstance(model, Path) else model, entries, bench, control), entries
    )
