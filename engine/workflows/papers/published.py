"""The papers' protocols and the figures that they print."""

from dataclasses import dataclass

from engine.core.language.phrases import Phrase, Text, phrase

# "Research on Bearing Fault Diagnosis Based on Vibration Signals and Deep Learning Models", table 2.
FUNCTION_MEANS = {
    "ssa": (1.03e-105, 1.71e-46, 2.59e-141, 1.43e-62),
    "pso": (4.56, 8.93, 281.57, 6.27),
    "gwo": (6.93e-31, 2.00e-18, 6.21e-7, 1.03e-7),
    "woa": (4.45e-76, 2.18e-51, 27207.70, 44.87),
    "iwoa-paper": (0, 0, 0, 0),
}


@dataclass(frozen=True)
class Protocol:
    title: Phrase
    data: str
    window: int
    windows: int  # per class
    budget: tuple[int, int]
    figures: dict[str, Text]  # per method; blank for one that the paper does not have
    cross_validate: bool = False


def _swarms(pso: str, gwo: str, igwo: str) -> dict[str, Text]:
    return {"igwo-svm": "", "igwo-paper-svm": igwo, "gwo-svm": gwo, "pso-svm": pso, "random-svm": ""}


PROTOCOLS = (
    Protocol(
        phrase("First paper, tables 4, 5 and 7: ten CWRU classes"),
        "cwru",
        2048,
        125,
        (30, 100),
        {
            "iwoa-vmd-kelm": "",
            "iwoa-paper-vmd-kelm": phrase("{figure:.1f} (table 7: {other:.1f})", figure=98.8, other=98.4),
            "iwoa-paper-kelm": "64.0",
            "gwo-vmd-kelm": "85.6",
            "ssa-vmd-kelm": "86.4",
            "pso-vmd-kelm": "89.6",
            "woa-vmd-svm": "87.2",
            "iwoa-paper-vmd-lssvm": "96.8",
            "fixed-vmd-kelm": "",
        },
    ),
    Protocol(
        phrase("First paper, table 6: five SEU classes"),
        "seu",
        1000,
        125,
        (30, 100),
        {
            "iwoa-vmd-kelm": "",
            "iwoa-paper-vmd-kelm": "98.4",
            "gwo-vmd-kelm": "85.4",
            "ssa-vmd-kelm": "90.3",
            "pso-vmd-kelm": "95.8",
        },
    ),
    # The paper gives no window length for CWRU. The counts follow from its 120 samples and 80 test samples.
    Protocol(
        phrase("Second paper, table 3: four CWRU classes, five folds (accuracy / precision / recall / F1)"),
        "cwru-007",
        2048,
        30,
        (50, 200),
        _swarms("89.6 / 87.3 / 91.2 / 89.2", "88.3 / 85.7 / 90.1 / 87.8", "92.5 / 89.2 / 94.7 / 91.8"),
        cross_validate=True,
    ),
    Protocol(
        phrase("Second paper, tables 4 and 5: four CWRU classes"),
        "cwru-007",
        2048,
        100,
        (50, 200),
        _swarms("95 (c = 68.3, g = 0.175)", "96.25 (c = 32.6, g = 4.83)", "98.75 (c = 14.4, g = 5.65)"),
    ),
    Protocol(
        phrase("Second paper, table 7: a stand-in for its rig"),
        "rig",
        160,
        100,
        (50, 200),
        _swarms("96.25", "97.5", "100"),
    ),
    Protocol(
        phrase("The same stand-in, with longer windows"), "rig", 2560, 100, (50, 200), _swarms("", "", "")
    ),
)
