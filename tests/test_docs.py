import re
from pathlib import Path

import pytest

from engine.presentation.manual import DOCS, TOPICS

ROOT = DOCS.parent
SHIPPED = [DOCS / "manual", DOCS / "reference"]
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.rglob("*.md")])


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))


def sections(page):
    titles = re.findall("^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def is_shipped(path):
    return any(map(path.is_relative_to, SHIPPED))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere_and_help_has_what_it_links_to(page):
    for path, section in links(page):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        assert not section or section in sections(target), (path, section)
        assert is_shipped(target) or not is_shipped(page), path


@pytest.mark.parametrize("folder", sorted((DOCS / "manual").iterdir()), ids=lambda folder: folder.name)
def test_each_language_has_every_page_with_the_same_links_and_no_idle_picture(folder):
    assert {page.stem for page in folder.glob("*.md")} == set(TOPICS)
    used = set()
    for topic in TOPICS:
        own, english = (links(each / f"{topic}.md") for each in (folder, DOCS / "manual" / "en"))
        assert sorted(own) == sorted(english)
        used |= {Path(path).name for path, _ in own if path.endswith(".png")}
    assert used == {picture.name for picture in (folder / "pictures").iterdir()}
