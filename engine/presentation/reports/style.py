"""The look that PDF and HTML share. Lengths are in points."""

from functools import cache

from engine.core.chart import Colour

FONTS = ("Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans", "Arial", "DejaVu Sans")  # not shown
# These cover the characters that FONTS lack. A system's own fallback may use Japanese glyph shapes instead.
CHINESE_FONTS = (
    "Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC",
    "WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "SimSun",
)  # fmt: skip  # not shown
INK = "#1b2430"
ACCENT = "#17457a"
RULE = "#c9d0d9"
GRID = "#e6eaef"
SHADE = "#f1f4f8"
PAPER = "#ffffff"
TONES = {
    "good": "#1a7f45",
    "warning": "#a86200",
    "danger": "#c62828",
    "unusual": "#7b3fc4",
    "muted": "#5a6675",
    "accent": ACCENT,
}
MUTED = TONES["muted"]
# Colours 1 to 5 are also those of the places of damage. They differ from the tones and from each other in
# lightness and blueness, which readers who confuse red with green can still see.
SERIES = (
    "#1565c0", "#00a2bb", "#8880ff", "#73105f", "#3c0099",
    "#443300", "#12886a", "#c4509a", "#64748b", "#d9620a",
)  # fmt: skip
SHORT_FACT = 30  # characters; a longer value gets a line to itself


def colour_of(colour: Colour) -> str:
    return SERIES[colour % len(SERIES)] if isinstance(colour, int) else TONES[colour]


@cache
def tint_of(colour: Colour) -> str:
    """Return a pale tint of a colour, for a background."""
    return (
        "#" + bytes(round(255 - (255 - part) * 0.09) for part in bytes.fromhex(colour_of(colour)[1:])).hex()
    )
