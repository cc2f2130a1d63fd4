"""Where the program keeps what belongs to the user."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Return the folder of history, models, profiles and log. BEARINGLAB_HOME moves it. It may not exist."""
    chosen = os.environ.get("BEARINGLAB_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("BearingLab", appauthor=False)
