"""The card that opens a page with its answer."""

from PySide6.QtWidgets import QWidget

from gui.icons import TONE_ICONS
from gui.widgets.controls import IconView, TonedCard, label
from gui.widgets.layouts import column, fill, row


class AnswerCard(TonedCard):
    def __init__(self, *controls: QWidget) -> None:
        super().__init__()
        self._icon = IconView("info", "muted", 32)
        self.headline, self.lead = label(role="title", wrap=True), label(role="heading", wrap=True)
        self.details = label(wrap=True)
        words = column(row((self.headline, 1), *controls, spacing=8), self.lead, self.details, spacing=2)
        fill(self, row(column(self._icon, None), (words, 1), spacing=12), (16, 6, 8, 7))

    def show_answer(self, tone: str, headline: str, lead: str, details: str) -> None:
        self.set_tone(tone)
        self._icon.show_icon(TONE_ICONS.get(tone, "fault"), tone)
        self.headline.setText(headline)
        self.lead.setText(lead)
        self.details.setText(details)
