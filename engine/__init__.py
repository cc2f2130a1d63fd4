"""Everything that BearingLab computes and stores, with no Qt. Its own names are the public Python API.

Each name is imported when it is first used, so that the window and the command line start quickly.
"""

from importlib import import_module

VERSION = "0.3.1"

_HOMES = {
    "api.functions": "diagnose envelope_spectrum evaluate load_model read simulate train trend",
    "api.results": "Diagnoses Diagnosis EnvelopeSpectrum Evaluation Model Trend",
    "core.bearings.bearing": "Geometry",
    "core.errors": "InputError",
    "core.recording": "Recording",
}  # not shown
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> object:
    if name not in _HOME_OF:
        raise AttributeError(f"bearinglab has no {name!r}")  # not shown
    return getattr(import_module(f"engine.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
