"""The stage of damage, from how far the vibration has grown."""

from engine.diagnosis.result import Severity

_STAGES: dict[Severity, float] = {"severe": 4, "advancing": 2, "early": 0}


def stage_of(growth: float) -> Severity:
    """Return the stage of damage for an RMS that is `growth` times the healthy bearing's."""
    return next(stage for stage, least in _STAGES.items() if growth >= least)
