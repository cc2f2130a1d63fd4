"""The calibration that a Digiducer USB accelerometer carries in its name and writes into its files."""

import re

# Format 1 holds the serial number, each channel's counts per m/s2, and the date.
_CALIBRATION = re.compile(r"(?<!\d)1\d{6}(?!0{5})(\d{5})(?!0{5})(\d{5})\d{6}(?!\d)")
_FULL_SCALE = 2**23  # counts


def full_scales(text: str) -> tuple[float, ...]:
    """Return the full scale in m/s2 at each of the sensor's two gains, or () if `text` has no calibration."""
    found = _CALIBRATION.search(text)
    return tuple(_FULL_SCALE / int(counts) for counts in found.groups()) if found else ()
