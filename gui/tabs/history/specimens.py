"""The page of jobs with their specimens, beside the timeline of the selected one."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QSplitter, QTreeWidget, QTreeWidgetItem

from engine.core.language.phrases import tr
from engine.records.lab.finding import Groups
from engine.records.lab.items import Job, Specimen
from gui import theme
from gui.lab.filing import FilingDialog
from gui.tabs.history.timeline_view import TimelineView
from gui.widgets.controls import button, open_dialog, tooltip
from gui.widgets.layouts import column, panel, row
from gui.widgets.message import MessageBar
from gui.workspace import Workspace

_ID = Qt.ItemDataRole.UserRole
_MOST_UNFOLDED = 60  # specimens


class SpecimensPage(QSplitter):
    created = Signal()

    def __init__(self, workspace: Workspace, message: MessageBar) -> None:
        super().__init__(childrenCollapsible=False)
        self._workspace = workspace
        self.chosen = ""  # the id of the job or specimen on show
        self.tree, self.view = QTreeWidget(), TimelineView(workspace, message)
        self.tree.setHeaderLabels([tr("Job or specimen"), tr("Customer or bearing")])
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.tree.setAccessibleName(tr("Jobs and specimens"))
        self.tree.setUniformRowHeights(True)
        self.tree.setIndentation(14)
        self.tree.setStyleSheet("QTreeView::item { padding: 4px 8px 4px 0; }")  # not shown
        self.job_button = button(tr("New job…"), self.new_job)
        self.specimen_button = button(tr("New specimen…"), self._new_specimen)
        self.addWidget(panel(column(self.tree, row(self.job_button, self.specimen_button, None))))
        self.addWidget(self.view)
        self.setSizes([2800, 7200])
        self.tree.currentItemChanged.connect(self._follow_selection)
        self.view.edited.connect(self.choose)

    def choose(self, id: str) -> None:
        """Select this job or specimen when the list is next filled."""
        self.chosen = id

    def show_groups(self, groups: Groups) -> None:
        lines: dict[str, QTreeWidgetItem] = {}
        bold = self.font()
        bold.setBold(True)
        with QSignalBlocker(self.tree):
            self.tree.clear()
            for job, specimens in groups:
                head = QTreeWidgetItem(self.tree, [job.name, job.customer] if job else [tr("In no job")])
                if job:
                    head.setFont(0, bold)
                    lines[job.id] = head
                else:
                    head.setFlags(Qt.ItemFlag.ItemIsEnabled)
                    head.setForeground(0, theme.colour("muted"))
                lines |= {each.id: QTreeWidgetItem(head, [each.serial, each.bearing]) for each in specimens}
            for id, line in lines.items():
                line.setData(0, _ID, id)
                line.setToolTip(1, tooltip(line.text(1)))
            if len(lines) <= _MOST_UNFOLDED:
                self.tree.expandAll()
            first = next((each.id for _, own in groups[:1] for each in own), next(iter(lines), ""))
            if current := lines.get(self.chosen) or lines.get(first):
                self.tree.setCurrentItem(current)
        self._follow_selection(current)

    def export(self) -> None:
        self.view.export()

    def new_job(self) -> None:
        self._create(FilingDialog(self, tr("New job"), Job(), None))

    def _new_specimen(self) -> None:
        job = self.view.timeline.job if self.view.timeline else None
        self._create(FilingDialog(self, tr("New specimen"), replace(job or Job(), id=""), Specimen()))

    def _create(self, dialog: FilingDialog) -> None:
        dialog.saved.connect(self.choose)
        dialog.accepted.connect(self.created)
        dialog.accepted.connect(self._workspace.history_changed)
        open_dialog(dialog)

    def _follow_selection(self, line: QTreeWidgetItem | None) -> None:
        self.chosen = (line and line.data(0, _ID)) or ""
        self.view.open(self.chosen)
