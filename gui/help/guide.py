"""The manual in a window. It ships with the program and needs no network."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from engine.core.language.phrases import tr
from engine.presentation.manual import TOPICS, manual_page, title_of
from gui.widgets.layouts import fit_screen, row

TOPIC_OF_TAB = {
    "dataset": "train",
    "tuning": "train",
    "diagnosis": "first-diagnosis",
    "trend": "endurance",
    "history": "record",
    "record": "inspection",
}
_PICTURE_WIDTH = 800


class _Page(QTextBrowser):
    path = Path()

    def open(self, path: Path, section: str = "") -> None:
        self.path = path
        self.setMarkdown(path.read_text("utf-8"))
        self._give_room()
        for block in self._blocks():
            if block.blockFormat().headingLevel() and block.text().lower().replace(" ", "-") == section:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Load a picture and scale it smoothly, since the browser's own scaling is coarse."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        ratio = self.devicePixelRatioF()
        picture = QImage(str(self.path.parent / QUrl(name).path()))
        picture = picture.scaledToWidth(
            round(min(picture.width(), _PICTURE_WIDTH) * ratio), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(ratio)
        return picture

    def _give_room(self) -> None:
        """Add space to headings and tables, since Qt packs Markdown tightly and ignores style sheets."""
        heading = QTextBlockFormat()
        heading.setTopMargin(20)
        heading.setBottomMargin(8)
        for block in self._blocks():
            if block.blockFormat().headingLevel():
                QTextCursor(block).mergeBlockFormat(heading)
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setCellPadding(6)
                look.setBorder(0)
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_None)
                look.setBottomMargin(8)
                table.setFormat(look)

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self.document().findBlockByNumber, range(self.document().blockCount()))


class GuideWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("BearingLab manual"))
        self._pages = [manual_page(topic) for topic in TOPICS]
        self.topics = QListWidget()
        self.topics.setSpacing(4)
        self.topics.addItems([title_of(page) for page in self._pages])
        self.topics.setFixedWidth(self.topics.sizeHintForColumn(0) + 40)
        self.page = _Page(openLinks=False)
        self.page.document().setDocumentMargin(16)
        self.page.anchorClicked.connect(self._follow)
        self.topics.currentRowChanged.connect(self._turn_to)
        self.setLayout(row(self.topics, self.page))
        fit_screen(self, self.topics.width() + _PICTURE_WIDTH + 100, 820)

    def show_topic(self, tab: str) -> None:
        self.topics.setCurrentRow(TOPICS.index(TOPIC_OF_TAB[tab]))
        self.show()
        self.raise_()

    def _turn_to(self, number: int) -> None:
        if number >= 0:
            self.page.open(self._pages[number])

    def _follow(self, link: QUrl) -> None:
        """Open the linked page. A reference page is not in the list of topics, so none is selected for it."""
        path = (self.page.path.parent / link.path()).resolve() if link.path() else self.page.path
        own = [page.resolve() for page in self._pages]
        self.topics.setCurrentRow(own.index(path) if path in own else -1)
        self.page.open(path, link.fragment())
