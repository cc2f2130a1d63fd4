"""Compiles VMD for a model's features in advance, so that later work does not stall without explanation."""

from typing import TYPE_CHECKING

import numpy as np

from engine.core.control import Control
from engine.core.language.phrases import tr

if TYPE_CHECKING:
    from engine.learning.model import Model


def compile_for(model: "Model", control: Control) -> None:
    """Compile VMD if the model uses it. This takes a few seconds once per installation; then it is cached."""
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
