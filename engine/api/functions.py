"""The functions of the Python API."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from engine.api.arguments import Labelled, PathLike, bearing_of, entries_of, is_path, setup_of, sources_in
from engine.api.results import Diagnoses, Diagnosis, EnvelopeSpectrum, Evaluation, Model, Trend
from engine.core.bearings.bearing import Bearing, Geometry
from engine.core.bearings.places import CONDITION_NAMES, Condition
from engine.core.control import Control
from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.recording import Recording, Source
from engine.diagnosis.analyse import analyse
from engine.diagnosis.analysis import Analysis
from engine.diagnosis.views.excerpt import Excerpt
from engine.learning.settings import TrainSettings
from engine.presentation.wording.notices import say
from engine.reading.load import load
from engine.records import model_file
from engine.simulation import signal as simulation
from engine.workflows.batch import diagnosed
from engine.workflows.diagnose import bench_for, diagnosis_of, options_for

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Given = Recording | PathLike | Array
BearingName = str | int | Geometry | None
Band = tuple[float, float] | None


def _on_our_own_threads(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Limit BLAS to one thread for the length of the call. Its threads would fight ours for the cores."""

    @wraps(function)
    def limited(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        with threadpool_limits(1, "blas"):
            return function(*arguments, **options)

    return limited


def read(
    path: PathLike, *, start: float | None = None, end: float | None = None, **options: Any
) -> Recording:
    """Read a recording from a file of any format that the program knows.

    Args:
        path: The file.
        start, end: The stretch to keep, in seconds.
        **options: What the file does not state, named as on the command line: `channel`, `rate` in Hz, `rpm`,
            `bearing`, `unit`, `sensitivity` in mV/g, `tacho`, `pulses`, `turning_ring` and `profile`.

    Returns:
        The `Recording`. A rate, channel or unit that is left open raises `InputError`. None is guessed.

    Example:
        >>> np.save("run.npy", bearinglab.simulate("outer").samples)
        >>> bearinglab.read("run.npy", rate=12_000, rpm=1800, unit="g", end=1)
        <Recording of Signal: 1 s at 12000 Hz, in g, 1800 rpm>
    """
    setup, bench = setup_of(options)
    return load(Source(Path(path), setup, start, end), bench)


def simulate(
    condition: Condition = "healthy", rpm: float = 1800, seconds: float = 2, seed: int = 0
) -> Recording:
    """Simulate a 6205 bearing at 12 kHz, to try the other functions on.

    Args:
        condition: "healthy", "outer", "inner", "element", "cage" or "combined".
        rpm: The shaft's speed.
        seconds: The length.
        seed: The same seed and condition give the same noise.

    Returns:
        A simulated `Recording`, in g.

    Example:
        >>> bearinglab.simulate("inner", rpm=1500).rpm
        1500.0
    """
    seed = seed * len(CONDITION_NAMES) + list(CONDITION_NAMES).index(condition)
    samples = simulation.simulate(simulation.Specimen(condition, 1.5), rpm, 12_000, seconds, seed=seed)
    return Recording.from_array(samples, 12_000, rpm=rpm, unit="g")


@_on_our_own_threads
def diagnose(
    recording: Given | Iterable[Recording | PathLike],
    bearing: BearingName = None,
    model: Model | PathLike | None = None,
    *,
    band: Band = None,
    **options: Any,
) -> Diagnosis | Diagnoses:
    """Give a verdict on one recording, or on many.

    Args:
        recording: A `Recording`, a file, an array with `rate=`, a folder, or a list of files or recordings.
        bearing: A designation such as "6308-2RS", a size such as "25x52", or a `Geometry`.
        model: From `train` or `load_model`, or its file. Only with one can the verdict be "healthy".
        band: The band to demodulate, in Hz, in place of the best one.
        **options: As for `read`.

    Returns:
        A `Diagnosis`, or `Diagnoses` for many. Among many, an unreadable file gets the verdict "error".

    Example:
        >>> found = bearinglab.diagnose(bearinglab.simulate("outer"), bearing="6205")
        >>> found.verdict, found.location
        ('fault', 'outer')
    """
    trained = (model if isinstance(model, Model) else load_model(model)).trained if model else None
    setup, bench = setup_of(options if isinstance(recording, Recording) or not _is_array(recording) else {})
    bench, geometry = bench_for(trained, bench), bearing_of(bearing)

    def one(given: Any) -> Diagnosis:
        read_in = _recording_of(given, options, bench)
        analysis = _analysed(read_in, geometry, band, trained)
        source = read_in.source or Source(Path("array"))
        return Diagnosis(diagnosis_of(analysis, source, trained, bench, Control()))

    if isinstance(recording, Recording) or _is_array(recording) or _is_file(recording):
        return one(recording)
    many: list[Any] = [recording] if is_path(recording) else list(recording)  # type: ignore[arg-type]
    if not all(map(is_path, many)):
        return Diagnoses(map(one, many))
    groups = diagnosed(sources_in(many, setup), trained, bench, Control(), band, geometry)
    return Diagnoses(Diagnosis(each) for group in groups for each in group)


@_on_our_own_threads
def envelope_spectrum(
    recording: Given, bearing: BearingName = None, *, band: Band = None, **options: Any
) -> EnvelopeSpectrum:
    """Compute the squared envelope spectrum of the band that shows any damage best.

    Args:
        recording: A `Recording`, a file, or an array with `rate=`.
        bearing: As for `diagnose`. With one, the result lists its fault frequencies.
        band: The band to demodulate, in Hz, in place of the best one.
        **options: As for `read`.

    Returns:
        An `EnvelopeSpectrum`. Under a changing speed, its frequencies are those at the mean speed.

    Example:
        >>> spectrum = bearinglab.envelope_spectrum(bearinglab.simulate("outer"), "6205")
        >>> round(spectrum.hz[spectrum.level.argmax()] / spectrum.fault_frequencies["outer"], 1) % 1 == 0
        np.True_
    """
    read_in = _recording_of(recording, options, None)
    analysis = _analysed(read_in, bearing_of(bearing), band, None)
    if analysis.problem or not (evidence := analysis.evidence):
        raise InputError(say(*filter(None, [analysis.problem])), phrase("Choose another."))
    kind: Any = "whitened" if evidence.whitened else "floor"
    curve = Excerpt(analysis.signal, analysis.speed).envelope_spectrum(evidence.band_hz, kind, 0, Control())
    lines: dict[str, float] = {each.place: each.expected_hz for each in evidence.places}
    return EnvelopeSpectrum(curve.x, curve.y, evidence.band_hz, evidence.shaft_hz, lines)


@_on_our_own_threads
def train(
    labelled: Labelled, method: str = "auto", *, settings: dict[str, Any] | None = None, **options: Any
) -> Model:
    """Tune a model, and score it on data that the tuning never saw.

    Args:
        labelled: A manifest, or a list of (recording, label) or (recording, label, specimen). A recording is
            a `Recording` or a file. Labels such as "healthy" and "outer" are also taken as locations.
        method: "auto", or one such as "igwo-svm" or "iwoa-vmd-kelm".
        settings: Any of `seed`, `window`, `windows`, `population`, `iterations`, `objective` and `bounds`.
        **options: As for `read`, for whatever the files and the manifest leave open.

    Returns:
        The `Model`, which is not saved until you call its `save`.

    Example:
        >>> rig = [(bearinglab.simulate(x, seed=n), x) for x in ("healthy", "outer") for n in (1, 2, 3)]
        >>> model = bearinglab.train(rig, bearing="6205", settings={"population": 4, "iterations": 1})
        >>> bearinglab.diagnose(bearinglab.simulate("healthy", seed=9), model=model).verdict
        'healthy'
    """
    from engine.workflows.train import train as train_on

    (setup, bench), began = setup_of(options), time.perf_counter()
    with entries_of(labelled, setup) as entries:
        trained = train_on(entries, TrainSettings(method, **(settings or {})), Control(), bench)
    return Model(trained, time.perf_counter() - began)


def load_model(path: PathLike) -> Model:
    """Open a model that this or an earlier release saved. No code in the file is run.

    Args:
        path: The .blmodel file.

    Returns:
        The `Model`.

    Example:
        >>> model.save("bench.blmodel")
        >>> bearinglab.load_model("bench.blmodel").classes
        ['healthy', 'outer']
    """
    return Model(model_file.load_model(Path(path)))


@_on_our_own_threads
def evaluate(model: Model | PathLike, labelled: Labelled, **options: Any) -> Evaluation:
    """Count how often a model's final verdict is right on labelled recordings.

    Args:
        model: From `train` or `load_model`, or its file.
        labelled: As for `train`.
        **options: As for `read`.

    Returns:
        An `Evaluation`, which also says which of the recordings the model was trained on.

    Example:
        >>> new = [(bearinglab.simulate(each, seed=7), each) for each in ("healthy", "outer")]
        >>> bearinglab.evaluate(model, new).counts
        {'right': 2, 'missed': 0, 'false_alarms': 0, 'wrong_place': 0, 'undecided': 0}
    """
    from engine.workflows.evaluate import evaluate as evaluate_on

    setup, bench = setup_of(options)
    trained = (model if isinstance(model, Model) else load_model(model)).trained
    with entries_of(labelled, setup) as entries:
        return Evaluation(evaluate_on(trained, entries, bench, Control()))


@_on_our_own_threads
def trend(
    folder: PathLike,
    *,
    baseline: tuple[int, int] | None = None,
    interval: float | None = None,
    dates: Any = None,
    **options: Any,
) -> Trend:
    """Follow an endurance run through its files, and find where its damage began.

    Args:
        folder: The run's folder, or one file that holds many measurements.
        baseline: The first and last file of a sound stretch, counted from 1. By default it is found.
        interval: The seconds between files that have no times.
        dates: "day-first", "month-first" or "year-first", where the names leave that open.
        **options: As for `read`.

    Returns:
        A `Trend`.

    Example:
        >>> os.mkdir("run")
        >>> for n in range(1, 17):
        ...     np.save(f"run/{n}.npy", bearinglab.simulate("outer" if n > 12 else "healthy", seed=n).samples)
        >>> run = bearinglab.trend("run", rate=12_000, rpm=1800, bearing="6205")
        >>> run.onset, run.location
        ('13.npy', 'outer')
    """
    from engine.endurance.settings import TrendSettings
    from engine.workflows.trend import trend as trend_in

    setup, bench = setup_of(options)
    settings = TrendSettings(baseline, dates=dates, interval_s=interval)
    return Trend(trend_in(Path(folder), setup, bench, Control(), settings, cached=False))


def _is_array(given: Any) -> bool:
    if isinstance(given, list | tuple):
        return bool(given) and isinstance(given[0], int | float | np.number)
    return hasattr(given, "__array__")


def _is_file(given: Any) -> bool:
    return is_path(given) and not Path(given).is_dir()


def _recording_of(given: Any, options: dict[str, Any], bench: Any) -> Recording:
    if is_path(given):
        setup, named = setup_of(options)
        return load(Source(Path(given), setup), named or bench)
    if not isinstance(given, Recording):
        return Recording.from_array(given, **options)
    if options:
        raise TypeError(f"A Recording has its setup already. Give {', '.join(options)} where it is made.")
    return given


def _analysed(recording: Recording, bearing: Bearing | None, band: Band, model: Any) -> Analysis:
    options = options_for(recording.setup, model, bearing)
    return analyse(recording, replace(options, band_hz=band), Control())
