"""Whether a model's verdicts on held-out recordings make it fit for use."""

from dataclasses import dataclass
from typing import Literal

from engine.core.notice import Notice, notice
from engine.learning.card import ModelCard
from engine.learning.validation.verdicts import WRONG, Evaluation

Grade = Literal["fit", "unproven", "limited", "unfit"]
_MOST_WRONG = 0.02  # of all recordings; a missed fault is never allowed
_LEAST_DECIDED, _LEAST_CLEARED = 0.75, 0.66
_LEAST_WINDOWS_RIGHT = 0.75
_FEWEST_RECORDINGS = 10


@dataclass(frozen=True)
class Fitness:
    grade: Grade
    reasons: tuple[Notice, ...] = ()


def fitness_of(found: Evaluation, card: ModelCard | None = None) -> Fitness:
    """Grade the verdicts. Give the `card` if they come from the model's own training."""
    counts, total, good = found.counts, len(found.recordings), found.good
    wrong, cleared = sum(counts[each] for each in WRONG), sum(each.tally == "right" for each in good)
    unfit, limited, unproven = [], [], []
    if counts["missed"]:
        unfit.append(notice("calls_faults_healthy", count=counts["missed"]))
    elif wrong > _MOST_WRONG * total:
        unfit.append(notice("often_wrong", count=wrong, total=total))
    if cleared < _LEAST_CLEARED * len(good):
        limited.append(notice("clears_few", count=cleared, total=len(good)))
    elif counts["undecided"] > (1 - _LEAST_DECIDED) * total:
        limited.append(notice("often_undecided", count=counts["undecided"], total=total))
    if card and card.suspect_labels:
        limited.append(notice("labels_in_doubt", files=list(card.suspect_labels)))
    if card and card.scores and card.scores[0].accuracy < _LEAST_WINDOWS_RIGHT:
        limited.append(notice("classifier_weak", share=card.scores[0].accuracy))
        limited += [each for each in card.remarks if each.code in ("search_flattered", "level_follows_speed")]
    if found.trained_on:
        unproven.append(notice("tested_on_training", count=found.trained_on))
    if card and card.split == "time":
        unproven.append(notice("tested_on_stretches"))
    elif total < _FEWEST_RECORDINGS:
        unproven.append(notice("tested_on_few", count=total))
    grade: Grade = "unfit" if unfit else "limited" if limited else "unproven" if unproven else "fit"
    return Fitness(grade, (*unfit, *limited, *unproven))
