"""Many measurements in one variable, with a list of their rates, speeds or times beside it."""

from typing import Any

import numpy as np

from engine.reading.channels.metadata import setting_field

ITSELF = ""  # the key of the samples in a dict that also holds their own settings
SHORTEST = 64  # a shorter vector is a list of settings


def with_own_settings(members: dict[str, Any]) -> dict[str, Any]:
    """Return the members, with each measurement as a struct of its samples and its entries in the lists."""
    lists = {key: values for key, member in members.items() if (values := _entries(member)) is not None}
    for count in {len(values) for key, values in lists.items() if setting_field(key)}:
        own = {key: values for key, values in lists.items() if len(values) == count}
        has_rates = any(setting_field(key) == "sample_rate_hz" for key in own)
        series = {key: rows for key in members if (rows := _series(members[key], count, has_rates))}
        if series:
            settings = [{key: values[at] for key, values in own.items()} for at in range(count)]
            members = {key: member for key, member in members.items() if key not in own}
            for key, rows in series.items():
                shared = members[key] if isinstance(members[key], dict) else {}
                members[key] = [
                    shared | each | {ITSELF: row} for each, row in zip(settings, rows, strict=True)
                ]
    return members


def _bare(member: Any) -> Any:
    return member.get(ITSELF) if isinstance(member, dict) else member


def _entries(member: Any) -> list[Any] | Any | None:
    """Return a list of single numbers or texts, or None for anything else."""
    member = _bare(member)
    if isinstance(member, list):
        return member if len(member) > 1 and all(map(np.isscalar, member)) else None
    is_vector = isinstance(member, np.ndarray) and member.size > 1 and member.squeeze().ndim == 1
    return member.ravel() if is_vector and not member.dtype.names else None


def _series(member: Any, count: int, has_rates: bool) -> list[Any]:
    member = _bare(member)
    if isinstance(member, list):
        is_each = len(member) == count and all(isinstance(each, np.ndarray) for each in member)
        return member if is_each and max(each.size for each in member) >= SHORTEST else []
    if (
        not isinstance(member, np.ndarray)
        or member.ndim < 2
        or count not in (member.shape[0], member.shape[-1])
    ):
        return []
    rows = member if len(member) == count else np.moveaxis(member, -1, 0)
    length = max(rows.shape[1:])
    # A list as long as the samples is a trace of the speed or a clock, unless it comes with rates.
    return list(rows) if length >= SHORTEST and (length > count or has_rates) else []
