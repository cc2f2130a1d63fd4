"""The papers' tables, measured again and set beside the published figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.core.control import Control
from engine.core.language.counts import counted
from engine.core.language.numbers import number
from engine.core.language.phrases import phrase, tr
from engine.core.recording import Entry
from engine.learning.optimizers.functions import LANDSCAPES, lowest_found
from engine.learning.optimizers.search import ALGORITHMS
from engine.learning.settings import ComparePlan, TrainSettings
from engine.learning.validation.comparison import Comparison, Measure
from engine.presentation.reports.comparison import MEASURES, conclusion, spread_text
from engine.presentation.reports.content import Block, Cell, Column, Heading, Table, Text
from engine.presentation.reports.model import parameters_text
from engine.workflows.compare import compare
from engine.workflows.papers import published

Section = Callable[[Control], list[Block]]


@dataclass(frozen=True)
class Reproduction:
    """The data sets and budgets of a reproduction. A data set that is not given is reported as unmeasured."""

    cwru: Sequence[Entry] = ()  # the ten classes
    seu: Sequence[Entry] = ()
    rig: Sequence[Entry] = ()  # four classes, standing in for the second paper's own rig
    seeds: int = 3
    runs: int = 30  # of each test function
    population: int | None = None  # in place of the papers' own budgets, for a quick look
    iterations: int | None = None

    def budget(self, population: int, iterations: int) -> tuple[int, int]:
        return self.population or population, self.iterations or iterations


def reproduce(asked: Reproduction, control: Control) -> list[Block]:
    # The second paper's set: the healthy bearing and the 0.007 inch faults.
    smallest = [entry for entry in asked.cwru if entry.location == "healthy" or "007" in entry.label]
    data = {"cwru": asked.cwru, "cwru-007": smallest, "seu": asked.seu, "rig": asked.rig}
    sections: list[Section] = [
        partial(_published_functions, asked),
        partial(_moved_functions, asked, 30, asked.budget(40, 500)),
        partial(_moved_functions, asked, 2, asked.budget(30, 100)),
        *(partial(_classification, asked, protocol, data[protocol.data]) for protocol in published.PROTOCOLS),
    ]
    parts = (control.part(at / len(sections), (at + 1) / len(sections)) for at in range(len(sections)))
    return [block for section, part in zip(sections, parts, strict=True) for block in section(part)]


def _published_functions(asked: Reproduction, control: Control) -> list[Block]:
    budget = asked.budget(40, 500)
    rows: list[list[Cell]] = []
    for done, (algorithm, figures) in enumerate(published.FUNCTION_MEANS.items()):
        control.progress(
            tr("Test functions: {optimizer}", optimizer=algorithm), done / len(published.FUNCTION_MEANS)
        )
        found = [
            _lowest(asked, algorithm, name, 30, budget, False, control) for name in ("F1", "F2", "F3", "F4")
        ]
        moments = zip(np.mean(found, axis=1), np.std(found, axis=1), strict=True)
        spreads = [f"{number(mean, '.3g')} ± {number(deviation, '.2g')}" for mean, deviation in moments]
        printed = [number(mean, ".3g") for mean in figures]
        rows.append([tr("{optimizer}, published", optimizer=algorithm), *printed])
        rows.append([tr("{optimizer}, measured", optimizer=algorithm), *spreads])
    how = tr(
        "30-D, {population} × {iterations} evaluations; mean ± deviation of {runs}.",
        population=budget[0],
        iterations=budget[1],
        runs=counted(asked.runs, "run"),
    )
    columns = [Column(phrase("Optimizer")), *map(Column, ("F1", "F2", "F3", "F4"))]
    return [Heading(tr("First paper, table 2: optimum at the origin")), Text(how), Table(columns, rows)]


def _moved_functions(
    asked: Reproduction, dimensions: int, budget: tuple[int, int], control: Control
) -> list[Block]:
    medians = {}
    title = tr("The optimum moved, {count} dimensions", count=dimensions)
    for done, algorithm in enumerate(ALGORITHMS):
        control.progress(tr("{name}: {value}", name=title, value=algorithm), done / len(ALGORITHMS))
        found = [_lowest(asked, algorithm, name, dimensions, budget, True, control) for name in LANDSCAPES]
        medians[algorithm] = np.median(found, axis=1)
    rows = []
    for name, values in medians.items():
        wins = tr("{count} of {total}", count=np.sum(values < medians["random"]), total=len(values))
        rows.append([name, *(number(value, ".3g") for value in values), "" if name == "random" else wins])
    how = tr(
        "{population} × {iterations} evaluations; median of {runs}. Lower is better.",
        population=budget[0],
        iterations=budget[1],
        runs=counted(asked.runs, "run"),
    )
    columns = [Column(phrase("Optimizer")), *map(Column, LANDSCAPES), Column(phrase("Beats random search"))]
    return [Heading(title), Text(how), Table(columns, rows)]


def _lowest(
    asked: Reproduction,
    algorithm: str,
    name: str,
    dimensions: int,
    budget: tuple[int, int],
    moved: bool,
    control: Control,
) -> list[float]:
    return [
        lowest_found(algorithm, LANDSCAPES[name], dimensions, budget, moved, seed, control)
        for seed in range(asked.runs)
    ]


def _classification(
    asked: Reproduction, protocol: published.Protocol, entries: Sequence[Entry], control: Control
) -> list[Block]:
    heading = Heading(str(protocol.title))
    if not entries:
        return [heading, Text(tr("Unmeasured: its recordings were not given."))]
    population, iterations = asked.budget(*protocol.budget)
    settings = TrainSettings(
        window=protocol.window, windows=protocol.windows, population=population, iterations=iterations
    )
    plan = ComparePlan(
        tuple(protocol.figures), 1 if protocol.cross_validate else asked.seeds, protocol.cross_validate
    )
    shuffled = compare(entries, settings, replace(plan, shuffled=True), control.part(0, 0.5)).comparison
    strict = compare(entries, settings, plan, control.part(0.5, 1)).comparison
    how = tr(
        "{windows} windows of {window:,} samples per class, {population} × {iterations} evaluations per "
        "search, {runs}. Percent of windows right.",
        windows=protocol.windows,
        window=protocol.window,
        population=population,
        iterations=iterations,
        runs=counted(len(strict.leader.trials), "run"),
    )
    return [heading, Text(how), _table(protocol, shuffled, strict), Text(conclusion(strict))]


def _table(protocol: published.Protocol, shuffled: Comparison, strict: Comparison) -> Table:
    measures: list[Measure] = list(MEASURES) if protocol.cross_validate else ["accuracy"]
    rows = [
        [
            honest.method,
            protocol.figures[honest.method] or None,
            *(" / ".join(spread_text(each, measure) for measure in measures) for each in (leaky, honest)),
            parameters_text(honest.trials[0].parameters),
            number(float(np.mean([trial.processor_seconds for trial in honest.trials])), ".1f"),
        ]
        for leaky, honest in zip(shuffled.entrants, strict.entrants, strict=True)
    ]
    titles = (
        phrase("Method"),
        phrase("Published"),
        phrase("Shuffled"),
        phrase("No shared samples"),
        phrase("Parameters of the first run"),
        phrase("CPU seconds"),
    )
    return Table([Column(title) for title in titles], rows)
