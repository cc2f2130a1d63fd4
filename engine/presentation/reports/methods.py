"""Methods and their searches in plain words, for a reader who knows bearings."""

from engine.core.errors import InputError
from engine.core.language.phrases import Phrase, listed, phrase, tr
from engine.learning.card import Stage
from engine.learning.settings import OPTIMIZERS, Method

SEARCH_TITLES: dict[Stage, Phrase] = {
    "VMD": phrase("Search for the modes"),
    "Classifier": phrase("Search for the classifier"),
}  # not shown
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


def search_note(noise_added: bool) -> str:
    """Return a note on why a search may end at an error of 0.26 while the model gets every window right."""
    if noise_added:
        return tr(
            "A search's error ({quarter} is one window in four) only ranks the settings. It is made hard on "
            "purpose, with few windows and heavy noise added to half of them. The model's score counts "
            "windows as recorded, so it is usually far better.",
            quarter=0.25,
        )
    return tr(
        "A search's value only ranks the settings, and lower is better. The model's score comes from data "
        "that the search never saw."
    )
