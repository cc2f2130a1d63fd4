"""Kernel least squares: KELM, and with a bias the least-squares SVM."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from engine.core.control import Control
from engine.core.curve import Array
from engine.learning.classifiers.algebra import (
    CHUNK_ROWS,
    inverse_factor,
    rbf,
    solve_positive,
    squared_distances,
)
from engine.learning.classifiers.classifier import Classifier
from engine.learning.classifiers.kernel_weights import KernelWeights, evenly_by_class
from engine.learning.windows import Fold

EXACT_ROWS = 3000  # beyond this the cubic solve gives way to a low-rank fit
_LANDMARKS = 1500
_WELL_CONDITIONED = 3e5  # C times the rows; up to here, float32 changes an output by less than 0.005


class KernelElm(Classifier):
    biased = False

    def fit(self, scaled: Array, labels: Array, control: Control) -> KernelWeights:
        control.check()
        return fit_least_squares(scaled, labels, self.penalty, self.width, self.biased, control)

    def cross_validate(
        self, distances: Array, labels: Array, folds: Sequence[Fold], control: Control
    ) -> tuple[Array, float]:
        targets = np.eye(labels.max() + 1, dtype=np.float32)[labels]
        outputs = np.vstack(
            held_out_outputs(distances, targets, folds, self.penalty, self.width, self.biased)
        )
        wanted = np.vstack([targets[fold.test] for fold in folds])
        return outputs.argmax(axis=1), float(np.minimum(np.sum((outputs - wanted) ** 2, axis=1), 1).mean())


class LeastSquaresSvm(KernelElm):
    biased = True


def fit_least_squares(
    features: Array, labels: Array, C: float, gamma: float, biased: bool, control: Control
) -> KernelWeights:
    classes, indices = np.unique(labels, return_inverse=True)
    targets, g = np.eye(len(classes))[indices], 0.5 / gamma**2
    if len(features) > EXACT_ROWS:
        centres = features[evenly_by_class(indices, _LANDMARKS)]
        return KernelWeights(
            centres, *_low_rank(features, targets, centres, C, g, biased, control), g, classes
        )
    precision = _precision(features, C)
    system = _system(squared_distances(features, features, precision), C, g)
    right = np.column_stack([targets, np.ones(len(targets))]).astype(precision)
    solution = solve_positive(system, right).astype(float)
    weights, level = solution[:, :-1], solution[:, -1]
    bias = biased * weights.sum(axis=0) / level.sum()
    return KernelWeights(features, weights - np.outer(level, bias), bias, g, classes)


def held_out_outputs(
    distances: Array, targets: Array, folds: Sequence[Fold], C: float, gamma: float, biased: bool
) -> list[Array]:
    """Return each fold's outputs on its test rows, computed from one factorisation for all folds.

    With G the inverse of the whole system, the residuals of any rows left out are G[out, out]^-1 (G T)[out].
    """
    factor = inverse_factor(_system(distances.astype(_precision(targets, C), copy=False), C, 0.5 / gamma**2))
    if biased:
        direction = factor.sum(axis=0) / np.linalg.norm(factor.sum(axis=0))
        factor -= np.outer(factor @ direction, direction)
    weights = factor @ (factor.T @ targets)
    outputs = []
    for fold in folds:
        out = ~fold.train
        rows = factor[out]
        outputs.append((targets[out] - solve_positive(rows @ rows.T, weights[out]))[fold.test[out]])
    return outputs


def _precision(rows: Array, C: float) -> DTypeLike:
    """Return float32, which is twice as fast, if the rows are no more exact than that and it is safe."""
    return np.float32 if rows.dtype == np.float32 and C * len(rows) <= _WELL_CONDITIONED else np.float64


def _system(distances: Array, C: float, g: float) -> Array:
    """Return the upper triangle of K + I / C, which is all the solvers read, built in cache-sized blocks."""
    system = np.zeros_like(distances)
    for start in range(0, len(system), 64):
        system[start : start + 64, start:] = rbf(distances[start : start + 64, start:], g)
    system.flat[:: len(system) + 1] += 1 / C
    return system


def _low_rank(
    features: Array, targets: Array, centres: Array, C: float, g: float, biased: bool, control: Control
) -> tuple[Array, Array]:
    """Return weights and bias of a Nyström fit: all rows count in the loss, but only centres carry weights.

    The cost is linear in the number of rows.
    """
    count = len(centres)
    normal, right = np.zeros((count + 1, count + 1)), np.zeros((count + 1, targets.shape[1]))
    normal[:count, :count] = rbf(squared_distances(centres, centres), g) / C
    for start in range(0, len(features), 4 * CHUNK_ROWS):
        control.check()
        rows = slice(start, start + 4 * CHUNK_ROWS)
        kernel = rbf(squared_distances(features[rows], centres), g)
        design = np.column_stack([kernel, np.full(len(kernel), float(biased))])
        normal += design.T @ design
        right += design.T @ targets[rows]
    normal.flat[:: count + 2] += 1e-13 * np.trace(normal)
    solution = np.linalg.solve(normal, right)  # too near singular for an explicit inverse
    return solution[:-1], solution[-1]
