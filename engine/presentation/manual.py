"""The manual's pages, which Help shows and docs/ holds."""

from pathlib import Path

from engine.core.language.choice import ENGLISH, language
from resources import FOLDER

DOCS = FOLDER.parent / "docs"
TOPICS = (
    "first-diagnosis",
    "verdicts",
    "train",
    "investigate",
    "report",
    "record",
    "endurance",
    "inspection",
    "install",
)


def manual_folder() -> Path:
    """Return the manual's folder for the current language, or the English one if there is none."""
    own = DOCS / "manual" / language()
    return own if own.is_dir() else DOCS / "manual" / ENGLISH


def manual_page(topic: str) -> Path:
    return manual_folder() / f"{topic}.md"


def title_of(page: Path) -> str:
    return page.read_text("utf-8").partition("\n")[0].removeprefix("# ")
