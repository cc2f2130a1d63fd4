"""One row of results. Its curves stay in the history until wanted, so a long batch takes little memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.diagnosis.result import Diagnosis
from engine.records import history


@dataclass(eq=False)
class Result:
    record: history.Record
    unkept: Diagnosis | None = None  # set only if the history could not store the diagnosis

    @classmethod
    def of(cls, record: history.Record, diagnosis: Diagnosis) -> Self:
        return cls(record, None if record.id else diagnosis)

    def diagnosis(self) -> Diagnosis:
        """Return the full diagnosis. This reads the disk, so call it in a background job."""
        (diagnosis,) = [self.unkept] if self.unkept else history.recall([self.record.id or 0])
        return diagnosis

    def kept_id(self) -> int:
        if self.record.id is None:
            cause = phrase("The history could not keep this diagnosis, so nothing can be added to it.")
            raise InputError(
                cause, phrase("Make the data folder writable, and diagnose it again."), self.record.path
            )
        return self.record.id

    def take(self, amended: Diagnosis) -> None:
        self.record = replace(self.record, findings=amended.findings)


def check_unchanged(diagnosis: Diagnosis, sha256: str) -> None:
    if diagnosis.measurement and diagnosis.measurement.sha256 != sha256:
        raise InputError(
            phrase("It has changed since it was diagnosed."),
            phrase("Diagnose it again."),
            diagnosis.source.path,
        )


class Diagnoses(Sequence[Diagnosis]):
    """The full diagnoses of some results. Each is read from disk on access, so use it in a background job."""

    def __init__(self, results: Sequence[Result]) -> None:
        self._results = results

    @property
    def ids(self) -> list[int]:
        return [each.record.id for each in self._results if each.record.id]

    @property
    def of_one_specimen(self) -> bool:
        """Return whether all are of one specimen. A serial number alone may recur in other jobs and lots."""
        filings = {(each.record.owner, each.record.specimen) for each in self._results}
        return len(filings) == 1 and all(serial for _, serial in filings)

    def __len__(self) -> int:
        return len(self._results)

    def __getitem__(self, at: Any) -> Any:
        return self._results[at].diagnosis()
