"""Units as instruments and people spell them, and conversion to the one unit used for each quantity."""

import math
import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from engine.core.errors import InputError
from engine.core.language.phrases import phrase

STANDARD_GRAVITY = 9.80665  # m/s2

Quantity = Literal["vibration", "voltage", "time", "speed", "frequency", "temperature", "sound", "counts",
                   "spectrum", "strain", "other"]  # fmt: skip


@dataclass(frozen=True)
class Unit:
    name: str
    quantity: Quantity
    base: str  # the unit that it is converted to
    factor: float  # from this unit to `base`


def _key(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("μ", "u")
    return re.sub(r"[\s^*·.()\[\]{}'’_]", "", plain).replace("−", "-")


def _spelled(name: str, quantity: Quantity, others: str, base: str = "", by: float = 1) -> dict[str, Unit]:
    return dict.fromkeys([_key(name), *others.split()], Unit(name, quantity, base or name, by))


_G = STANDARD_GRAVITY
_UNITS = {
    **_spelled("g", "vibration", "gs gn gpk gee"),
    **_spelled("mg", "vibration", "millig", "g", 1e-3),
    **_spelled("m/s2", "vibration", "ms-2 ms2 m/s/s m/ss mps2 m/sec2 meters/second2 米/秒2", "g", 1 / _G),
    **_spelled("cm/s2", "vibration", "gal cm/sec2", "g", 1e-2 / _G),
    **_spelled("mm/s2", "vibration", "mms-2 mm/sec2", "g", 1e-3 / _G),
    **_spelled("in/s2", "vibration", "in/sec2 ips2", "g", 0.0254 / _G),
    **_spelled("ft/s2", "vibration", "ft/sec2", "g", 0.3048 / _G),
    **_spelled("mm/s", "vibration", "mm/sec mms-1 mmps mms"),
    **_spelled("m/s", "vibration", "m/sec ms-1", "mm/s", 1e3),
    **_spelled("in/s", "vibration", "ips in/sec", "mm/s", 25.4),
    **_spelled("µm", "vibration", "micron microns"),
    **_spelled("mm", "vibration", "", "µm", 1e3),
    **_spelled("mil", "vibration", "mils", "µm", 25.4),
    **_spelled("V", "voltage", "volt volts vac"),
    **_spelled("mV", "voltage", "millivolt millivolts", "V", 1e-3),
    **_spelled("Pa", "sound", "pascal pascals"),
    **_spelled("s", "time", "sec secs second seconds sek 秒"),
    **_spelled("ms", "time", "msec msecs millisec millis millisecond milliseconds 毫秒", "s", 1e-3),
    **_spelled("µs", "time", "usec usecs microsec micros microsecond microseconds 微秒", "s", 1e-6),
    **_spelled("ns", "time", "nsec nsecs nanosec nanos nanosecond nanoseconds", "s", 1e-9),
    **_spelled("min", "time", "minute minutes", "s", 60),
    **_spelled("days", "time", "day", "s", 86_400),
    **_spelled("rpm", "speed", "r/min 1/min u/min tr/min rev/min min-1 转/分"),
    **_spelled("rev/s", "speed", "rps r/s", "rpm", 60),
    **_spelled("rad/s", "speed", "", "rpm", 9.549296585513721),
    **_spelled("Hz", "frequency", "hertz s/s sa/s sps samples/s samples/sec samples/second 1/s"),
    **_spelled("kHz", "frequency", "ks/s ksa/s ksps", "Hz", 1e3),
    **_spelled("MHz", "frequency", "ms/s msa/s", "Hz", 1e6),
    **_spelled("°C", "temperature", "degc celsius oc"),
    **_spelled("°F", "temperature", "degf fahrenheit"),
    **_spelled("K", "temperature", "kelvin"),
    **_spelled("µε", "strain", "ue ustrain microstrain um/m strain"),
    **_spelled("counts", "counts", "count cnt lsb adc raw bits digits"),
    **_spelled("g²/Hz", "spectrum", "m/s22/hz v2/hz g/hz g/√hz"),
    **_spelled("dB", "spectrum", "dbv dba"),
    **_spelled("N", "other", "newton newtons"),
    **_spelled("A", "other", "amp amps ampere"),
    **{_key(name): Unit(name, "other", name, 1) for name in ("kN", "lbf", "Nm", "mA", "kW", "bar", "kPa",
                                                             "MPa", "psi", "Ohms", "ml", "deg", "%")},
}  # fmt: skip  # not shown

# A user may state any of these as a signal's unit.
SIGNAL_UNITS = tuple(
    dict.fromkeys(unit.name for unit in _UNITS.values() if unit.quantity in ("vibration", "voltage", "sound"))
)


def find_unit(text: str | None) -> Unit | None:
    return _UNITS.get(_key(text)) if text else None


def unit_of_size(base: str, factor: float) -> Unit | None:
    """Return the unit that is `factor` times `base`, or None."""
    return next(
        (u for u in _UNITS.values() if u.base == base and math.isclose(u.factor, factor, rel_tol=1e-4)), None
    )


def conversion(unit: str | None, sensitivity_mv_per_g: float | None) -> tuple[float, str | None]:
    """Return the factor to the program's working unit, and that unit, which is g wherever possible."""
    known = find_unit(unit)
    if known is None:
        return 1.0, None
    if known.quantity == "voltage" and sensitivity_mv_per_g:
        return known.factor * 1000 / sensitivity_mv_per_g, "g"
    return known.factor, known.base


def signal_unit(text: str) -> str:
    unit = find_unit(text)
    if unit is None or unit.name not in SIGNAL_UNITS:
        raise InputError(
            phrase("“{text}” is not a unit of vibration.", text=text.strip()),
            phrase("Use one of {names:list}.", names=list(SIGNAL_UNITS)),
        )
    return unit.name
