"""Methods and their searches in plain words, for a reader who knows bearings."""

from engine.core.errors import InputError
from engine.core.language.phrases import Phrase, listed, phrase, tr
from engine.learning.card import Stage
from engine.learning.settings import OPTIMIZERS, Method

SEARCH_TITLES: dict[Stage, Phrase] = {
    "VMD": phrase("Search for the modes"),
    "Classifier": phrase("Search for the classifier"),
}  # not shown
METHOD_NAMES = {
    "auto": phrase("Recommended"),
    "iwoa-vmd-kelm": phrase("Frequency bands (first paper)"),
    "igwo-svm": phrase("Overall numbers (second paper)"),
}
_KNOWN = {
    "auto": phrase("The recommended recipe: modes, spectrum and the bearing's fault lines"),
    "iwoa-vmd-kelm": phrase("The first paper's method: splits the signal into frequency bands (modes)"),
    "igwo-svm": phrase("The second paper's method: eight overall numbers, such as RMS and kurtosis"),
}
_CLASSIFIERS = {
    "kelm": phrase("the first paper's classifier"),
    "svm": phrase("the second paper's classifier"),
    "lssvm": phrase("a least-squares classifier"),
}


def method_words(name: str) -> str:
    if name in _KNOWN:
        return str(_KNOWN[name])
    try:
        method = Method.named(name)
    except InputError:  # a model file may name anything
        return ""
    features = tr("frequency bands (modes)") if method.vmd else tr("eight overall numbers")
    return listed([OPTIMIZERS[method.optimizer], features, _CLASSIFIERS[method.classifier]])
