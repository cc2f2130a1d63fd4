"""A data set's features, each set of them measured once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array
from engine.learning.dataset import Dataset
from engine.learning.features.recipe import Recipe, extracted

_HISS_WINDOWS = 64


class Measurements:
    """A cache of feature rows. Each depends on its own window alone, so no test data leaks into training."""

    def __init__(self, dataset: Dataset, noisy_copies: bool, seed: int) -> None:
        windows = dataset.windows.with_noisy_copies(seed) if noisy_copies else dataset.windows
        self.samples = windows.samples
        self.windows = windows.without_samples()
        self._revolutions = self.covering(dataset.revolutions)
        self._seed = seed
        self._rows: dict[Recipe, Array] = {}
        self._hiss: dict[Recipe, Array] = {}

    def covering(self, values: Array) -> Array:
        """Extend one value per window of the data set to cover the noisy copies too."""
        return np.resize(values, len(self.windows))

    def measure(self, recipes: Sequence[Recipe], control: Control) -> None:
        """Measure the recipes that are not cached yet, in one pass, which is faster than one by one."""
        if new := [each for each in dict.fromkeys(recipes) if each not in self._rows]:
            wanted = [(each, self._revolutions if each.orders else None) for each in new]
            self._rows.update(zip(new, extracted(wanted, self.samples, control), strict=True))

    def rows(self, recipe: Recipe, control: Control) -> Array:
        self.measure([recipe], control.redirected(None))
        return self._rows[recipe]

    def hiss(self, recipe: Recipe, control: Control) -> Array:
        """Return the features of pure white noise."""
        recipe = replace(recipe, orders=False)
        if recipe not in self._hiss:
            shape = _HISS_WINDOWS, self.samples.shape[1]
            noise = np.random.default_rng([self._seed, 3]).standard_normal(shape, np.float32)
            self._hiss[recipe] = recipe.extract(noise, None, control.redirected(None))
        return self._hiss[recipe]
