"""The lot that is open. Every change goes to the history, and the lot is open again at the next start."""

from PySide6.QtCore import QObject, Signal

from engine.inspection.grading.limits import Limits
from engine.records.lab.lots import KeptLot, LotWriter, load_lot, new_lot
from gui.preferences import preferences
from gui.tasks import Receiver, Task
from gui.workspace import Workspace


class OpenLot(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject, failed: Receiver) -> None:
        super().__init__(parent)
        self.writer = LotWriter(KeptLot())
        self._reader, self._saver = Task(self, self._take, failed), Task(self, failed=failed)
        workspace.history_changed.connect(self._reload)

    @property
    def kept(self) -> KeptLot:
        return self.writer.latest

    def open(self, id: str) -> None:
        if id:
            self._reader.start(lambda control: load_lot(id))

    def begin(self, limits: Limits | None, earlier: str = "") -> None:
        """Begin a new lot. The lot with the id `earlier` replaces it, once that has been read."""
        self._reader.cancel()
        self._replace(new_lot(limits=limits))
        self.open(earlier)

    def change(self, kept: KeptLot) -> None:
        """Show the changed lot, and save it unless it has never held a bearing."""
        self._reader.cancel()
        writer = self.writer  # another lot may be open by the time that the job runs
        writer.latest = kept
        if kept.gradings or writer.saved.gradings:
            self._saver.start(lambda control: writer.write())
            preferences().setValue("grading/lot", kept.header.id)
        self.changed.emit()

    def _reload(self) -> None:
        """Read the lot again after a restore or a deletion, unless it has unsaved changes."""
        if self.writer.saved is self.kept and self.kept.gradings and not self._reader.running:
            self.open(self.kept.header.id)

    def _take(self, kept: KeptLot | None) -> None:
        if kept is None:
            self.begin(self.kept.header.limits)
        elif kept != self.kept:
            self._replace(kept)

    def _replace(self, kept: KeptLot) -> None:
        self.writer = LotWriter(kept)
        if kept.gradings:
            preferences().setValue("grading/lot", kept.header.id)
        self.changed.emit()
