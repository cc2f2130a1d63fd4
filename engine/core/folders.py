"""Where the program keeps what belongs to the user."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """History, models, profiles and the log. It may not exist yet. BEARINGLAB_HOME moves it."""
    chosen = os.environ.get("BEARINGLAB_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("BearingLab", appauthor=False)
