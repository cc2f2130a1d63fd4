"""The self-test's checks that need Qt. They make no widget, so they need no display or GUI thread."""

import re
from pathlib import Path

from engine.core.control import Control
from engine.core.language.choice import languages, speaking
from engine.core.language.phrases import phrase
from engine.presentation.manual import DOCS, TOPICS, manual_page
from engine.workflows.selftest.probe import CHINESE, Probe, ProbeResult

_LINKED_FILE = re.compile(r"\]\(([^)#:]+)[)#]")


def qt_probes() -> list[Probe]:
    return [
        Probe(phrase("Qt's own buttons in Chinese"), _qt_translator, 0.2),
        Probe(phrase("The manual's pages and pictures"), _manual, 0.5),
    ]


def _qt_translator(control: Control) -> ProbeResult:
    from gui.pdf.typeface import start_qt
    from gui.qt_locale import qt_translator

    start_qt()
    cancel = qt_translator(CHINESE).translate("QPlatformTheme", "Cancel")  # not shown
    return bool(cancel), "qtbase"


def _manual(control: Control) -> ProbeResult:
    pages = set((DOCS / "reference").glob("*.md"))
    for language in languages():
        with speaking(language):
            pages |= set(map(manual_page, TOPICS))
    linked = {page.parent / name for page in pages for name in _LINKED_FILE.findall(page.read_text("utf-8"))}
    if missing := sorted({path.name for path in linked if not _opens(path)}):
        return False, phrase("missing: {names:list}", names=missing)
    return True, phrase("{pages} pages", pages=len(pages))


def _opens(path: Path) -> bool:
    from PySide6.QtGui import QImage

    return path.is_file() if path.suffix == ".md" else not QImage(str(path)).isNull()
