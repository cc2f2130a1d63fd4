"""The limits of a model trained on good bearings alone, and how far they can be trusted."""

from engine.core.language.phrases import listed, paragraph, phrase, plural, tr
from engine.learning.card import SPLIT_TITLES, Acceptance
from engine.presentation.reports.content import Column, Table

_HELD_OUT = {
    "specimens": phrase("Whole bearings were held out, and tried against limits drawn from the others."),
    "recordings": phrase(
        "Whole recordings were held out, and tried against limits drawn from the others. Another good "
        "bearing, or a new mounting, may be rejected more often: record several and name their specimens."
    ),
    "time": phrase(
        "Only stretches of the same recordings could be held out. That says little of another good "
        "bearing: record several and name their specimens."
    ),
}
_NO_DAMAGE = phrase("No damaged bearing was seen, so nothing here shows how much damage would pass.")


def acceptance_text(acceptance: Acceptance) -> str:
    return tr("{result}, on {split}", result=_rejected_text(acceptance), split=SPLIT_TITLES[acceptance.split])


def _rejected_text(acceptance: Acceptance) -> str:
    return tr(
        "{rejected:,} of {tried:,} good ones rejected",
        rejected=len(acceptance.rejected),
        tried=acceptance.tried,
    )


def acceptance_meaning(acceptance: Acceptance) -> str:
    return paragraph([_HELD_OUT[acceptance.split], _NO_DAMAGE])


def acceptance_facts(acceptance: Acceptance) -> list[tuple[str, str]]:
    title, share = tr("Good ones rejected"), acceptance.rejected_share
    if acceptance.split == "time":  # stretches of one recording are not separate trials, and give no bound
        facts = [(title, tr("{share:percent} in this test", share=share))]
    else:
        bounded = tr(
            "{share:percent} in this test, and at most {bound:percent 1} "
            "with {confidence:percent} confidence",
            share=share,
            bound=acceptance.at_most,
            confidence=0.9,
        )
        facts = [(title, bounded), (tr("To tighten that"), _tightening(acceptance))]
    if rejected := list(dict.fromkeys(acceptance.rejected)):
        facts.append((tr("Check these"), listed(rejected, 6)))
    return facts


def _tightening(acceptance: Acceptance) -> str:
    more = (
        plural("{count:,} more good bearing", "{count:,} more good bearings", acceptance.more)
        if acceptance.split == "specimens"
        else plural("{count:,} more good recording", "{count:,} more good recordings", acceptance.more)
    )
    return tr(
        "{more_good_ones} that pass would bring the bound to {bound:percent 1}",
        more_good_ones=more,
        bound=acceptance.aim,
    )


def limits_table(acceptance: Acceptance) -> Table:
    bands = [
        (phrase("{low:,.0f} to {high:,.0f} Hz", low=low, high=high), limit)
        for low, high, limit in acceptance.bands
    ]
    rows = [
        (phrase("Level"), acceptance.level_db),
        *bands,
        (phrase("Impulsiveness"), acceptance.impulsiveness_db),
    ]
    columns = [Column(phrase("Quantity")), Column(phrase("Limit over the good ones (dB)"), "+.1f")]
    return Table(columns, rows, "Limits")  # not shown
