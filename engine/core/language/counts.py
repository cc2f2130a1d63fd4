"""Singular and plural phrases for commonly counted things. For anything else, use `plural`."""

from engine.core.language.phrases import plural

_THINGS = {
    "BearingLab report": plural("{count:,} BearingLab report", "{count:,} BearingLab reports", 0),
    "bearing": plural("{count:,} bearing", "{count:,} bearings", 0),
    "channel": plural("{count:,} channel", "{count:,} channels", 0),
    "evaluation": plural("{count:,} evaluation", "{count:,} evaluations", 0),
    "failure": plural("{count:,} failure", "{count:,} failures", 0),
    "file": plural("{count:,} file", "{count:,} files", 0),
    "gap": plural("{count:,} gap", "{count:,} gaps", 0),
    "good bearing": plural("{count:,} good bearing", "{count:,} good bearings", 0),
    "harmonic": plural("{count:,} harmonic", "{count:,} harmonics", 0),
    "item": plural("{count:,} item", "{count:,} items", 0),
    "manifest": plural("{count:,} manifest", "{count:,} manifests", 0),
    "pulse": plural("{count:,} pulse", "{count:,} pulses", 0),
    "recording": plural("{count:,} recording", "{count:,} recordings", 0),
    "run": plural("{count:,} run", "{count:,} runs", 0),
    "specimen": plural("{count:,} specimen", "{count:,} specimens", 0),
    "suspension": plural("{count:,} suspension", "{count:,} suspensions", 0),
}  # not shown


def counted(count: int, thing: str) -> str:
    return str(_THINGS[thing].given(count=count))
