"""From a checked data set of good bearings to their model."""

from functools import partial

import numpy as np
from scipy.special import betaincinv

from engine import VERSION
from engine.core.bearings.bearing import Bearing
from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.core.recording import BenchProfile
from engine.learning.card import Acceptance, ModelCard, SplitKind
from engine.learning.coverage import nominal_speeds
from engine.learning.dataset import unit_names
from engine.learning.final_fit import identity_of
from engine.learning.good.fitting import HeldOut, Observation, fitted, folds_of, grouped, tried
from engine.learning.good.levels import BANDS, IMPULSIVENESS, LEVEL, OCTAVES, levels_of, octave_hz
from engine.learning.good.norm import GoodNorm
from engine.learning.model import HoldOut, Model
from engine.learning.preparation import Material, material_of
from engine.learning.settings import TrainSettings
from engine.learning.windows import STRETCHES
from engine.reading.datasets.check import CheckedDataset

_METHOD = "good-bearings"
_SURE = 0.9
_AIMS = (0.2, 0.1, 0.05, 0.02, 0.01)


def good_model(
    checked: CheckedDataset,
    settings: TrainSettings,
    bench: BenchProfile | None,
    bearing: Bearing | None,
    control: Control,
) -> tuple[Model, list[HoldOut]]:
    """Return a model of good bearings and the folds of its test. Of the settings, only `window` is used."""
    material = material_of(checked, settings.window, auto=True)
    if len(material.units) > 1:
        raise InputError(
            phrase(
                "A model from good bearings compares levels, but the recordings differ in unit "
                "({units:list}).",
                units=unit_names(material.units),
            ),
            phrase("State every recording's unit and sensitivity."),
        )
    split, seen = grouped(_observed(material, control.part(0, 0.9)), material.specimens, material.families)
    control.progress(tr("Trying the limits on what was held out"), 0.9)
    norm, outcomes = fitted(seen), tried(seen, control)
    numbers = np.concatenate([norm.margins, *(each.centre for each in norm.baselines)]).astype(np.float32)
    duties = [(each.rpm, each.channel) for each in norm.baselines]
    card = ModelCard(
        identity=identity_of(
            numbers.tobytes() + ascii((duties, [*material.units])).encode(), material.classes, bench, bearing
        ),
        program=VERSION,
        settings=TrainSettings(_METHOD, window=material.window),
        parameters={},
        classes=material.classes,
        sample_rate_hz=material.rate,
        window=material.window,
        unit=next(iter(material.units)),
        noise_added=False,
        scores=(),
        searches=(),
        files=material.files,
        bench=bench,
        bearing=bearing,
        remarks=material.remarks,
        acceptance=_acceptance(split, outcomes, norm, material),
    )
    return Model(card, None, None, None, norm=norm), _hold_outs(card, seen)


def _hold_outs(card: ModelCard, seen: list[Observation]) -> list[HoldOut]:
    def fit(kept: list[Observation], control: Control) -> Model:
        return Model(card, None, None, None, norm=fitted(kept))

    by_time, parts = card.split == "time", list(folds_of(seen))
    return [
        HoldOut(
            partial(fit, kept),
            sorted({each.row for each in kept}),
            {each.row: 1 - 1 / min(STRETCHES, len(parts)) if by_time else 0.0 for each in out},
        )
        for kept, out in (parts[-1:] if by_time else parts)
    ]


def _observed(material: Material, control: Control) -> list[Observation]:
    speeds, seen = nominal_speeds([file.rpm for file in material.files]), []
    for row, (survey, rpm) in enumerate(zip(material.surveys, speeds, strict=True)):
        control.progress(tr("Measuring {name}", name=material.files[row].name), row / len(speeds))
        signals = survey.recording.signals
        for signal, samples in zip(signals, survey.channels_at(material.rate, control), strict=True):
            duty = rpm, signal.name if len(signals) > 1 else ""
            seen.append(Observation(row, duty, levels_of(samples, material.window, control)))
    return seen


def _acceptance(split: SplitKind, outcomes: list[HeldOut], norm: GoodNorm, material: Material) -> Acceptance:
    groups = {each.group for each in outcomes}
    # A bearing counts once, however often it was recorded.
    failed = sum(np.mean([each.rejected for each in outcomes if each.group == group]) for group in groups)

    def at_most(more: int) -> float:
        """Return the Clopper-Pearson bound on the rejected share, if `more` further groups pass."""
        passed = len(groups) + more - failed
        return float(betaincinv(failed + 1, passed, _SURE)) if passed > 0 else 1.0

    aim = next((aim for aim in _AIMS if aim < 0.8 * at_most(0)), at_most(0) / 2)
    low, high = 0, 1
    while at_most(high) > aim:
        low, high = high, 2 * high
    margins = norm.margins.tolist()
    return Acceptance(
        split=split,
        groups=len(groups),
        tried=len(outcomes),
        rejected=tuple(material.files[each.row].name for each in outcomes if each.rejected),
        at_most=at_most(0),
        aim=aim,
        more=next(more for more in range(low, high + 1) if at_most(more) <= aim),
        speeds_rpm=tuple(sorted({each.rpm for each in norm.baselines if each.rpm})),
        level_db=margins[LEVEL],
        bands=tuple((*octave_hz(at, material.rate), margins[BANDS][at]) for at in range(OCTAVES)),
        impulsiveness_db=margins[IMPULSIVENESS],
    )
