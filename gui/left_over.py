"""The bar that offers the unsaved work that other windows left behind."""

from PySide6.QtCore import Signal

from engine.core.language.phrases import phrase, plural, tr
from engine.records.session import Session
from gui.widgets.controls import button
from gui.widgets.message import MessageBar


class LeftOverBar(MessageBar):
    wanted = Signal(int)  # the number of the session slot to open

    def __init__(self) -> None:
        super().__init__()
        self._slot = 0
        self.open_button = button(
            tr("Open it"),
            lambda: self.wanted.emit(self._slot),
            tr("What is open now is kept, and offered in turn."),
        )
        self.add_button(self.open_button)

    def offer(self, sessions: dict[int, Session]) -> None:
        if not sessions:
            self.clear()
            return
        # The slot after the one offered last comes next, so that each gets its turn.
        self._slot = min(sessions, key=lambda slot: (slot <= self._slot, slot))
        left = sessions[self._slot]
        dataset = plural(
            "a dataset of {count:,} recording", "a dataset of {count:,} recordings", len(left.entries)
        )
        parts = [dataset] if left.edited else []
        parts += [phrase("a model")] if left.unsaved_model else []
        self.show_info(tr("Another window left work that is not saved: {work:and}.", work=parts))
