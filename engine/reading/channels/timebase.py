"""The sample rate that a time column gives over its whole length, and what is irregular about it."""

from dataclasses import dataclass

import numpy as np

from engine.core.curve import Array
from engine.core.language.phrases import Phrase, Text, phrase
from engine.core.notice import Notice, notice
from engine.core.units import find_unit
from engine.reading.channels.channel import Channel
from engine.reading.spellings import RATES_HZ

_MOST_POINTS = 100_000
# A column with no unit is in seconds only if milliseconds would mean a rate that no bench uses.
_LONGEST_BARE_STEP = 0.002
_DAY_S = 86_400
_LONGEST_PACKET = 256  # samples


@dataclass(frozen=True)
class Timebase:
    rate_hz: float | None = None
    remarks: tuple[Notice, ...] = ()
    doubt: Text = ""
    possible_hz: tuple[float, ...] = ()  # the candidate rates, where only the unit of time is in doubt


def rate_of_step(step_s: float, precision: float = 5e-6) -> float:
    """Return the roundest rate that agrees with a rounded step: 1.95312e-05 s gives 51,200 Hz."""
    rate = 1 / step_s
    rounded = (float(f"{rate:.{digits}g}") for digits in range(1, 12))
    return next((value for value in rounded if abs(value - rate) <= rate * precision), rate)


def timebase(clock: Channel) -> Timebase:
    at, times = _ticks(clock.values)
    counts, spans = np.diff(at), np.diff(times)
    if len(at) < 2 or (typical := float(np.median(spans))) <= 0:
        return Timebase(
            doubt=phrase("The time in “{name}” does not advance enough to give a rate.", name=clock.name)
        )
    jumps, scatter = _jumps(counts, spans, typical)
    step, wander = _fit(at, times, jumps)
    length = float(counts[~jumps].sum() * step)
    if step <= 0 or (wander > 0.01 * length and wander > 1.5 * typical):
        doubt = phrase("The time steps in “{channel}” are too uneven to give a rate.", channel=clock.name)
        return Timebase(remarks=(notice("time_too_uneven", channel=clock.name),), doubt=doubt)
    first_time = float(clock.values[at[0]])
    axis = find_unit(clock.metadata.unit or clock.metadata.axis_unit)
    unit = axis if axis and axis.quantity == "time" else find_unit(_implied_unit(first_time, step))
    if unit is None and step > _LONGEST_BARE_STEP:
        return _unit_in_doubt(clock.name, step, phrase("milliseconds"), (1e3, 1e6, 1e9))
    if unit is None and _is_day_number(first_time) and step < 1.01 / _DAY_S:
        return _unit_in_doubt(clock.name, step, phrase("days"), (1 / _DAY_S,))
    seconds = unit.factor if unit else 1.0
    missing = np.flatnonzero(np.isnan(clock.values))
    remarks = [notice("time_unreadable", **clock.position(first)) for first in missing[:1]]
    if jumps.any():
        first = int(jumps.argmax())
        lost = (spans[first] - counts[first] * step) * seconds
        where = at[first] + 1 + int(np.abs(np.diff(clock.values[at[first] : at[first + 1] + 1])).argmax())
        remarks.append(
            notice(
                "time_gap" if lost > 0 else "time_jump_back",
                seconds=abs(float(lost)),
                more=int(jumps.sum()) - 1,
                **clock.position(where),
            )
        )
    # Rounded time stamps give only a few different steps; a clock that jitters gives many.
    if scatter > 0.1 * step and len(np.unique(np.round(spans[~jumps] / step, 2))) > 8:
        remarks.append(notice("time_uneven"))
    precision = float(np.clip(2 * wander / length, 1e-9, 5e-4))
    return Timebase(rate_of_step(step * seconds, precision), tuple(remarks))


def _unit_in_doubt(name: str, step: float, other: Phrase, per_second: tuple[float, ...]) -> Timebase:
    doubt = phrase(
        "“{name}” advances by {step:.6g} a sample and names no unit: that is "
        "{in_seconds:.6g} Hz in seconds, or {in_other:.6g} Hz in {other}.",
        name=name,
        step=step,
        in_seconds=1 / step,
        in_other=per_second[0] / step,
        other=other,
    )
    counts_samples = abs(step - 1) < 1e-6
    return Timebase(
        doubt=doubt, possible_hz=() if counts_samples else tuple(n / step for n in (1, *per_second))
    )


def _is_day_number(stamp: float) -> bool:
    """Tell whether the stamp is a spreadsheet's or MATLAB's day number between 1982 and 2064."""
    return 30_000 < stamp < 60_000 or 723_960 < stamp < 753_960


def _implied_unit(stamp: float, step: float) -> str | None:
    """Return the unit that the size of a Unix time stamp or of a day number implies."""
    if _is_day_number(stamp) and 1 / step > RATES_HZ[1]:
        return "days"
    units = {"s": 1.0, "ms": 1e3, "µs": 1e6, "ns": 1e9}
    return next((name for name, per_second in units.items() if 1.2e9 < stamp / per_second < 2.5e9), None)


def _ticks(values: Array) -> tuple[Array, Array]:
    """Return sample numbers and their times. For a coarse clock, keep only the samples where it advances."""
    at = np.arange(0, len(values), len(values) // _MOST_POINTS + 1)
    times = values[at].astype(np.float64)
    known = np.isfinite(times)
    at, times = at[known], times[known]
    steps = np.diff(times)
    moved = np.flatnonzero(_starts_a_packet(steps) if len(steps) else steps) + 1
    if len(moved) < 0.99 * (len(at) - 1):
        at, times = at[moved], times[moved]
    return at, times - times[:1].sum()


def _starts_a_packet(steps: Array) -> Array:
    """Mark the steps that start a packet or, where there are no packets, every nonzero step.

    A receiver stamps each packet's samples as it unpacks them, so only the packets' own times count.
    """
    waits = steps > 2 * steps.mean()
    within = steps[~waits]
    in_packets = waits.sum() * _LONGEST_PACKET > len(steps) and steps[waits].sum() > 0.8 * steps.sum() > 0
    return waits if in_packets and within.std() > 0.5 * within.mean() else steps != 0


def _jumps(counts: Array, spans: Array, typical: float) -> tuple[Array, float]:
    """Return a mask of the time steps that are outliers, and the scatter of the others."""
    usual = np.abs(spans - typical) <= 1.01 * typical
    if not usual.any():
        return np.zeros(len(spans), bool), 0.0
    step = spans[usual].sum() / counts[usual].sum()
    strays = np.abs(spans - counts * step)
    rank = int(0.97 * (len(strays) - 1))
    scatter = float(np.partition(strays, rank)[rank])
    rounding = 1.01 * step if counts.min() != counts.max() else 0
    return strays > max(0.75 * step, 3 * scatter, rounding), scatter


def _fit(at: Array, times: Array, jumps: Array) -> tuple[float, float]:
    """Fit one least-squares time step to all stretches between jumps. Return it and the largest residual."""
    starts = np.append(0, np.flatnonzero(jumps) + 1)
    sizes = np.append(starts[1:], len(at)) - starts
    x, y = (each - (np.add.reduceat(each, starts) / sizes).repeat(sizes) for each in (at, times))
    step = float((x * y).sum() / max((x * x).sum(), 1e-300))
    return step, float(np.abs(y - step * x).max())
