"""The bands, and what is measured in them."""

from dataclasses import dataclass

BANDS_HZ = {"low": (50, 300), "medium": (300, 1800), "high": (1800, 10_000)}
QUANTITIES = (*BANDS_HZ, "peak", "crest")  # in µm/s, but for the crest factor
SHORTEST_S = 0.5
_HALVED_RPM = (850, 950)


def band_scale(rpm: float | None) -> float:
    """At a nominal 900 rpm, the standard halves every edge."""
    return 0.5 if rpm and _HALVED_RPM[0] <= rpm <= _HALVED_RPM[1] else 1


@dataclass(frozen=True)
class NoiseReading:
    """At one measuring position."""

    position: str
    values: dict[str, float]  # of those quantities that the recording holds
