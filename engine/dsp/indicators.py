"""The overall numbers that a technician trends."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Indicators:
    """Of the signal less its mean, in the recording's unit."""

    rms: float
    peak: float
    crest_factor: float
    kurtosis: float  # 3 for Gaussian noise
    velocity_rms_mm_s: float | None  # 10 to 1000 Hz; only where the unit is known
