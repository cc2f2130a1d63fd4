"""Drop recordings, get verdicts."""
