"""What a training run is asked to do, apart from anything it learns."""

import re
from dataclasses import dataclass, field, replace

from engine.core.errors import InputError
from engine.core.language.phrases import phrase

OPTIMIZERS = {
    "iwoa": phrase("Improved whale (IWOA)"),
    "igwo": phrase("Improved grey wolf (IGWO)"),
    "iwoa-paper": phrase("IWOA as published"),
    "igwo-paper": phrase("IGWO as published"),
    "woa": phrase("Whale (WOA)"),
    "gwo": phrase("Grey wolf (GWO)"),
    "pso": phrase("Particle swarm (PSO)"),
    "ssa": phrase("Sparrow search (SSA)"),
    "random": phrase("Random search"),
    "fixed": phrase("No search: fixed parameters"),
}
CLASSIFIERS = {"kelm": "KELM", "svm": "SVM", "lssvm": "LSSVM"}
_CLASSIFIER_PARAMETERS = {"kelm": ("C", "gamma"), "svm": ("c", "g"), "lssvm": ("C", "gamma")}
VMD_OBJECTIVES = {
    "sample-entropy": phrase("Sample entropy"),
    "envelope-entropy": phrase("Envelope entropy"),
    "validation-error": phrase("Validation error"),
    "permutation-entropy": phrase("Permutation entropy"),
    "spectral-entropy": phrase("Spectral entropy"),
}


@dataclass(frozen=True)
class Parameter:
    """A parameter that a search chooses, with its default bounds."""

    low: float
    high: float
    fixed: float  # used by the `fixed` optimizer
    limits: tuple[float, float]  # how far a user may move the bounds
    integer: bool = False


PARAMETERS = {
    "K": Parameter(3, 10, 8, (1, 20), integer=True),
    "alpha": Parameter(100, 5000, 1992, (1, 1e6)),
    "C": Parameter(0.1, 1e4, 100, (1e-4, 1e6)),
    "gamma": Parameter(0.05, 20, 1, (1e-3, 1e4)),
    "c": Parameter(0.01, 1000, 10, (1e-4, 1e4)),
    "g": Parameter(1e-3, 100, 0.5, (1e-8, 1e4)),
}
# Gamma is kept low: wider kernels win on held-out time but then lose at another load or speed.
_AUTO_BOUNDS = {"K": (4, 8), "alpha": (500, 5000), "C": (1, 1000), "gamma": (0.5, 1.5)}
AUTO_BUDGET, USUAL_BUDGET = (10, 8), (20, 30)  # population, iterations
MOST_SEEDS = 30
LIMITS = {
    "seed": (0, 2**32 - 1),
    "window": (64, 131_072),
    "windows": (10, 20_000),
    "population": (4, 1000),
    "iterations": (1, 10_000),
}


@dataclass(frozen=True)
class Method:
    optimizer: str
    vmd: bool
    classifier: str
    auto: bool = False

    @classmethod
    def named(cls, name: str) -> "Method":
        spelled = name.strip().lower()
        if spelled == "auto":
            return cls("iwoa", True, "kelm", auto=True)
        match = re.fullmatch(f"({'|'.join(OPTIMIZERS)})(-vmd)?-({'|'.join(CLASSIFIERS)})", spelled)
        if not match:
            raise InputError(
                phrase("There is no method called '{name}'.", name=name),
                phrase(
                    "Use auto or OPTIMIZER[-vmd]-CLASSIFIER, with one of {optimizers:list} and one of "
                    "{classifiers:list}.",
                    optimizers=list(OPTIMIZERS),
                    classifiers=list(CLASSIFIERS),
                ),
            )
        return cls(match[1], bool(match[2]), match[3])

    @property
    def name(self) -> str:
        return "auto" if self.auto else f"{self.optimizer}{'-vmd' if self.vmd else ''}-{self.classifier}"

    @property
    def classifier_parameters(self) -> tuple[str, str]:
        """Return the names of the penalty and the kernel width, in that order."""
        return _CLASSIFIER_PARAMETERS[self.classifier]

    @property
    def parameters(self) -> tuple[str, ...]:
        return ("K", "alpha", *self.classifier_parameters) if self.vmd else self.classifier_parameters

    @property
    def budget(self) -> tuple[int, int]:
        return AUTO_BUDGET if self.auto else USUAL_BUDGET

    @property
    def objective(self) -> str | None:
        return "validation-error" if self.auto else "sample-entropy" if self.vmd else None

    def bounds(self, name: str) -> tuple[float, float]:
        parameter = PARAMETERS[name]
        if self.optimizer == "fixed":
            return parameter.fixed, parameter.fixed
        return _AUTO_BOUNDS[name] if self.auto and name in _AUTO_BOUNDS else (parameter.low, parameter.high)


@dataclass(frozen=True)
class TrainSettings:
    """The settings of a training run. None leaves the choice to the method."""

    method: str = "auto"
    seed: int = 0
    window: int | None = None  # samples at the model's rate
    windows: int | None = None  # per class
    population: int | None = None
    iterations: int | None = None
    objective: str | None = None  # of the VMD search
    bounds: dict[str, tuple[float, float]] = field(default_factory=dict)  # equal ends fix a parameter

    def check(self) -> None:
        Method.named(self.method)
        for name, (least, most) in LIMITS.items():
            value = getattr(self, name)
            if value is not None and not least <= value <= most:
                raise InputError(
                    phrase("The {name} setting is {value}.", name=name, value=value),
                    phrase("Choose {least:,} to {most:,}.", least=least, most=most),
                )
        if self.objective not in (None, *VMD_OBJECTIVES):
            raise InputError(
                phrase("There is no objective called '{objective}'.", objective=self.objective),
                phrase("Use one of {names:list}.", names=list(VMD_OBJECTIVES)),
            )
        for name, (low, high) in self.bounds.items():
            _check_bounds(name, low, high)
        self.completed()

    def completed(self) -> "TrainSettings":
        """Return a copy with the method's default budget, objective and bounds wherever none were given."""
        method = Method.named(self.method)
        bounds = {name: self.bounds.get(name, method.bounds(name)) for name in method.parameters}
        if method.optimizer == "fixed":
            bounds = {name: _only_value(name, *ends) for name, ends in bounds.items()}
        return replace(
            self,
            method=method.name,
            population=self.population or method.budget[0],
            iterations=self.iterations or method.budget[1],
            objective=(self.objective or method.objective) if method.vmd else None,
            bounds={name: (float(low), float(high)) for name, (low, high) in bounds.items()},
        )


def _only_value(name: str, low: float, high: float) -> tuple[float, float]:
    if low != high:
        raise InputError(
            phrase(
                "A fixed method cannot search {name} from {low:g} to {high:g}.", name=name, low=low, high=high
            ),
            phrase("Give one value."),
        )
    return low, high


def _check_bounds(name: str, low: float, high: float) -> None:
    if name not in PARAMETERS:
        raise InputError(
            phrase("There is no parameter called '{name}'.", name=name),
            phrase("Use one of {names:list}.", names=list(PARAMETERS)),
        )
    least, most = PARAMETERS[name].limits
    if not least <= low <= high <= most:
        raise InputError(
            phrase("The bounds of {name} are {low:g} to {high:g}.", name=name, low=low, high=high),
            phrase("Keep them between {least:g} and {most:g}, the lower one first.", least=least, most=most),
        )
    if PARAMETERS[name].integer and (low % 1 or high % 1):
        raise InputError(
            phrase(
                "{name} is a count, but its bounds are {low:g} to {high:g}.", name=name, low=low, high=high
            ),
            phrase("Use whole numbers."),
        )


@dataclass(frozen=True)
class ComparePlan:
    methods: tuple[str, ...] = ("auto", "iwoa-vmd-kelm", "igwo-svm")
    seeds: int = 5
    cross_validate: bool = False  # every fold for each seed, rather than one
    shuffled: bool = False  # the papers' split, which leaks: for reproducing them only

    def check(self) -> None:
        if len({Method.named(name) for name in self.methods}) < 2:
            raise InputError(
                phrase("A comparison needs at least two different methods."), phrase("Choose more.")
            )
        if not 1 <= self.seeds <= MOST_SEEDS:
            raise InputError(
                phrase("The number of seeds is {seeds}.", seeds=self.seeds),
                phrase("Choose 1 to {most}.", most=MOST_SEEDS),
            )
