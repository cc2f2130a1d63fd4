"""Tells whether a file still holds what it did."""

import hashlib
from pathlib import Path


def digest_of(path: Path) -> str | None:
    """Return the file's SHA-256, or None if it cannot be read."""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None
