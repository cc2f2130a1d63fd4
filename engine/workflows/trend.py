"""The trend of every recording in a folder."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.core.control import Control
from engine.core.errors import InputError, OpenQuestion, within_memory
from engine.core.language.phrases import Text, phrase, together
from engine.core.notice import Notice, notice
from engine.core.recording import ALL_CHANNELS, BenchProfile, Setup, Source
from engine.core.spill import in_turn
from engine.diagnosis.analyse import analyse
from engine.diagnosis.result import Diagnosis
from engine.endurance.arrivals import stamp_of
from engine.endurance.earlier_setup import carried_over
from engine.endurance.levels import FEWEST_BASELINE_FILES
from engine.endurance.logged import logged_beside
from engine.endurance.measuring import point_of
from engine.endurance.points import Point, Run
from engine.endurance.result import Trend
from engine.endurance.series import measurements_in
from engine.endurance.settings import TrendSettings
from engine.endurance.whole_run import trend_of
from engine.presentation.wording.notices import SENTENCES, say
from engine.reading.channels.choice import candidates, matching
from engine.reading.datasets.discovery import PassedOver, find_recordings
from engine.reading.datasets.scan import shared_name
from engine.reading.load import OpenFile, open_file, recording_from
from engine.reading.precedence import outranking
from engine.records.catalogue import bearing_in
from engine.records.trend import Handled, Ledger, load_measured, save_measured
from engine.workflows.diagnose import diagnosis_of, options_for
from engine.workflows.many_files import each_file

if TYPE_CHECKING:  # Model imports Numba, which a run with no model does not need
    from engine.learning.model import Model

_STILL_NS = 3e9  # some disks keep dates to two seconds, so a younger file may change and keep its stamp
_SNAPSHOT_S = 0.25  # without a bearing, a shorter file shows neither a speed nor periodic impacts
_CHOOSE_THE_FOLDER = phrase("Choose the one that the bench writes into.")
_MEASURING = phrase("Measuring file {number:,} of {total:,}")

Measured = tuple[Point, Diagnosis | None]


@dataclass(frozen=True, eq=False)
class Diagnosing:
    """Asks for each channel's diagnosis too, from the same analysis."""

    model: "Model | None"


def trend(
    folder: Path,
    setup: Setup,
    bench: BenchProfile | None,
    control: Control,
    settings: TrendSettings | None = None,
    cached: bool = True,
) -> Trend:
    """Return the folder's trend, of every vibration channel unless `setup` or `bench` names one."""
    settings = settings or TrendSettings()
    settings.check()
    result = trend_of(measure_folder(folder, setup, bench, control, cached), settings)
    if result.readings:
        raise order_question(result)
    return result


def order_question(trend: Trend) -> InputError:
    choices = [f"--dates {each}" for each in trend.readings]
    return InputError(
        SENTENCES["dates_in_doubt"],
        phrase("Say which it is, with {options:or}.", options=choices),
        trend.folder,
    )


def measure_folder(
    folder: Path, setup: Setup, bench: BenchProfile | None, control: Control, cached: bool = True
) -> Run:
    """Measure the folder's recordings. Without `cached`, every file is read afresh and nothing is stored."""
    if folder.is_file():
        return _measure_run_in(folder, setup, bench, control)
    paths = recordings_in(folder, control, passed_over := PassedOver())
    if not paths:
        raise InputError(
            together(phrase("The folder holds no recordings."), say(*passed_over.notices())),
            _CHOOSE_THE_FOLDER,
            folder,
        )
    measured, errors = _measure_what_is_new(folder, paths, setup, bench, control, cached)
    if not measured:
        raise max(errors.values(), key=lambda error: isinstance(error, OpenQuestion))
    points = [point for path in paths for point in measured.get(path, ())]
    skipped: dict[Path, Text] = {path: error.explanation for path, error in errors.items()}
    points, remembered = _with_the_watched(points, folder, conditions_of(setup, bench))
    return Run(folder, points, skipped, passed_over=(*passed_over.notices(), *remembered))


def _measure_run_in(path: Path, setup: Setup, bench: BenchProfile | None, control: Control) -> Run:
    """Measure a run that is stored in one file. Each measurement in it counts as one file of the run."""
    file = open_file(path, control)
    wanted = [channel.name for channel in candidates(file.channels, path)]
    places = measurements_in(wanted)
    named = outranking(row=setup, bench=bench.setup if bench else Setup()).channel
    if named and named != ALL_CHANNELS:  # any one of its measurements names a sensor
        sensors = {places[each.name][0] for each in matching(file.channels, named) if each.name in places}
        wanted = [name for name in wanted if places[name][0] in sensors]
    if max((places[name][1] for name in wanted), default=0) < FEWEST_BASELINE_FILES:
        cause = phrase("The file holds no series of measurements.")
        raise InputError(
            cause, phrase("Choose the folder that the bench writes into, or another channel."), path
        )
    points, quiet = [], control.redirected(None)
    for done, name in enumerate(wanted, 1):
        control.progress(_MEASURING.given(number=done, total=len(wanted)), done / len(wanted))
        point, _ = _measure(file, Source(path, replace(setup, channel=name)), bench, None, quiet)
        points.append(replace(point, channel=places[name][0], measurement=places[name][1]))
    if len({point.recorded_at for point in points}) == 1:  # one time shared by all cannot order them
        points = [replace(point, recorded_at=None) for point in points]
    return Run(path, points)


def _with_the_watched(
    points: list[Point], folder: Path, conditions: tuple[object, ...]
) -> tuple[list[Point], list[Notice]]:
    """Add the arrival order and removed files known from watching, so that opening gives the same alarm."""
    ledger = Ledger(folder, conditions)
    earlier, own = ledger.earlier(), {key: each for key, each in ledger.entries().items() if each.release}
    if not (watched := earlier | own):
        return points, []
    arrivals = {key: each.arrival for key, each in watched.items()}
    latest, present, home = max(arrivals.values()) + 1, {each.identity for each in points}, folder.resolve()

    def left(entries: dict[tuple[str, str], Handled]) -> list[Point]:
        absent = (each for key, each in entries.items() if key not in present)
        return [
            point
            for each in absent
            for point in each.found_at(folder / os.path.relpath(each.path, home)).points
        ]

    gone = carried_over(left(earlier), points) + left(own)
    points = [replace(each, arrival=arrivals.get(each.identity, latest)) for each in points]
    return gone + points, [notice("trend_remembers")] if gone else []


def _measure_what_is_new(
    folder: Path, paths: list[Path], setup: Setup, bench: BenchProfile | None, control: Control, cached: bool
) -> tuple[dict[Path, list[Point]], dict[Path, InputError]]:
    """Return each file's points, and the errors. Files unchanged since the last opening are not reread."""
    conditions, now = conditions_of(setup, bench), time.time_ns()
    stamps = {path: stamp for path in paths if (stamp := stamp_of(path)) and abs(now - stamp[1]) > _STILL_NS}
    stamps = stamps if cached else {}
    measured = {
        path: each.found_at(path).points
        for path, each in load_measured(folder, conditions).items()
        if each.stamp == stamps.get(path)
    }
    results = measure_files([path for path in paths if path not in measured], setup, bench, control)
    new = {path: [point for point, _ in each] for path, each in results.items() if isinstance(each, list)}
    measured |= new
    if new.keys() & stamps.keys():
        kept = {path: Handled(stamps[path], points) for path, points in measured.items() if path in stamps}
        save_measured(folder, conditions, kept)
    return measured, {path: each for path, each in results.items() if isinstance(each, InputError)}


def recordings_in(folder: Path, control: Control, passed_over: PassedOver | None = None) -> list[Path]:
    if not folder.is_dir():
        raise InputError(phrase("There is no such folder."), _CHOOSE_THE_FOLDER, folder)
    return find_recordings([folder], control, passed_over)


def measure_files(
    paths: Sequence[Path],
    setup: Setup,
    bench: BenchProfile | None,
    control: Control,
    diagnosing: Diagnosing | None = None,
) -> dict[Path, list[Measured] | InputError]:
    """Return each file's measurements or its error. One bad file does not stop the rest."""
    results: list[list[Measured] | InputError] = []
    work, sources = partial(_measure_or_refuse, bench, diagnosing), [Source(path, setup) for path in paths]
    for some in each_file(work, sources, control.redirected(None)):
        results += some
        control.progress(_MEASURING.given(number=len(results), total=len(paths)), len(results) / len(paths))
    return dict(zip(paths, results, strict=True))


def _measure_or_refuse(
    bench: BenchProfile | None, diagnosing: Diagnosing | None, source: Source, control: Control
) -> list[Measured] | InputError:
    try:
        with within_memory(source.path):
            return _measure_file(bench, diagnosing, source, control)
    except InputError as error:
        return error.detached()


def conditions_of(setup: Setup, bench: BenchProfile | None) -> tuple[object, ...]:
    """Return what a run's measurements depend on. An unknown bearing stops the run here, at once."""
    return (
        setup,
        bench and bench.setup,
        bearing_in(outranking(row=setup, bench=bench.setup if bench else Setup())),
        *(["speeds_in_names"] if bench and bench.speeds_in_names else []),
    )


def _measure_file(
    bench: BenchProfile | None, diagnosing: Diagnosing | None, source: Source, control: Control
) -> list[Measured]:
    file = open_file(source.path, control)
    # Each channel of a run watches a bearing of its own, so none is merged with another.
    if outranking(row=source.setup, bench=bench.setup if bench else Setup()).channel == ALL_CHANNELS:
        names = tuple(channel.name for channel in candidates(file.channels, file.path))
    else:
        try:
            return [_measure(file, source, bench, diagnosing, control)]
        except OpenQuestion as question:
            if question.question != "channel" or source.setup.channel:
                raise
            names = question.options
    sources = [replace(source, setup=replace(source.setup, channel=name)) for name in names]
    measured = [_measure(file, each, bench, diagnosing, control) for each in in_turn(sources)]
    # Record numbers are dropped from the names only where the channels stay apart without them.
    if len({point.channel for point, _ in measured}) < len(measured):
        return [
            (replace(point, channel=name), each) for (point, each), name in zip(measured, names, strict=True)
        ]
    return measured


def _measure(
    file: OpenFile,
    source: Source,
    bench: BenchProfile | None,
    diagnosing: Diagnosing | None,
    control: Control,
) -> Measured:
    recording, model = recording_from(file, source, bench), diagnosing.model if diagnosing else None
    options = options_for(recording.setup, model)
    levels_only = not (options.bearing or diagnosing) and recording.seconds < _SNAPSHOT_S
    analysis = analyse(recording, replace(options, levels_only=levels_only), control)
    # The source keeps the full setup, so that it opens the same whichever bench is chosen later.
    source = replace(source, setup=recording.setup)
    name = analysis.signal.name
    point = point_of(analysis, source, shared_name(name), logged_beside(name, file.channels))
    if not diagnosing:
        return point, None
    diagnosis = diagnosis_of(analysis, source, model, bench, control)
    return replace(point, verdict=diagnosis.findings.verdict), diagnosis
