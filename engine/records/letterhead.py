"""The letterhead of every report, kept between runs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from engine.core.folders import data_folder
from engine.records.formats import LETTERHEAD
from engine.records.versioned import read_versioned, write_versioned

Paper = Literal["A4", "Letter"]  # not shown


@dataclass(frozen=True)
class Letterhead:
    lab: str = ""
    operator: str = ""
    logo: bytes = b""  # a PNG image; a copy, so that moving the original loses nothing
    paper: Paper = "A4"
    approver: str = ""


def letterhead_path() -> Path:
    return data_folder() / "letterhead.json"


def load_letterhead() -> Letterhead:
    """Return the saved letterhead, or a blank one if none has been saved."""
    return read_versioned(letterhead_path(), Letterhead, LETTERHEAD) or Letterhead()


def save_letterhead(letterhead: Letterhead) -> None:
    write_versioned(letterhead_path(), letterhead, LETTERHEAD)
