"""A model's scores on windows, as the papers give them, or its limits; and the facts of its training."""

from PySide6.QtWidgets import QComboBox, QWidget

from engine.core.language.phrases import tr
from engine.learning.card import ModelCard
from engine.presentation.reports.acceptance import acceptance_facts, acceptance_meaning, limits_table
from engine.presentation.reports.content import Block, Facts, Heading, Text
from engine.presentation.reports.model import held_out_text, model_facts, score_text
from engine.presentation.reports.training import class_table, training_facts
from gui import theme
from gui.tabs.tuning.matrix import Matrix
from gui.widgets.blocks_view import BlocksView
from gui.widgets.controls import explained
from gui.widgets.layouts import column, fill, panel, row


class DetailsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._card: ModelCard | None = None
        self.score_box = explained(QComboBox(), tr("Which test the matrix and the table show."))
        self.matrix, self.details = Matrix(), BlocksView()
        self._scores = panel(column(self.score_box, self.matrix))
        fill(self, row((self._scores, 1), (self.details, 1)), (0, 6, 0, 0))
        self.score_box.currentIndexChanged.connect(self._show_score)
        theme.notifier.changed.connect(self._show_score)

    def show_card(self, shown: ModelCard) -> None:
        self._card = shown
        self._scores.setVisible(bool(shown.scores))
        self.score_box.clear()
        self.score_box.addItems(list(map(score_text, shown.scores)))
        if tested := shown.acceptance:
            facts = Facts(acceptance_facts(tested))
            self._describe(shown, [limits_table(tested), facts, Text(acceptance_meaning(tested), muted=True)])

    def _show_score(self) -> None:
        if not (shown := self._card) or self.score_box.currentIndex() < 0:
            return
        score = shown.scores[self.score_box.currentIndex()]
        names = list(map(str, score.names))
        self.matrix.show_counts(
            names, names, score.confusion, lambda true, said: "good" if true == said else "danger"
        )
        self._describe(shown, [class_table(score), Facts([(tr("Set aside"), held_out_text(score))])])

    def _describe(self, card: ModelCard, blocks: list[Block]) -> None:
        facts = Facts([*model_facts(card), *training_facts(card)])
        self.details.show_blocks([*blocks, Heading(tr("Model")), facts])
