"""Fits the scorer and writes resources/scorer.npz. See docs/developing.md.

With --left-out FOLDER, it writes there instead one scorer for each rig, fitted without that rig.
"""

import argparse
import multiprocessing
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from engine.diagnosis.envelope.scorer import WEIGHTS
from tests.fitting.examples import measured, real_example, simulated_example
from tests.fitting.rigs import LEFT_OUT, SHARES, real_recordings

EXAMPLES, STEPS, NETWORKS, SEED = 105_000, 6500, 3, 0
_RIGS = np.array(
    [rig for rig, share in SHARES.items() for _ in range(share)] + [""] * (100 - sum(SHARES.values()))
)
_recordings = []


def made_examples(recordings, count, seed):
    """Return the features and the truths as arrays with a row for each example, and each example's rig."""
    with multiprocessing.Pool(initializer=_begin, initargs=(measured(recordings),)) as pool:
        columns = None
        for at, parts in enumerate(pool.imap(_example, [(seed, number) for number in range(count)], 50)):
            columns = columns or [np.empty((count, *part.shape), np.float16) for part in parts]
            for column, part in zip(columns, parts, strict=True):
                column[at] = part
    return columns, np.resize(_RIGS, count)


def _begin(recordings):
    threadpool_limits(1)
    _recordings.extend(recordings)


def _example(seed):
    rig = _RIGS[seed[1] % len(_RIGS)]
    return real_example(seed, rig, _recordings) if rig else simulated_example(seed)


def scorers(examples, rigs, targets, networks, steps, device):
    """Return the weights for each target, fitted without the rigs that it lists."""
    from tests.fitting.networks import fitted  # after the pool, since PyTorch's threads do not survive a fork

    taught = np.array([~np.isin(rigs, without) for without in targets.values()])
    weights = fitted(examples, taught, networks, steps, SEED, device)
    return {
        target: {name: each[at * networks : (at + 1) * networks] for name, each in weights.items()}
        for at, target in enumerate(targets)
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real recordings")
    parser.add_argument("--left-out", type=Path, metavar="FOLDER")
    parser.add_argument("--examples", type=int, default=EXAMPLES)
    parser.add_argument("--networks", type=int, default=NETWORKS)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--device", default="cpu", help="PyTorch's name for where to fit")
    chosen, began = parser.parse_args(), time.monotonic()
    examples, rigs = made_examples(real_recordings(chosen.data), chosen.examples, SEED)
    print(f"{chosen.examples} examples made after {time.monotonic() - began:.0f} s", flush=True)
    targets = {WEIGHTS: []}
    if chosen.left_out:
        chosen.left_out.mkdir(parents=True, exist_ok=True)
        targets = {chosen.left_out / f"{name}.npz": without for name, without in LEFT_OUT.items()}
    for path, weights in scorers(
        examples, rigs, targets, chosen.networks, chosen.steps, chosen.device
    ).items():
        np.savez_compressed(path, **weights)
        print(f"{path} written after {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main()
