"""The report on a comparison of methods."""

import numpy as np

from engine.core.chart import Series
from engine.core.language.choice import FOR_SCRIPTS, speaking
from engine.core.language.counts import counted
from engine.core.language.numbers import number, percent
from engine.core.language.phrases import Phrase, paragraph, phrase, tr
from engine.learning.card import SPLIT_MEANINGS, SPLIT_TITLES, Stage
from engine.learning.validation.comparison import SIGNIFICANCE, Comparison, Entrant, Measure
from engine.presentation.reports.content import (
    Block,
    Cell,
    Column,
    Facts,
    Figure,
    Heading,
    Letterhead,
    Report,
    Table,
    Text,
)
from engine.presentation.reports.methods import SEARCH_TITLES, method_words
from engine.presentation.reports.model import held_out_text, parameters_text

MEASURES: dict[Measure, Phrase] = {
    "accuracy": phrase("Accuracy (%)"),
    "precision": phrase("Precision (%)"),
    "recall": phrase("Recall (%)"),
    "f1": phrase("F1 (%)"),
}
_UNBROKEN = "\N{NO-BREAK SPACE}"


def comparison_report(comparison: Comparison, letterhead: Letterhead) -> Report:
    blocks: list[Block] = [
        Text(conclusion(comparison)),
        summary_table(comparison),
        methods_key(comparison),
        Text(protocol(comparison), muted=True),
        Heading(tr("Convergence")),
        *_figures(comparison),
    ]
    return Report(
        tr("Comparison of methods"), letterhead, blocks, sheets=[numbers_table(comparison), _runs(comparison)]
    )


def methods_key(comparison: Comparison) -> Facts:
    return Facts([(entrant.method, method_words(entrant.method)) for entrant in comparison.entrants])


def summary_table(comparison: Comparison) -> Table:
    titles = (
        phrase("Method"),
        *MEASURES.values(),
        phrase("Against the best"),
        phrase("Parameters"),
        phrase("Time"),
    )
    rows = [
        [
            entrant.method,
            *(spread_text(entrant, measure) for measure in MEASURES),
            standing(comparison, entrant),
            parameters_text(entrant.trials[0].parameters),
            f"{number(entrant.seconds, '.1f')}{_UNBROKEN}s",
        ]
        for entrant in comparison.entrants
    ]
    return Table([Column(title) for title in titles], rows)


def spread_text(entrant: Entrant, measure: Measure) -> str:
    values = entrant.values(measure)
    mean = percent(float(values.mean()), 1).rstrip(f"%{_UNBROKEN}")
    if len(values) < 2:
        return mean
    return _UNBROKEN.join([mean, "±", number(100 * values.std(ddof=1), ".1f")])


def standing(comparison: Comparison, entrant: Entrant) -> str:
    if entrant is comparison.leader:
        return tr("highest")
    chance = comparison.chance(entrant)
    if chance is None:
        return tr("one run cannot tell")
    figure = f"p < {number(0.001)}" if chance < 0.001 else f"p = {number(chance, '.2g')}"
    return tr(
        "{name} ({note})", name=tr("worse") if chance < SIGNIFICANCE else tr("within noise"), note=figure
    )


def conclusion(comparison: Comparison) -> str:
    leader = comparison.leader
    said = [
        tr(
            "{method} scored highest, with {share:percent 1} of windows right on {split}.",
            method=leader.method,
            share=leader.values("accuracy").mean(),
            split=SPLIT_TITLES[comparison.split],
        )
    ]
    if len(leader.trials) < 2:
        return paragraph(
            [*said, tr("A single run cannot tell a real difference from luck; use several seeds.")]
        )
    others = [entrant for entrant in comparison.entrants if entrant is not leader]
    worse = [each.method for each in others if (comparison.chance(each) or 0) < SIGNIFICANCE]
    if level := [each.method for each in others if each.method not in worse]:
        said.append(
            tr(
                "The gap to {methods:list}, if any, may be only noise: these runs cannot rank them.",
                methods=level,
            )
        )
    if worse:
        said.append(tr("It is clearly better than {methods:list}.", methods=worse))
    return paragraph(said)


def protocol(comparison: Comparison) -> str:
    how = tr(
        "Mean ± standard deviation over {runs}. Every method had the same windows of {window:,} samples, "
        "the same splits and {evaluations:,} evaluations per search. The parameters are those of the first "
        "run. The p-values come from a paired t-test, corrected for overlapping runs and for the number of "
        "methods.",
        runs=counted(len(comparison.leader.trials), "run"),
        window=comparison.window,
        evaluations=comparison.evaluations,
    )
    return paragraph([how, SPLIT_MEANINGS[comparison.split]])


def numbers_table(comparison: Comparison) -> Table:
    shares = [Column(f"{measure}{part}", ".4f") for measure in MEASURES for part in ("", "_sd")]
    rows: list[list[Cell]] = []
    for entrant in comparison.entrants:
        row: list[Cell] = [entrant.method, comparison.split]
        for values in map(entrant.values, MEASURES):
            row += [float(values.mean()), float(values.std(ddof=1)) if len(values) > 1 else None]
        chance = None if entrant is comparison.leader else comparison.chance(entrant)
        rows.append([*row, chance, entrant.seconds, _for_scripts(entrant.trials[0].parameters)])
    last = [Column("p_value"), Column("seconds"), Column("parameters")]
    return Table([Column("method"), Column("split"), *shares, *last], rows, "Methods")  # not shown


def _runs(comparison: Comparison) -> Table:
    rows: list[list[Cell]] = [
        [
            entrant.method,
            run,
            held_out_text(trial.score),
            trial.score.accuracy,
            trial.seconds,
            _for_scripts(trial.parameters),
        ]
        for entrant in comparison.entrants
        for run, trial in enumerate(entrant.trials, 1)
    ]
    titles = ("method", "run", "held_out", "accuracy", "seconds", "parameters")
    return Table([Column(title) for title in titles], rows, "Runs")  # not shown


def _figures(comparison: Comparison) -> list[Figure]:
    """Return a convergence figure for each stage and objective, since objectives cannot share an axis."""
    curves: dict[tuple[Stage, str], list[Series]] = {}
    for colour, entrant in enumerate(comparison.entrants):
        for searches in zip(*(trial.searches for trial in entrant.trials), strict=True):
            median = np.median([search.curve for search in searches], axis=0)
            spent = np.linspace(0, searches[0].evaluations, len(median) + 1)[1:]
            key = searches[0].stage, searches[0].objective
            curves.setdefault(key, []).append(Series(spent, median, entrant.method, colour))
    return [
        Figure(
            tr("{search}: median of the runs", search=SEARCH_TITLES[stage]),
            tr("Evaluations"),
            str(Phrase(objective)),
            series,
        )
        for (stage, objective), series in sorted(curves.items(), reverse=True)
    ]


def _for_scripts(parameters: dict[str, float]) -> str:
    with speaking(FOR_SCRIPTS):
        return parameters_text(parameters)
