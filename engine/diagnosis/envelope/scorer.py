"""The fitted networks that turn the features of all hypotheses into probabilities.

Each network reads a hypothesis band by band, pools its bands, and then compares the sources at one speed and
the speeds with each other. The code in `tests/fitting` produces the weights.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np

import resources
from engine.core.curve import Array
from engine.diagnosis.envelope.features import Features

WEIGHTS = resources.FOLDER / "scorer.npz"


class Scores(NamedTuple):
    speeds: Array  # probability that each speed is the shaft's; the last entry, that none is
    sources: Array  # speeds x sources: probability that the source makes impacts, given that speed
    damage: Array  # probability of any damage, whatever the speed and the bearing


def score(found: Features) -> Scores:
    """Return the mean of the networks' probabilities."""
    speeds, sources, damage = logits(_weights(WEIGHTS), Features(*(each[None] for each in found)), np)
    speeds = np.exp(speeds - speeds.max(axis=-1, keepdims=True))
    chances = (
        speeds / speeds.sum(axis=-1, keepdims=True),
        *(0.5 + np.tanh(x / 2) / 2 for x in (sources, damage)),
    )
    return Scores(*(each.mean(axis=0, dtype=float)[0] for each in chances))


def logits(weights: Mapping[str, Array], found: Features, xp: ModuleType) -> Scores:
    """Run every network on a batch of recordings, with NumPy or, while fitting, with PyTorch as `xp`.

    The results have an axis of networks before that of the recordings.
    """

    def linear(name: str, x: Array) -> Array:
        y = x.reshape(len(x), -1, x.shape[-1]) @ weights[name] + weights[f"{name}_bias"]
        return y.reshape(len(y), *x.shape[1:-1], -1)

    def layer(name: str, x: Array) -> Array:
        return linear(name, x).clip(min=0)

    lines, bands, sources, speeds = (each[None] for each in found)
    # Each height enters twice: compressed, and relative to the tallest of the first three harmonics.
    relative = (lines - xp.amax(lines[..., :3], axis=-1, keepdims=True)).clip(min=-6, max=4) / 2
    heights = xp.concatenate([xp.log(1 + lines) - 1, relative], axis=-1).reshape(*bands.shape[:-1], -1)
    band = linear("band", xp.concatenate([heights, bands], axis=-1)) + linear("prior", sources)[..., None, :]
    band = layer("band_mix", band.clip(min=0))
    pooled = xp.concatenate([xp.amax(band, axis=-2), band.mean(axis=-2)], axis=-1)
    source = (linear("source", pooled) + linear("source_own", sources)).clip(min=0)
    speed = linear("speed", source.reshape(*source.shape[:-2], -1)) + linear(
        "shaft_mix", layer("shaft", speeds)
    )
    speed = speed.clip(min=0)
    overall = xp.amax(speed, axis=-2, keepdims=True)
    rivalry = (linear("rivalry", speed) + linear("rivalry_all", overall)).clip(min=0)
    whole = linear("whole_out", layer("whole", xp.concatenate([overall, speed[..., :1, :]], axis=-1)))
    strikes = (linear("strikes", source) + linear("strikes_speed", speed)[..., None, :]).clip(min=0)
    return Scores(
        xp.concatenate([linear("rivalry_out", rivalry)[..., 0], whole[..., 0]], axis=-1),
        linear("strikes_out", strikes)[..., 0],
        whole[..., 0, 1],
    )


@cache
def _weights(path: Path) -> dict[str, Array]:
    with np.load(path) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}
