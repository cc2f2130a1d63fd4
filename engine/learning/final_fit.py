"""From tuned parameters to the model that is saved."""

import hashlib
from dataclasses import replace

import numpy as np

from engine import VERSION
from engine.core.bearings.bearing import Bearing
from engine.core.control import Control
from engine.core.language.phrases import tr
from engine.core.notice import Notice, notice
from engine.core.recording import BenchProfile
from engine.learning.card import FaultClass, ModelCard, Score
from engine.learning.confidence.voting import CalibratedVoter
from engine.learning.coverage import nominal_speeds
from engine.learning.explanation import reliance_of
from engine.learning.features.recipe import Recipe
from engine.learning.model import Model
from engine.learning.tuning import Tuned, Tuner
from engine.learning.validation.generalisation import further_scores

_POOR, _FLATTERED = 0.8, 0.2  # shares of windows
_LEVEL_RATIO = 1.5


def finished_model(
    tuner: Tuner, tuned: Tuned, headline: Score, bench: BenchProfile | None, control: Control
) -> Model:
    """Take the remaining scores, then fit the model to all the data, the test part included."""
    dataset, recipe, seed = tuner.dataset, tuned.recipe, tuned.settings.seed
    further = further_scores(tuner, headline.split, control.part(0, 0.5))
    quiet = control.redirected(None)
    measured, hiss = tuner.measured, tuner.measured.hiss(recipe, quiet)

    def voting(features: Recipe, fraction: float) -> CalibratedVoter:
        control.progress(tr("Fitting the model and its confidence"), fraction)
        rows = measured.rows(features, quiet)
        return CalibratedVoter.fitted(tuned.classifier, rows, tuner.windows, hiss, seed, quiet)

    order_classifier = voting(recipe, 0.5) if recipe.orders else None
    plain = voting(replace(recipe, orders=False), 0.8)
    line_classifier = tuner.line_classifier(
        recipe, tuned.classifier, np.ones(len(dataset.windows), bool), quiet
    )
    scaled = (order_classifier or plain).voter.scaler(measured.rows(recipe, quiet)[~tuner.windows.noisy])
    learned = plain.voter.machine.weights.tobytes() + (
        line_classifier.weights.tobytes() if line_classifier else b""
    )
    card = ModelCard(
        identity=identity_of(learned, dataset.classes, bench, dataset.bearing),
        program=VERSION,
        settings=replace(tuned.settings, window=dataset.windows.length),
        parameters=tuned.parameters,
        classes=dataset.classes,
        sample_rate_hz=dataset.sample_rate_hz,
        window=dataset.windows.length,
        unit=next(iter(dataset.units)) if recipe.kind == "time" else None,
        noise_added=tuner.method.auto,
        scores=(headline, *further),
        searches=tuned.searches,
        files=dataset.files,
        bench=bench,
        bearing=dataset.bearing,
        remarks=(
            *dataset.remarks,
            *_remarks(tuner, bool(line_classifier)),
            *_why_low(tuner, tuned, headline),
        ),
        reliance=reliance_of(dataset, recipe, scaled, line_classifier),
    )
    return Model(card, recipe, plain, order_classifier, line_classifier=line_classifier)


def identity_of(
    learned: bytes, classes: tuple[FaultClass, ...], bench: BenchProfile | None, bearing: Bearing | None
) -> str:
    named = repr(classes).encode() + _bench_bytes(bench) + (bearing.name.encode() if bearing else b"")
    return hashlib.sha256(learned + named).hexdigest()[:12]


def _bench_bytes(bench: BenchProfile | None) -> bytes:
    """Return the bench's stated values as bytes to hash. They apply to every file the model is given."""
    if not bench:
        return b""
    stated = bench.setup.stated()
    numbers = {name: float(value) for name, value in stated.items() if isinstance(value, int)}
    return ascii((bench.name, bench.sensor, stated | numbers)).encode()


def _remarks(tuner: Tuner, reads_lines: bool) -> list[Notice]:
    remarks = []
    if tuner.method.auto and not tuner.dataset.orders_usable:
        remarks.append(notice("trained_without_orders"))
    elif tuner.method.auto and not reads_lines:
        remarks.append(notice("trained_without_lines"))
    if unplaced := [each.label for each in tuner.dataset.classes if each.location is None]:
        remarks.append(notice("classes_without_place", labels=unplaced))
    return remarks


def _why_low(tuner: Tuner, tuned: Tuned, headline: Score) -> list[Notice]:
    """Return the known causes of a poor score, which a search's own low error would otherwise belie."""
    if headline.accuracy > _POOR:
        return []
    causes, windows = [], tuner.dataset.windows
    errors = [each.curve[-1] for each in tuned.searches if each.stage == "Classifier"]  # not shown
    if errors and 1 - errors[0] > headline.accuracy + _FLATTERED:
        causes.append(notice("search_flattered", error=errors[0]))
    if (
        tuned.recipe.kind == "time"
        and len(set(nominal_speeds([each.rpm for each in tuner.dataset.files]))) > 1
    ):
        rms = {row: windows.samples[windows.row == row].std() for row in np.unique(windows.row)}
        of_class = [
            [rms[row] for row in set(windows.row[windows.label == each])] for each in set(windows.label)
        ]
        if (times := float(np.median([max(each) / min(each) for each in of_class]))) > _LEVEL_RATIO:
            causes.append(notice("level_follows_speed", times=times))
    return causes
