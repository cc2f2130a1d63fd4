"""The calibration that a Digiducer USB device carries in its name and writes into its files."""

import re
from dataclasses import dataclass

_MODELS = re.compile("333D|633A|485B|SDC0")
_FULL_SCALE = 2**23  # counts
# Each format's digit, the digits of one channel's counts, and the quantity that gives those counts.
_FORMATS = (("1", 5, 1.0, "m/s2"), ("2", 7, 1.0, "V"), ("3", 7, 0.05, "V"))


@dataclass(frozen=True)
class Calibration:
    serial: str
    full_scales: tuple[float, ...]  # of each channel. An accelerometer's two channels are its two gains.
    unit: str


def calibration_in(text: str) -> Calibration | None:
    """Find the run of digits that holds the format, the serial number, two channels' counts and the date."""
    for digit, width, reference, unit in _FORMATS:
        counts = rf"(?!0{{{width}}})(\d{{{width}}})"
        if found := re.search(rf"(?<!\d){digit}(\d{{6}}){counts}{counts}\d{{6}}(?!\d)", text):
            serial, *channels = found.groups()
            return Calibration(serial, tuple(reference * _FULL_SCALE / int(each) for each in channels), unit)
    return None


def calibration_in_name(device: str) -> Calibration | None:
    return calibration_in(device) if _MODELS.search(device) else None
