"""A bench's wiring checked against its device, and the setup to store in each recorded file."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from engine.core.bearings.bearing import Bearing
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.recording import ALL_CHANNELS, Setup, Wiring
from engine.core.units import conversion
from engine.inspection.acquisition.devices import Device, find_device
from engine.reading.formats.setup_chunk import SetupChunk
from engine.reading.limits import MOST_VALUES

RATES_HZ = (1000, 768_000)
SIMULATED_FULL_SCALE_G = 10.0
SIMULATED_RPM, SIMULATED_DESIGNATION = 1800, "6205"  # unless the bench gives others


@dataclass(frozen=True)
class Plan:
    device: Device
    wiring: Wiring
    rate: int
    setup: Setup
    full_scales: tuple[float, ...]  # of each vibration input, in the setup's unit
    bearing: Bearing | None

    @property
    def shown_scale(self) -> tuple[float, str | None]:
        """Return the first input's full scale in the program's working unit, and that unit."""
        factor, unit = conversion(self.setup.unit, self.setup.sensitivity_mv_per_g)
        return factor * self.full_scales[0], unit

    def frames(self, seconds: float) -> int:
        longest = MOST_VALUES // len(self.wiring.kept) // self.rate
        if not 0.1 <= seconds <= longest:
            raise InputError(
                phrase("A recording cannot last {seconds:g} s.", seconds=seconds),
                phrase(
                    "Choose 0.1 to {longest:,} s, the most that can be opened at this rate.", longest=longest
                ),
            )
        return round(seconds * self.rate)

    def chunk(self) -> SetupChunk:
        device, now = self.device, datetime.now().astimezone()
        return SetupChunk(
            self.setup, self.full_scales, now, device.name, bool(device.simulates), device.direct
        )


def checked_plan(wiring: Wiring, bench: Setup, named: Bearing | None) -> Plan:
    """Check the wiring against its device and return the plan. `named` is the bench's catalogue bearing."""
    device = find_device(wiring.device)
    rate = wiring.sample_rate_hz or device.usual_rate_hz
    _check(wiring, device, rate)
    tacho = bool(wiring.tacho_input)
    setup = Setup(
        channel=ALL_CHANNELS if len(wiring.inputs) > 1 else None,
        rpm=bench.rpm,
        bearing=bench.bearing,
        turning_ring=bench.turning_ring,
        tacho=str(len(wiring.kept)) if tacho else None,
        pulses_per_rev=bench.pulses_per_rev if tacho else None,
    )
    scales = (1.0,) * len(wiring.inputs)
    if device.simulates:
        rpm, bearing = setup.rpm or SIMULATED_RPM, setup.bearing or SIMULATED_DESIGNATION
        setup = replace(setup, unit="g", rpm=rpm, bearing=bearing, turning_ring=None)
        scales = (SIMULATED_FULL_SCALE_G,) * len(scales)
    elif calibration := device.calibration:
        sensitivity = bench.sensitivity_mv_per_g if calibration.unit == "V" else None
        setup = replace(setup, unit=calibration.unit, sensitivity_mv_per_g=sensitivity)
        scales = tuple(calibration.full_scales[number - 1] for number in wiring.inputs)
    elif wiring.full_scale_v:
        setup = replace(setup, unit="V", sensitivity_mv_per_g=bench.sensitivity_mv_per_g)
        scales = (wiring.full_scale_v,) * len(scales)
    return Plan(device, wiring, rate, setup, scales, named)


def inputs_in(text: str) -> tuple[int, ...]:
    """Parse input numbers written as "1, 3" or "1-4"."""
    numbers: list[int] = []
    for part in re.split(r"[\s,;，、]+", re.sub(r"\s*[-–]\s*", "-", text.strip(" ,;"))):
        found = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", part)
        if not (found and (span := range(int(found[1]), int(found[2] or found[1]) + 1))):
            raise InputError(
                phrase("“{text}” is not a list of inputs.", text=text),
                phrase("Write it as 1, or 1, 3, or 1-4."),
            )
        numbers += span
    return tuple(numbers)


def _check(wiring: Wiring, device: Device, rate: int) -> None:
    most = min(device.inputs, len(device.calibration.full_scales)) if device.calibration else device.inputs
    if not wiring.inputs or not all(1 <= number <= most for number in wiring.kept):
        raise InputError(
            phrase("“{device}” has inputs 1 to {most}.", device=device.name, most=most),
            phrase("Choose among those."),
        )
    if len(set(wiring.kept)) < len(wiring.kept):
        raise InputError(
            phrase("An input is named twice."),
            phrase("Give each sensor, and the tacho, an input of its own."),
        )
    if not RATES_HZ[0] <= rate <= RATES_HZ[1]:
        raise InputError(
            phrase("The sample rate is {rate:,} Hz.", rate=rate),
            phrase("Choose {least:,} to {most:,} Hz.", least=RATES_HZ[0], most=RATES_HZ[1]),
        )
    if wiring.full_scale_v is not None and not 0 < wiring.full_scale_v < 1000:
        raise InputError(
            phrase("The full scale is {volts:g} V.", volts=wiring.full_scale_v),
            phrase("Give the peak voltage at which the input clips."),
        )
