"""A fitted RBF classifier as plain arrays: what KELM, LSSVM and SVM all come down to."""

from dataclasses import dataclass

import numpy as np

from engine.core.curve import Array
from engine.learning.classifiers.algebra import CHUNK_ROWS, rbf, squared_distances


@dataclass(frozen=True, eq=False)
class KernelWeights:
    centres: Array
    weights: Array  # a row per centre; a column per class, or per pair of classes
    bias: Array
    g: float  # the kernel is exp(-g d^2)
    classes: Array  # the class that each output stands for
    pairwise: bool = False  # outputs are one-against-one, in the order (0, 1), (0, 2) ... (1, 2) ...

    def outputs(self, features: Array) -> Array:
        chunks = np.array_split(features, len(features) // CHUNK_ROWS + 1)
        return (
            np.vstack([rbf(squared_distances(x, self.centres), self.g) @ self.weights for x in chunks])
            + self.bias
        )

    def predict(self, features: Array) -> Array:
        outputs = self.outputs(features)
        if self.pairwise:
            winners = np.where(outputs > 0, *np.triu_indices(len(self.classes), 1))
            outputs = np.column_stack([np.sum(winners == k, axis=1) for k in range(len(self.classes))])
        return self.classes[outputs.argmax(axis=1)]


def evenly_by_class(labels: Array, most: int) -> Array:
    """Return at most `most` row indices, evenly spaced within each class. Small classes are kept whole."""
    members = sorted((np.flatnonzero(labels == label) for label in np.unique(labels)), key=len)
    kept = []
    for done, rows in enumerate(members):
        count = min(len(rows), max(1, most // (len(members) - done)))
        kept.append(rows[np.linspace(0, len(rows) - 1, count).round().astype(int)])
        most -= count
    return np.sort(np.concatenate(kept))
