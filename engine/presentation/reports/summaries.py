"""What the command line says about a model or a diagnosis."""

from engine.core.language.phrases import Phrase, clauses, phrase, tr
from engine.diagnosis.result import Diagnosis
from engine.learning.card import ModelCard
from engine.learning.validation.verdicts import Evaluation
from engine.presentation.reports.acceptance import acceptance_facts, acceptance_text
from engine.presentation.reports.content import named
from engine.presentation.reports.model import held_out_text, parameters_text, score_text
from engine.presentation.reports.plain import plain_text
from engine.presentation.reports.reliance import reliance_text
from engine.presentation.reports.verdicts import fitness_answer, verdict_blocks
from engine.presentation.wording.damage import extent_text, grounds_text
from engine.presentation.wording.findings import VERDICT_NAMES, action_text, places_text, reason_text
from engine.presentation.wording.notices import sentences


def training_text(card: ModelCard, seconds: float | None) -> str:
    if tested := card.acceptance:
        lines = [_sentence(acceptance_text(tested))]
        lines += [_sentence(named(*fact)) for fact in acceptance_facts(tested)]
    else:
        headline, *further = card.scores
        lines = [_sentence(score_text(headline))]
        for score in further:
            lines.append(_sentence(tr("{name} ({note})", name=score_text(score), note=held_out_text(score))))
        chosen = phrase("{method} chose {parameters} in {seconds:.0f} s.", method=card.settings.method)
        lines += (
            []
            if seconds is None
            else [chosen.given(parameters=parameters_text(card.parameters), seconds=seconds)]
        )
    verdicts = evaluation_text(card.held_out, card) if card.held_out else ""
    remarks = [each for each in sentences(card.remarks) if each not in verdicts]
    details = "\n".join(filter(None, [*map(str, lines), reliance_text(card), *remarks]))
    return f"{verdicts}\n\n{details}".lstrip()


def _sentence(statement: str) -> Phrase:
    return phrase("{statement}.", statement=statement)


def diagnosis_text(diagnosis: Diagnosis) -> str:
    findings = diagnosis.findings
    parts = [
        str(VERDICT_NAMES[findings.outcome]),
        places_text(findings),
        extent_text(findings),
        findings.label and tr("class {label}", label=findings.label),
        tr("confidence {share:percent}", share=findings.confidence) if findings.confidence else None,
    ]
    head = f"{diagnosis.source.path}: {clauses(*parts)}"
    lines = [head, reason_text(findings), grounds_text(findings), action_text(findings)]
    return "\n  ".join(filter(None, [*lines, *sentences(diagnosis.remarks)]))


def evaluation_text(found: Evaluation, card: ModelCard | None = None) -> str:
    answer = fitness_answer(found, card)
    lines = [_sentence(answer.headline), _sentence(answer.subject), *(named(*fact) for fact in answer.facts)]
    return "\n\n".join(["\n".join(map(str, lines)), plain_text(verdict_blocks(found, card))])
