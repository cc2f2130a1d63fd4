"""Points that were measured before a run's setup was changed, and whose files can no longer be read again."""

from collections.abc import Sequence
from dataclasses import replace

from engine.core.units import conversion
from engine.diagnosis.damage.severity import UNMEASURED
from engine.endurance.levels import METRICS
from engine.endurance.points import Point

_IN_ANY_SETUP = ("rms", "peak", "crest_factor", "kurtosis", "temperature")
_SAME_SPEED = 0.02  # the search for fault lines covers an error of this size


def carried_over(earlier: Sequence[Point], present: Sequence[Point]) -> list[Point]:
    """Return the `earlier` points in terms of the setup that the `present` ones were measured with.

    Levels are converted to the new unit and sensitivity. Values that depended on a bearing, rate or speed
    that has since been corrected are dropped, and so are the points of a channel that is no longer read.
    """
    if not present:
        return list(earlier)
    latest = {each.channel: each for each in present}
    if _each_file_names_its_channel(earlier):
        latest = {each.channel: present[-1] for each in earlier}
    # A speed that differs from file to file was stated by the files, so a change of setup leaves it alone.
    one_speed = all(len({each.source.setup.rpm for each in points}) == 1 for points in (earlier, present))
    return [_converted(each, like, one_speed) for each in earlier if (like := latest.get(each.channel))]


def _each_file_names_its_channel(points: Sequence[Point]) -> bool:
    """Return whether there are several files, each with one channel that no other file has."""
    channels, files = {each.channel for each in points}, {each.identity for each in points}
    return len(points) > 1 and len(channels) == len(files) == len(points)


def _converted(point: Point, like: Point, one_speed: bool) -> Point:
    """Return `point` as if it had been measured with the setup of `like`."""
    before, now = point.source.setup, like.source.setup
    old, new = (conversion(each.unit, each.sensitivity_mv_per_g)[0] for each in (before, now))
    rpm, gain = now.rpm if one_speed else before.rpm, new / old
    same_speed = abs((rpm or 0) - (before.rpm or 0)) <= _SAME_SPEED * (rpm or 0)
    same_rate = abs(like.sample_rate_hz / point.sample_rate_hz - 1) <= _SAME_SPEED
    same_lines = (
        same_speed and same_rate and (point.bearing, before.turning_ring) == (like.bearing, now.turning_ring)
    )
    values = {}
    for key, value in point.values.items():
        metric = METRICS[key]
        if metric.kind == "velocity":
            if same_rate and point.unit == like.unit:
                values[key] = value * gain
        elif same_lines or key in _IN_ANY_SETUP:
            values[key] = value * gain if metric.unit is None else value
    point = replace(
        point,
        source=replace(point.source, setup=replace(now, channel=before.channel, rpm=rpm)),
        unit=like.unit,
        rpm=point.rpm if same_speed else rpm,
        bearing=like.bearing,
        sample_rate_hz=like.sample_rate_hz,
        values=values,
        spectrum=point.spectrum * gain,
        extent=point.extent if same_lines and gain == 1 and point.unit == like.unit else UNMEASURED,
        tone_step_hz=point.tone_step_hz * like.sample_rate_hz / point.sample_rate_hz,
    )
    return point if same_lines else replace(point, location=None, verdict=None, impacts=False, smooth=False)
