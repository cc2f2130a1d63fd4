"""Rolling bearing diagnosis from vibration recordings. Start with `diagnose`."""

from engine import VERSION as __version__  # noqa: F401
from engine import __all__, __dir__, __getattr__  # noqa: F401
