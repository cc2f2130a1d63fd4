"""How often the program and each model were right, on the bearings that the lab has opened."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.core.errors import InputError
from engine.diagnosis.result import Findings
from engine.learning.card import ModelCard
from engine.learning.validation.verdicts import Tally
from engine.records import history
from engine.records.encoding import from_json
from engine.records.history_file import opened
from engine.records.lab import store
from engine.records.lab.items import Teardown
from engine.records.model_file import read_card
from engine.records.model_list import load_model_list


@dataclass(frozen=True)
class Checked:
    """The program's own verdict on one recording, beside what the teardown found."""

    specimen: str
    file: Path
    model: ModelCard | None
    findings: Findings
    teardown: Teardown
    trained_on: bool

    @property
    def tally(self) -> Tally:
        truth = {each.place for each in self.teardown.damage}
        if self.findings.outcome in ("healthy", "nothing_found"):
            return "missed" if truth else "right"
        if self.findings.verdict != "fault":
            return "undecided"
        if not truth:
            return "false_alarms"
        named = {fault.location for fault in self.findings.faults}
        if not named:  # a model's class with no place
            return "right" if self.findings.label == self.teardown.label else "undecided"
        return "right" if named <= truth or (named == {"combined"} and len(truth) > 1) else "wrong_place"


@dataclass(frozen=True)
class TrackRecord:
    model: ModelCard | None  # None for the program with no model
    checked: tuple[Checked, ...]  # without the recordings that the model was trained on
    trained_on: int

    @property
    def counts(self) -> Counter[Tally]:
        return Counter(each.tally for each in self.checked)

    @property
    def bearings(self) -> int:
        return len({each.teardown.owner or each.teardown.id for each in self.checked})


def track_records() -> list[TrackRecord]:
    """Return the program's record, then each model's. A recording counts once, by its last verdict."""
    latest: dict[str, dict[tuple[str, str], Checked]] = {"": {}}
    with opened(to_read=True) as database:
        for teardown in store.every(database, Teardown):
            # Other diagnoses of the same signals count too, such as those by a later model.
            rows = database.execute(
                "SELECT sha256, part, d.specimen, d.file, card, d.finding FROM diagnoses signed "
                "JOIN diagnoses d USING (sha256, part) LEFT JOIN models ON key = d.model "
                f"WHERE signed.uid {store.AMONG} ORDER BY d.at",
                [store.packed(teardown.diagnoses)],
            )
            for sha256, part, specimen, file, card, finding in rows:
                model = history.card_in(card) if card else None
                trained_on = bool(model and any(each.sha256 == sha256 for each in model.files))
                checked = Checked(
                    specimen, Path(file), model, from_json(finding, Findings), teardown, trained_on
                )
                latest.setdefault(model.identity if model else "", {})[sha256, part] = checked
    groups = [list(own.values()) for own in latest.values() if own]
    return [
        TrackRecord(
            own[0].model,
            tuple(each for each in own if not each.trained_on),
            sum(each.trained_on for each in own),
        )
        for own in groups
    ]


def torn_down(ids: Sequence[int] | None) -> list[tuple[history.Record, Teardown]]:
    """Return those of the diagnoses, or of all diagnoses, that have a teardown, each with its last one."""
    with opened(to_read=True) as database:
        teardowns = store.every(database, Teardown)
        last = {uid: teardown for teardown in teardowns for uid in teardown.diagnoses}
        uids = last.keys() if ids is None else last.keys() & history.uids_of(database, ids)
        teardown_of = {id: last[uid] for id, uid in history.uids_by_id(database, uids).items()}
        records = history.records_with_ids(database, teardown_of)
    pairs = [(each, teardown_of[each.id]) for each in records if each.id]
    return sorted(pairs, key=lambda pair: pair[1].at)


def model_names() -> dict[str, str]:
    """Return the file name of each listed model, by its identity."""
    names: dict[str, str] = {}
    with suppress(InputError):
        for path in load_model_list().paths:
            with suppress(InputError):
                names.setdefault(read_card(path).identity, path.stem)
    return names
