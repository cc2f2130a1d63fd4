"""Compiles VMD, which a model's features need, before the work that would wait for it without a word."""

from typing import TYPE_CHECKING

import numpy as np

from engine.core.control import Control
from engine.core.language.phrases import tr

if TYPE_CHECKING:
    from engine.learning.model import Model


def compile_for(model: "Model", control: Control) -> None:
    """This takes a few seconds once after an installation. Later, the kernel is loaded from a cache."""
    if model.recipe and model.recipe.modes:
        control.progress(tr("Preparing the model. The first time, this takes a few seconds."), 0)
        _decompose()


def warm_up() -> None:
    """Import and compile what diagnosis and tuning need, while the user is still choosing files."""
    import engine.workflows.diagnose
    import engine.workflows.train  # noqa: F401

    _decompose()


def _decompose() -> None:
    from engine.dsp.vmd import vmd

    vmd(np.arange(8.0), 2, 1000.0, max_iterations=1)
