"""Works out which features a fitted model relies on."""

import numpy as np

from engine.core.curve import Array
from engine.dsp.resample import USABLE_BAND
from engine.learning.dataset import Dataset
from engine.learning.fault_lines.classifier import LineClassifier, columns_of
from engine.learning.features.recipe import Recipe
from engine.learning.features.v1.line_strengths import is_measured
from engine.learning.reliance import LINES, LineReliance, Reliance


def reliance_of(dataset: Dataset, recipe: Recipe, scaled: Array, by_lines: LineClassifier | None) -> Reliance:
    """Return each feature family's share of the distance between classes, and the fault lines' heights.

    The kernel adds up squared differences of the scaled features, so the distance divides into shares.
    """
    labels = dataset.windows.label
    apart = np.var([scaled[labels == label].mean(axis=0) for label in np.unique(labels)], axis=0)
    shares = dict.fromkeys(recipe.families, 0.0)
    for family, share in zip(recipe.families, apart / (apart.sum() or 1), strict=True):
        shares[family] += float(share)
    return Reliance(
        shares, USABLE_BAND * dataset.sample_rate_hz, _lines(dataset, by_lines) if by_lines else None
    )


def _lines(dataset: Dataset, by_lines: LineClassifier) -> LineReliance:
    assert dataset.strengths is not None
    measured = is_measured(dataset.strengths)
    read = columns_of(dataset.strengths[measured], by_lines.envelopes)
    decibels = 10 / np.log(10) * read.reshape(len(read), -1, len(LINES)).mean(axis=1)
    places = dataset.places[dataset.windows.label[measured]]
    heights = {
        dataset.place_names[place]: tuple(decibels[places == place].mean(axis=0).tolist())
        for place in np.unique(places)
    }
    return LineReliance(by_lines.envelopes, by_lines.for_new_bearings, heights)
