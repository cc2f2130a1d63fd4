"""Numbers and dates as the reader's region writes them."""

from datetime import date, datetime

from engine.core.language.choice import region


def number(value: float, spec: str = "g") -> str:
    """Format a number with the region's marks. `spec` is a Python format spec, such as ",.0f"."""
    marks, (whole, point, decimals) = region(), format(value, spec).partition(".")
    return whole.replace(",", marks.group_mark) + (point and marks.decimal_mark) + decimals


def hertz(hz: float) -> str:
    return f"{number(hz, ',.1f' if hz >= 10 else ',.3f')} Hz"


def percent(share: float, decimals: int = 0) -> str:
    """Format a share as a percentage. It never rounds up to 100 %, which would claim a perfect result."""
    highest = 1 if share == 1 else 1 - 10 ** -(decimals + 2)
    return number(min(share, highest), f".{decimals}%").replace("%", "\N{NO-BREAK SPACE}%")


def day(when: date) -> str:
    return when.strftime(region().date_format)


def moment(when: datetime, seconds: bool = False) -> str:
    return f"{day(when)} {when:{'%H:%M:%S' if seconds else '%H:%M'}}"
