"""Whole trainings on the ten CWRU classes, each in a process of its own, and the plain-library baseline."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import numpy as np
import psutil

from engine.core.control import Control
from engine.learning.classifiers import svm
from engine.learning.settings import TrainSettings
from engine.learning.tuning import Tuner
from engine.learning.validation.splits import strictest_split
from engine.records.manifest import read_manifest
from engine.records.model_file import load_model
from engine.workflows import diagnose
from tests.conftest import SHARED_DATA
from tests.training import prepare

MANIFEST = SHARED_DATA / "cwru" / "ten-classes.csv"
MAIN = Path(__file__).parents[2] / "main.py"


def timed_training(model, *options):
    started, peak = time.perf_counter(), 0
    command = [sys.executable, MAIN, "train", MANIFEST, "-o", model, "--json", *options]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        accuracy = json.load(process.stdout)["accuracy"]
    seconds = time.perf_counter() - started
    print(
        f"train {' '.join(options)}: {seconds:.1f} s, {peak / 1e6:.0f} MB, {100 * accuracy:.1f} %", flush=True
    )
    return seconds


def baseline_seconds():
    """The same two searches and the same features, one call after another, from a sample of the calls."""
    import antropy
    import vmdpy
    from scipy.linalg import solve
    from scipy.spatial.distance import cdist

    rng = np.random.default_rng(0)
    windows = prepare(read_manifest(MANIFEST), TrainSettings("iwoa-vmd-kelm"), Control()).windows
    standard = [(window - window.mean()) / window.std() for window in windows.samples.astype(float)]
    antropy.sample_entropy(standard[0])
    started = time.perf_counter()
    for _ in range(40):
        modes, alpha = int(rng.integers(3, 11)), 10 ** rng.uniform(2, np.log10(5000))
        decomposed, _, _ = vmdpy.VMD(standard[rng.integers(len(standard))], alpha, 0, modes, 0, 1, 1e-7)
        min(antropy.sample_entropy(np.ascontiguousarray(mode)) for mode in decomposed)
    per_window = (time.perf_counter() - started) / 40
    rows, targets, fold_of = (
        rng.standard_normal((1000, 24)) / 5,
        np.eye(10)[np.arange(1000) % 10],
        np.arange(1000) % 5,
    )
    started = time.perf_counter()
    for fold in list(range(5)) * 10:
        seen, unseen = rows[fold_of != fold], rows[fold_of == fold]
        system = np.exp(-cdist(seen, seen, "sqeuclidean") / 2) + np.eye(len(seen)) / 100
        np.exp(-cdist(unseen, seen, "sqeuclidean") / 2) @ solve(
            system, targets[fold_of != fold], assume_a="pos"
        )
    per_candidate = (time.perf_counter() - started) / 10
    total = (3000 * 10 + 1250) * per_window + 3000 * per_candidate
    print(
        f"baseline: 31,250 windows at {per_window:.3f} s + "
        f"3,000 KELM candidates at {per_candidate:.3f} s = {total:.0f} s"
    )
    return total


def svm_beside_scikit_learn():
    """The search of `igwo-svm`, and the same with scikit-learn's solver on the same precomputed kernels."""
    from sklearn.svm import SVC

    def theirs(distances, labels, folds, c, g, control):
        gram, answers, shares = np.exp(-g * distances.astype(float)), [], []
        for fold in folds:
            svc = SVC(C=c, kernel="precomputed").fit(gram[np.ix_(fold.train, fold.train)], labels[fold.train])
            answers.append(svc.predict(gram[np.ix_(fold.test, fold.train)]))
            shares.append(len(svc.support_) / fold.train.sum())
        return answers, float(np.mean(shares))

    for manifest in (MANIFEST, SHARED_DATA / "hit" / "all.csv"):
        settings, seconds = TrainSettings("igwo-svm"), []
        dataset = prepare(read_manifest(manifest), settings, Control())
        training = strictest_split(dataset.windows, 0).folds[0].train
        for solver in (svm.held_out_answers, theirs, svm.held_out_answers):
            with patch.object(svm, "held_out_answers", solver):
                started = time.perf_counter()
                Tuner(dataset, settings).tune(training, Control())
                seconds.append(time.perf_counter() - started)
        print(f"SVM search on {manifest.parent.name}: {seconds[2]:.1f} s; scikit-learn {seconds[1]:.1f} s")


def diagnosis_seconds(path):
    model, source = load_model(path), read_manifest(MANIFEST)[1].source
    times = []
    for _ in range(5):
        started = time.perf_counter()
        diagnose.diagnose(source, model, None, Control())
        times.append(time.perf_counter() - started)
    print(f"diagnosing a 10 s recording, warm: {np.median(times[1:]):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["BEARINGLAB_HOME"] = scratch
        path = Path(scratch, "model")
        usual = timed_training(path, "--method", "auto")
        diagnosis_seconds(path)
        print(f"ten times the windows: {timed_training(path, '--windows', '1250') / usual:.1f}x the time")
        timed_training(path, "--method", "igwo-svm")
        svm_beside_scikit_learn()
        full = timed_training(path, "--method", "iwoa-vmd-kelm", "--population", "30", "--iterations", "100")
        print(f"the paper's budget: {baseline_seconds() / full:.0f}x the baseline's speed")
