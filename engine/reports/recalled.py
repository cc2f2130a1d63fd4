"""Diagnoses that stay in the history until a report asks for each."""

from collections.abc import Iterator, Sequence
from typing import Any

from engine.diagnosis.result import Diagnosis
from engine.storage.history import recall


class Recalled(Sequence[Diagnosis]):
    def __init__(self, ids: Sequence[int]) -> None:
        self._ids = ids

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, at: Any) -> Any:
        return Recalled(self._ids[at]) if isinstance(at, slice) else [*recall([self._ids[at]])].pop()

    def __iter__(self) -> Iterator[Diagnosis]:
        return recall(self._ids)
