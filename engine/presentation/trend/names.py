"""The words for the state of each file of a run."""

from engine.core.chart import Tone
from engine.core.language.numbers import number
from engine.core.language.phrases import Phrase, clauses, listed, phrase, tr
from engine.endurance.levels import METRICS
from engine.endurance.result import Row, RunAxis, State
from engine.presentation.wording.damage import STAGE_NAMES
from engine.presentation.wording.notices import say

STATE_NAMES: dict[State, Phrase] = {
    "alarm": phrase("Alarm"),
    "warning": phrase("Warning"),
    "normal": phrase("Normal"),
    "baseline": phrase("Baseline"),
    "run_in": phrase("Before baseline"),
    "stopped": phrase("Rig stopped"),
    "bad_signal": phrase("Bad signal"),
}
STATE_TONES: dict[State, Tone] = {"alarm": "danger", "warning": "warning", "normal": "good"}
AXIS_TITLES: dict[RunAxis, Phrase] = {
    "hours": phrase("Running time (h)"),
    "revolutions": phrase("Revolutions (millions)"),
    "number": phrase("File number"),
}


def state_text(row: Row) -> str:
    return clauses(STATE_NAMES[row.state], STAGE_NAMES[row.severity] if row.severity else None)


def why_text(row: Row) -> str:
    if row.problem:
        return say(row.problem)
    if row.state == "alarm" and not row.over:
        return tr("Latched")
    return listed([METRICS[key].name for key in row.over])


def age_text(row: Row) -> str:
    parts = [f"{number(row.hours, ',.1f' if row.hours >= 10 else ',.2f')} h"] if row.hours else []
    if row.revolutions:
        parts.append(tr("{millions:,.4g} million revolutions", millions=row.revolutions / 1e6))
    return clauses(*parts)
