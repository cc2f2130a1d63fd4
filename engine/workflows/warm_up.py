"""Pays for imports and compilation before the user has to wait for them."""

import numpy as np

from engine.control import Control
from engine.dsp.entropy import sample_entropy
from engine.learning.recipe import Recipe


def warm_up() -> None:
    import engine.workflows.diagnose
    import engine.workflows.train  # noqa: F401

    windows = np.random.default_rng(0).standard_normal((1, 256))
    Recipe("modes", 2, 1000.0, 2).extract(windows, None, Control())
    sample_entropy(windows[0])
