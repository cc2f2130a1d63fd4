"""The files of a watched folder: which are due, their diagnosis, and the ledger that remembers them."""

import threading
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine import VERSION
from engine.core.control import Control
from engine.core.errors import InputError, OpenQuestion
from engine.core.language.phrases import Text, paragraph, phrase, tr
from engine.core.notice import notice
from engine.core.recording import BenchProfile, Setup, Source
from engine.diagnosis.damage.grading import with_growth
from engine.diagnosis.result import Diagnosis
from engine.endurance.arrivals import Arrivals, Stamp, listing_of, stamp_of
from engine.endurance.earlier_setup import carried_over
from engine.endurance.order import in_order
from engine.endurance.points import Run
from engine.endurance.result import Trend
from engine.endurance.settings import DateOrder
from engine.learning.model import Model
from engine.presentation.wording.notices import say
from engine.records import history
from engine.records.run_names import specimen_name
from engine.records.trend import Handled, Ledger
from engine.workflows.batch import recorded
from engine.workflows.diagnose import diagnose
from engine.workflows.trend import Diagnosing, Measured, conditions_of, measure_files, recordings_in
from engine.workflows.turns import own_turn

_EARLIER_SETUP = phrase(
    "Some were measured with an earlier setup. Their levels are converted, and their fault lines count only "
    "if the bearing, speed and sample rate are the same."
)
_FILING = threading.Lock()  # keeps two benches from choosing the same new specimen at once


class WatchedFiles:
    def __init__(
        self,
        folder: Path,
        setup: Setup,
        bench: BenchProfile | None,
        model: Model | None,
        control: Control,
        arrivals: Arrivals,
    ) -> None:
        self._folder, self._setup, self._bench, self._model = folder, setup, bench, model
        self._control, self._arrivals = control.redirected(None), arrivals
        self._ledger = Ledger(folder, conditions_of(setup, bench))
        self._stamps: dict[Path, Stamp] = {}
        self._listing: dict[Path, Stamp | None] = {}
        self._handled: dict[Path, Handled] = {}  # the latest result for each file in the folder
        self._known: dict[tuple[str, str], Handled] = {}  # by a file's identity, even once it is gone
        self._earlier: dict[tuple[str, str], Handled] = {}  # likewise, but measured with another setup
        self._refused: dict[Path, Stamp] = {}  # files that were unreadable, with their stamp then
        self._skipped: dict[Path, Text] = {}
        self._ungraded: dict[Source, int] = {}  # history ids of the faults that await their stage
        self._last_arrival = 0  # files are numbered in the order in which they were taken
        self.trouble = ""

    def run(self) -> Run:
        """Return the run so far. Removed files stay in it, since the baseline and alarm depend on them."""
        kept = [each for each in self._known.values() if each.release]
        points = [point for each in kept for point in each.points]
        earlier = [each for key, each in self._earlier.items() if key not in self._known]
        carried = carried_over([point for each in earlier for point in each.points], points)
        skipped = {path: why for path, why in self._skipped.items() if path in self._stamps}
        gone = any(
            each.path not in self._stamps or self._handled.get(each.path, each) is not each for each in kept
        )
        remarks = [notice("trend_remembers")] if gone or carried else []
        remarks += [notice("verbatim", text=_EARLIER_SETUP)] if carried else []
        return Run(self._folder, carried + points, skipped, passed_over=tuple(remarks))

    def stamps(self) -> list[Stamp]:
        return [each.stamp for each in (self._earlier | self._known).values()]

    def resume(self) -> int:
        """Reload the ledger, and return how many files are new, changed or measured by another release."""
        self._look()
        self._known, self._earlier = self._ledger.entries(), self._ledger.earlier()
        seen = [*self._known.values(), *self._earlier.values()]
        self._last_arrival = max((each.arrival for each in seen), default=0)
        for each in list(self._known.values()):
            self._control.check()
            if each.release == VERSION and each.stamp == self._stamps.get(each.path):
                self._take(self._finish_interrupted(each) if each.begun_at else each)
        return len(self._stamps) - len(self._handled)

    def _look(self) -> None:
        # Telling recordings from other files means opening each, so that waits until something has changed.
        if (listing := listing_of(self._folder)) != self._listing or not listing:
            paths = recordings_in(self._folder, self._control)
            self._stamps = {path: stamp for path in paths if (stamp := stamp_of(path))}
            self._listing = listing

    def waiting(self) -> bool:
        """Return whether any file has yet to be handled."""
        return not self._stamps.keys() <= self._handled.keys() | self._refused.keys()

    def due(self, dates: DateOrder | None) -> list[Path]:
        """Return the files that are ready to be handled, oldest first as far as their names tell."""
        self._look()
        now = time.time()
        due = [path for path in self._arrivals.finished(self._stamps, now) if self._is_due(path, now)]
        if restless := self._arrivals.restless(now):
            raise InputError(
                phrase("It is rewritten so often that it can never be read whole."),
                phrase("Let the bench pause for ten seconds between files, or give each a new name."),
                restless,
            )
        order = in_order(self._folder, {}, due, dates)
        return [*order.times, *order.strays]

    def _is_due(self, path: Path, now: float) -> bool:
        if self._refused.get(path) == self._stamps[path]:
            return path not in self._skipped and self._arrivals.given_up(path, now)
        return path not in self._handled or self._handled[path].stamp != self._stamps[path]

    def handle(self, paths: list[Path], one_by_one: bool) -> list[Path]:
        """Diagnose the files and return those with news to report. Unfinished ones get another turn."""
        fresh, self.trouble = [], ""
        results: dict[Path, list[Measured] | InputError] = {}
        diagnosing = Diagnosing(self._model)
        groups = [[path] for path in paths] if one_by_one else [paths]
        for group in groups:
            with own_turn(self._control):
                results |= measure_files(group, self._setup, self._bench, self._control, diagnosing)
        for path, result in results.items():
            if stamp_of(path) != self._stamps[path]:  # the bench wrote to it meanwhile
                continue
            self._skipped.pop(path, None)
            if isinstance(result, InputError):
                is_news = self._refuse(path, result)
            else:
                is_news = self._accept(path, result)
            if is_news:
                fresh.append(path)
        return fresh

    def grade(self, trend: Trend) -> None:
        """Give the latest files' diagnoses the stage that the run's baseline gives them."""
        for channel in trend.channels:
            for row in reversed(channel.rows):
                if not self._ungraded:
                    return
                if (id := self._ungraded.pop(row.point.source, None)) and (growth := row.source.growth):
                    with suppress(InputError):  # the diagnosis then keeps the stage that it had alone
                        history.amend(id, partial(with_growth, growth))
        self._ungraded.clear()

    def _accept(self, path: Path, measured: list[Measured]) -> bool:
        """Add the file to the run. Return False if only its date or its folder has changed."""
        identity = measured[0][0].identity
        before = self._known.get(identity)
        if not (seen := before or self._earlier.get(identity)):
            self._arrivals.note_arrival(path)
        arrival = seen.arrival if seen and seen.arrival else self._last_arrival + 1
        self._last_arrival = max(self._last_arrival, arrival)
        points = [replace(point, arrival=arrival) for point, _ in measured]
        handled = Handled(self._stamps[path], points, release=VERSION)
        if before and not before.begun_at:  # the history has it already
            self._take(self._note(handled))
        else:
            diagnoses = [diagnosis for _, diagnosis in measured if diagnosis]
            begun = self._note(replace(handled, begun_at=diagnoses[0].diagnosed_at))
            self._take(self._keep(begun, diagnoses))
        return not before or before.release != VERSION

    def _take(self, handled: Handled) -> None:
        self._handled[handled.path] = self._known[handled.identity] = handled

    def _refuse(self, path: Path, error: InputError) -> bool:
        """Note that the file is unreadable. Return True once it is left out, since waiting will not help."""
        self._refused[path] = self._stamps[path]
        self._arrivals.note_arrival(path)
        if not self._arrivals.given_up(path, time.time()):
            return False
        if isinstance(error, OpenQuestion) and not self._known:
            raise error
        self._skipped[path] = error.explanation
        return True

    def _finish_interrupted(self, begun: Handled) -> Handled:
        """Make and store only those of the file's diagnoses that the history does not have yet."""
        records = history.search(history.Search(begun.points[0].sha256, since=begun.begun_at), 10_000)
        kept = list(
            history.recall([record.id for record in records if record.id and record.path == begun.path])
        )
        sources = [
            point.source for point in begun.points if all(point.source != each.source for each in kept)
        ]
        made = [diagnose(source, self._model, self._bench, self._control) for source in sources]
        verdicts = {each.source: each.findings.verdict for each in (*kept, *made)}
        points = [replace(point, verdict=verdicts[point.source]) for point in begun.points]
        return self._keep(replace(begun, points=points), made)

    def _keep(self, begun: Handled, diagnoses: list[Diagnosis]) -> Handled:
        with _FILING:
            kept, trouble = recorded(diagnoses, [specimen_name(self._folder)] * len(diagnoses))
        self._ungraded |= {
            each.source: record.id for record, each in kept if record.id and each.findings.faults
        }
        if trouble:
            self.trouble = say(trouble)
            return begun  # left unfinished, so that the next start stores the diagnoses
        return self._note(replace(begun, begun_at=None))

    def _note(self, handled: Handled) -> Handled:
        try:
            self._ledger.note(handled)
        except InputError as error:  # a full disk must not silence the alarms
            self.trouble = paragraph([tr("A restart will not know of these files."), str(error)])
        return handled
