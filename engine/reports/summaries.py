"""What the command line says about a model or a diagnosis, as JSON and as text."""

from engine.bearings.places import location_of
from engine.diagnosis.result import Diagnosis
from engine.language.phrases import Phrase, clauses, phrase, tr
from engine.learning.card import ModelCard
from engine.reports.acceptance import acceptance_facts, acceptance_meaning, acceptance_text
from engine.reports.content import named
from engine.reports.model import held_out_text, parameters_text, score_text
from engine.reports.reliance import reliance_text
from engine.reports.results import findings_values
from engine.wording.findings import VERDICT_NAMES, action_text, places_text, reason_text
from engine.wording.notices import sentences


def training_json(card: ModelCard, seconds: float) -> dict[str, object]:
    if tested := card.acceptance:
        share, split, meaning = 1 - tested.rejected_share, tested.split, acceptance_meaning(tested)
    else:
        share, split, meaning = card.scores[0].accuracy, card.scores[0].split, str(card.scores[0].meaning)
    scores = [
        {
            "accuracy": score.accuracy,
            "windows": int(score.support.sum()),
            **vars(score),
            "held_out": held_out_text(score),
        }
        for score in card.scores
    ]
    return {
        "accuracy": share,
        "split": split,
        "split_meaning": meaning,
        "classes": [each.label for each in card.classes],
        "acceptance": tested and {**vars(tested), "rejected_share": tested.rejected_share},
        "parameters": card.parameters,
        "seconds": seconds,
        "method": card.settings.method,
        "identity": card.identity,
        "sample_rate_hz": card.sample_rate_hz,
        "window": card.window,
        "noise_added": card.noise_added,
        "scores": scores,
        "relies_on": reliance_text(card) or None,
        "remarks": sentences(card.remarks),
    }


def training_text(card: ModelCard, seconds: float) -> str:
    explained = phrase("{statement}. {explanation}")
    if tested := card.acceptance:
        lines = [explained.given(statement=acceptance_text(tested), explanation=acceptance_meaning(tested))]
        lines += [_sentence(named(*fact)) for fact in acceptance_facts(tested)]
    else:
        headline, *further = card.scores
        lines = [explained.given(statement=score_text(headline), explanation=headline.meaning)]
        for score in further:
            lines.append(_sentence(tr("{name} ({note})", name=score_text(score), note=held_out_text(score))))
        chosen = phrase("{method} chose {parameters} in {seconds:.0f} s.", method=card.settings.method)
        lines.append(chosen.given(parameters=parameters_text(card.parameters), seconds=seconds))
    return "\n".join(filter(None, [*map(str, lines), reliance_text(card), *sentences(card.remarks)]))


def _sentence(statement: str) -> Phrase:
    return phrase("{statement}.", statement=statement)


def diagnosis_json(diagnosis: Diagnosis) -> dict[str, object]:
    findings, measured = diagnosis.findings, diagnosis.measurement
    opinion, evidence = diagnosis.opinion, diagnosis.evidence
    searched = evidence and evidence.places
    return {
        "file": str(diagnosis.source.path),
        **findings_values(findings),
        "faults": [vars(fault) for fault in findings.faults],
        "rpm": measured and measured.rpm,
        "speed_source": measured and measured.speed_source,
        "channel": measured and measured.channel,
        "bearing": measured
        and measured.bearing
        and {"name": measured.bearing.name, "estimated": measured.bearing.estimated},
        "band_hz": evidence and list(evidence.band_hz),
        "impacts": evidence and evidence.impacts and vars(evidence.impacts),
        "votes": opinion.votes if opinion else {},
        "familiar": opinion.familiar if opinion else None,
        "envelope": {"strength": evidence.strength, "location": location_of(evidence.named)}
        if evidence and searched
        else None,
        "remarks": sentences(diagnosis.remarks),
    }


def diagnosis_text(diagnosis: Diagnosis) -> str:
    findings = diagnosis.findings
    parts = [
        str(VERDICT_NAMES[findings.outcome]),
        places_text(findings),
        findings.label and tr("class {label}", label=findings.label),
        tr("confidence {share:percent}", share=findings.confidence) if findings.confidence else None,
    ]
    head = f"{diagnosis.source.path}: {clauses(*parts)}"
    return "\n  ".join([head, reason_text(findings), action_text(findings), *sentences(diagnosis.remarks)])
