"""The objectives that the searches minimise. They see only the training part."""

from collections.abc import Callable

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array
from engine.dsp.entropy import envelope_entropy, sample_entropy
from engine.dsp.vmd import vmd
from engine.learning.classifiers.algebra import squared_distances
from engine.learning.classifiers.classifier import Classifier
from engine.learning.classifiers.kernel_weights import evenly_by_class
from engine.learning.classifiers.least_squares import KernelElm
from engine.learning.features.recipe import QUICK_ITERATIONS, Scaler
from engine.learning.features.v1 import window_features as features
from engine.learning.optimizers.search import Position
from engine.learning.settings import PARAMETERS
from engine.learning.validation.splits import tuning_folds
from engine.learning.windows import Windows

PROBE_LENGTH = 2048  # sample entropy's cost is quadratic in the length
_MOST_PROBES = 10
_VALIDATION_SAMPLES = 1 << 19
_TIE_BREAK = 0.01  # the tie-breaker's weight: error rates tie often, above all at zero

Cost = Callable[[Position], float]


def cross_validated_error(
    classifier: type[Classifier], rows: Array, windows: Windows, seed: int, control: Control
) -> Cost:
    """Return the error as a function of (penalty, width). Distances and folds are computed only once."""
    scaled = Scaler.fitted(rows, windows.noisy)(rows)
    distances, folds = squared_distances(scaled, scaled), tuning_folds(windows, seed)
    truth = np.concatenate([windows.label[fold.test] for fold in folds])

    def error(point: Position) -> float:
        answers, tie_break = classifier(*point).cross_validate(distances, windows.label, folds, control)
        return float(np.mean(answers != truth)) + _TIE_BREAK * tie_break

    return error


def vmd_objective(name: str, samples: Array, windows: Windows, seed: int, control: Control) -> Cost:
    """Return the cost as a function of (K, alpha), on `samples` of the windows that `vmd_probes` chose."""
    standard = features.standardised(features.band_limited(samples.astype(np.float64)))

    def validation_error(point: Position) -> float:
        parts = []
        for chunk in np.array_split(standard, standard.size // _VALIDATION_SAMPLES + 1):
            control.check()
            parts.append(features.mode_features(chunk, int(point[0]), point[1], QUICK_ITERATIONS))
        error = cross_validated_error(KernelElm, np.vstack(parts), windows, seed, control)
        return error((PARAMETERS["C"].fixed, PARAMETERS["gamma"].fixed))

    if name == "validation-error":
        return validation_error
    entropy = _entropy(name)

    def lowest_entropy(point: Position) -> float:
        decompositions = (vmd(window[:PROBE_LENGTH], int(point[0]), point[1]) for window in standard)
        return float(np.mean([min(map(entropy, each.modes)) for each in decompositions]))

    return lowest_entropy


def vmd_probes(name: str, windows: Windows, train: Array) -> Array:
    """Pick training windows evenly from all classes: settings tuned on one class would leak its label."""
    if name == "validation-error":
        classes = len(np.unique(windows.label))
        return thinned(windows, train, max(20 * classes, min(300, _VALIDATION_SAMPLES // windows.length)))
    return thinned(windows, train & ~windows.noisy, _MOST_PROBES)


def thinned(windows: Windows, chosen: Array, most: int) -> Array:
    """Return about `most` indices of chosen windows, spread over the classes, clean and noisy alike."""
    indices = np.flatnonzero(chosen)
    return indices[evenly_by_class(2 * windows.label[indices] + windows.noisy[indices], most)]


def _entropy(name: str) -> Callable[[Array], float]:
    if name in ("sample-entropy", "envelope-entropy"):
        return sample_entropy if name == "sample-entropy" else envelope_entropy
    import antropy  # slow to import, so only on request

    if name == "permutation-entropy":
        return lambda mode: antropy.perm_entropy(mode, normalize=True)
    return lambda mode: antropy.spectral_entropy(mode, sf=1, normalize=True)
