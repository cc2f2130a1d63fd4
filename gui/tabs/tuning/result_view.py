"""The view of a trained model's test scores and of the data that it was tested on."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from engine.core.language.phrases import capitalized, tr
from engine.learning.card import ModelCard, Score
from engine.presentation.reports.acceptance import (
    acceptance_facts,
    acceptance_meaning,
    acceptance_text,
    limits_table,
)
from engine.presentation.reports.content import Facts, Heading, Text, named
from engine.presentation.reports.methods import method_words, search_note
from engine.presentation.reports.model import (
    data_facts,
    held_out_text,
    method_fact,
    model_facts,
    parameters_text,
    score_text,
)
from engine.presentation.reports.training import class_table
from engine.presentation.wording.notices import say
from gui import theme
from gui.tabs.tuning.fields import explained
from gui.widgets.blocks_view import BlocksView
from gui.widgets.controls import button, card, label, row, tooltip
from gui.widgets.tables import style_table


class ResultView(QWidget):
    save_requested = Signal()
    report_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._card: ModelCard | None = None
        self.headline, self.meaning, self.further = label("", "title"), label(wrap=True), label(wrap=True)
        self.save_button = button(
            tr("Save model…"), self.save_requested.emit, tr("Keep it for diagnosis."), primary=True
        )
        self.report_button = button(tr("Training report…"), self.report_requested.emit)
        self.score_box = explained(QComboBox(), tr("Which test the matrix and the table show."))
        self.score_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.matrix, self.details, self.limits = ConfusionMatrix(), BlocksView(), BlocksView()
        answer = QVBoxLayout(top := card())
        answer.addLayout(row(self.headline, None, self.report_button, self.save_button))
        answer.addWidget(self.meaning)
        answer.addWidget(self.further)
        self._scores = QWidget()
        left = QVBoxLayout(self._scores)
        left.setContentsMargins(0, 0, 0, 0)
        left.addLayout(
            row(self.score_box, label(tr("Rows are true classes, columns the answers."), "muted"), None)
        )
        left.addWidget(self.matrix)
        below = QHBoxLayout()
        below.addWidget(self._scores, 3)
        below.addWidget(self.limits, 2)
        below.addWidget(self.details, 2)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.addWidget(top)
        layout.addLayout(below, 1)
        self.score_box.currentIndexChanged.connect(self._show_score)
        theme.notifier.changed.connect(self._show_score)

    def show_card(self, shown: ModelCard) -> None:
        self._card = shown
        if tested := shown.acceptance:
            headline, meaning = acceptance_text(tested), acceptance_meaning(tested)
            further = [named(*fact) for fact in acceptance_facts(tested)]
            self.limits.show_blocks([Heading(tr("Limits")), limits_table(tested)])
            self.details.show_blocks(
                [Heading(tr("Model")), Facts([*model_facts(shown), (tr("Remarks"), say(*shown.remarks))])]
            )
        else:
            first, *others = shown.scores
            headline = tr("{share:percent 1} right on {split}", share=first.accuracy, split=first.title)
            meaning = first.meaning
            further = [
                tr("{name} ({note})", name=score_text(each), note=held_out_text(each)) for each in others
            ]
        self.headline.setText(headline)
        self.meaning.setText(meaning)
        self.further.setText("\n".join(tr("{statement}.", statement=each) for each in further))
        self.further.setVisible(bool(further))
        self.limits.setVisible(bool(tested))
        self._scores.setVisible(not tested)
        self.score_box.clear()
        self.score_box.addItems([capitalized(score.title) for score in shown.scores])

    def _show_score(self) -> None:
        if not (shown := self._card) or self.score_box.currentIndex() < 0:
            return
        score = shown.scores[self.score_box.currentIndex()]
        facts = [
            method_fact(shown),
            (tr("In plain words"), method_words(shown.settings.method)),
            (tr("Parameters"), parameters_text(shown.parameters)),
            *data_facts(shown),
            (tr("Set aside"), held_out_text(score)),
            (tr("Remarks"), say(*shown.remarks)),
        ]
        note = [Text(search_note(shown.noise_added), muted=True)] if shown.searches else []
        self.matrix.show_score(score)
        self.details.show_blocks([class_table(score), *note, Heading(tr("Model")), Facts(facts)])


class ConfusionMatrix(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        style_table(self)
        self.setAlternatingRowColors(False)
        self.setShowGrid(True)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(tr("Confusion matrix"))
        self.verticalHeader().show()
        self.verticalHeader().setMaximumWidth(160)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        for header, least in ((self.horizontalHeader(), 44), (self.verticalHeader(), 22)):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            header.setMinimumSectionSize(least)
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def show_score(self, score: Score) -> None:
        self.clear()
        names = list(map(str, score.names))
        self.setRowCount(len(names))
        self.setColumnCount(len(names))
        self.setHorizontalHeaderLabels(names)
        self.setVerticalHeaderLabels(names)
        for true, counts in enumerate(score.confusion):
            for answer, count in enumerate(counts):
                item = QTableWidgetItem(str(count or ""))
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                taken = tr(
                    "Windows of {true} taken for {answer}: {count:,}",
                    true=names[true],
                    answer=names[answer],
                    count=count,
                )
                item.setToolTip(tooltip(taken))
                if count:
                    item.setBackground(
                        theme.tint("good" if true == answer else "danger", 0.1 + 0.3 * count / sum(counts))
                    )
                self.setItem(true, answer, item)
