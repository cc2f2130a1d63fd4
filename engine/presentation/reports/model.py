"""A model's identity and validation, as shown in every report that relies on a model."""

from engine.core.language.counts import counted
from engine.core.language.phrases import listed, tr
from engine.learning.card import ModelCard, Score
from engine.presentation.reports.acceptance import acceptance_facts, acceptance_meaning, acceptance_text
from engine.presentation.reports.content import Block, Facts, Heading, Text, cell_text
from engine.presentation.reports.verdicts import fitness_answer, lineage_facts
from engine.presentation.wording.notices import say


def model_blocks(card: ModelCard) -> list[Block]:
    blocks: list[Block] = [Heading(tr("Model")), Facts(model_facts(card))]
    if card.held_out:
        answer = fitness_answer(card.held_out, card)
        blocks.append(Facts([(tr("Fitness"), answer.headline), (tr("Verdicts"), answer.subject)]))
    for score in card.scores:
        blocks += [Facts([(tr("Validation"), score_text(score))]), Text(score.meaning, muted=True)]
    if tested := card.acceptance:
        facts = [(tr("Validation"), acceptance_text(tested)), *acceptance_facts(tested)[:1]]
        blocks += [Facts(facts), Text(acceptance_meaning(tested), muted=True)]
    return blocks


def model_facts(card: ModelCard) -> list[tuple[str, str]]:
    speeds = card.acceptance.speeds_rpm if card.acceptance else ()
    return [
        (tr("Identity"), card.identity),
        *lineage_facts(card),
        method_fact(card),
        *data_facts(card),
        (tr("Bench"), card.bench.name if card.bench else tr("not stated")),
        (tr("Bearing"), card.bearing.name if card.bearing else ""),
        (tr("Speeds"), listed([tr("{rpm:.0f} rpm", rpm=rpm) for rpm in speeds])),
        (tr("Trained with"), f"BearingLab {card.program}"),  # not shown
        (tr("Classes"), listed([each.label for each in card.classes])),
        (tr("Parameters"), parameters_text(card.parameters)),
    ]


def method_fact(card: ModelCard) -> tuple[str, str]:
    if card.acceptance:
        return tr("Method"), tr("From good bearings alone")
    return tr("Method"), tr("{method}, seed {seed}", method=card.settings.method, seed=card.settings.seed)


def data_facts(card: ModelCard) -> list[tuple[str, str]]:
    trained_on = counted(len(card.files), "recording")
    if specimens := len({file.specimen for file in card.files} - {""}):
        trained_on = tr(
            "{recordings} of {specimens}", recordings=trained_on, specimens=counted(specimens, "specimen")
        )
    window = tr("{count:,} samples at {rate} Hz", count=card.window, rate=cell_text(card.sample_rate_hz))
    return [(tr("Trained on"), trained_on), (tr("Window"), window)]


def parameters_text(parameters: dict[str, float]) -> str:
    return listed([f"{name} = {cell_text(value)}" for name, value in parameters.items()])


def held_out_text(score: Score) -> str:
    return say(score.held_out) if score.held_out else ""


def score_text(score: Score) -> str:
    return tr(
        "{share:percent 1} of {windows:,} windows right, on {split}",
        share=score.accuracy,
        windows=score.support.sum(),
        split=score.title,
    )
