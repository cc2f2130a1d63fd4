import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from engine.core.control import Control
from engine.learning.classifiers import least_squares
from engine.learning.classifiers.algebra import squared_distances
from engine.learning.classifiers.by_name import CLASSIFIER_TYPES
from engine.learning.classifiers.kernel_weights import evenly_by_class
from engine.learning.classifiers.least_squares import fit_least_squares, held_out_outputs
from engine.learning.classifiers.svm import fit_svm, held_out_answers
from engine.learning.kelm import KELM, LSSVM
from engine.learning.settings import CLASSIFIERS
from engine.learning.windows import Fold

X, Y = make_blobs(240, n_features=3, centers=4, cluster_std=4, random_state=0)
X = X / X.std()
PLACE = np.arange(len(Y)) % 8
# Rows next to a test part are in neither part, as overlapping windows are.
FOLDS = [Fold((fold != PLACE) & (fold + 1 != PLACE), fold == PLACE) for fold in (0, 2, 4)]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [KELM, LSSVM])
def test_estimators_keep_the_scikit_learn_contract(estimator):
    assert not [
        result for result in check_estimator(estimator(), on_fail=None) if result["status"] == "failed"
    ]


def test_kelm_is_kernel_ridge_regression_on_the_classes():
    ridge = KernelRidge(alpha=1 / 30, kernel="rbf", gamma=1 / (2 * 0.7**2)).fit(X[:200], np.eye(4)[Y[:200]])
    assert KELM(30, 0.7).fit(X[:200], Y[:200]).decision_function(X[200:]) == pytest.approx(
        ridge.predict(X[200:])
    )


def test_lssvm_meets_its_optimality_conditions():
    machine = LSSVM(30, 0.7).fit(X, Y).machine_
    assert machine.weights.sum(axis=0) == pytest.approx(0, abs=1e-8)
    assert machine.weights / 30 == pytest.approx(np.eye(4)[Y] - machine.outputs(X), abs=1e-8)


@pytest.mark.parametrize("biased", [False, True])
def test_one_factorisation_gives_what_refitting_each_fold_gives(biased):
    outputs = held_out_outputs(squared_distances(X, X), np.eye(4)[Y], FOLDS, 30, 0.7, biased)
    for fold, quick in zip(FOLDS, outputs, strict=True):
        refitted = fit_least_squares(X[fold.train], Y[fold.train], 30, 0.7, biased, Control())
        assert quick == pytest.approx(refitted.outputs(X[fold.test]), abs=1e-7)


@pytest.mark.parametrize("estimator", [KELM, LSSVM])
@pytest.mark.parametrize("gamma", [0.7, 20])
def test_the_low_rank_fit_keeps_the_accuracy(estimator, gamma, monkeypatch):
    points, labels = make_blobs(3000, n_features=3, centers=4, cluster_std=4, random_state=0)
    seen, unseen = (points[:600] / 6, labels[:600]), (points[600:] / 6, labels[600:])
    exact = estimator(30, gamma).fit(*seen)
    monkeypatch.setattr(least_squares, "EXACT_ROWS", 100)
    monkeypatch.setattr(least_squares, "_LANDMARKS", 90)
    reduced = estimator(30, gamma).fit(*seen)
    assert len(reduced.machine_.centres) == 90
    assert reduced.score(*unseen) >= exact.score(*unseen) - 0.01


@pytest.mark.parametrize("classes", [2, 4])
def test_the_stored_svm_answers_as_scikit_learn_does(classes):
    labels = 3 + Y % classes
    expected = SVC(C=5, gamma=0.8).fit(X[:200], labels[:200]).predict(X)
    assert np.array_equal(fit_svm(X[:200], labels[:200], 5, 0.8).predict(X), expected)


@pytest.mark.parametrize(("c", "g"), [(0.01, 1), (1, 0.5), (1000, 0.05), (100, 30)])
def test_compiled_cross_validation_answers_as_scikit_learn_does(c, g):
    answers, share = held_out_answers(squared_distances(X, X), Y, FOLDS, c, g, Control())
    fits = [SVC(C=c, gamma=g).fit(X[fold.train], Y[fold.train]) for fold in FOLDS]
    expected = [fit.predict(X[fold.test]) for fit, fold in zip(fits, FOLDS, strict=True)]
    assert np.mean(np.concatenate(answers) == np.concatenate(expected)) > 0.98
    assert share == pytest.approx(np.mean([len(fit.support_) for fit in fits]) / 180, abs=0.02)


def test_thinning_keeps_small_classes_whole():
    labels = np.repeat([0, 1, 2], [500, 7, 300])
    assert np.bincount(labels[evenly_by_class(labels, 107)]).tolist() == [50, 7, 50]


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_every_classifier_cross_validates_as_its_own_fit_answers(name):
    classifier = CLASSIFIER_TYPES[name](10, 0.7)
    answers, tie_break = classifier.cross_validate(squared_distances(X, X), Y, FOLDS, Control())
    refitted = [
        classifier.fit(X[fold.train], Y[fold.train], Control()).predict(X[fold.test]) for fold in FOLDS
    ]
    assert np.mean(answers == np.concatenate(refitted)) > 0.98 and 0 < tie_break <= 1
