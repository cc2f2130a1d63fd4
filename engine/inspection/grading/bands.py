"""The velocity bands of noise grading, and the quantities measured in them."""

from dataclasses import dataclass

BANDS_HZ = {"low": (50, 300), "medium": (300, 1800), "high": (1800, 10_000)}
QUANTITIES = (*BANDS_HZ, "peak", "crest")  # in µm/s, except the crest factor
SHORTEST_S = 0.5
_HALVED_RPM = (850, 950)


def band_scale(rpm: float | None) -> float:
    """Return the factor on the band edges, which the standard halves at a nominal 900 rpm."""
    return 0.5 if rpm and _HALVED_RPM[0] <= rpm <= _HALVED_RPM[1] else 1


@dataclass(frozen=True)
class NoiseReading:
    """The noise values at one measuring position."""

    position: str
    values: dict[str, float]  # only the quantities that the recording can supply
