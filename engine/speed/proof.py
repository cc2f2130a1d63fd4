"""When the stories prove a speed."""

import numpy as np

from engine.curve import Array
from engine.envelope.peaks import MAINS_HZ, SPEED_TOLERANCE, is_multiple
from engine.speed.stories import Stories, Story, best

# Evidence, in nats. The tallest lines are not independent, so chance gives a wrong speed up to about 25.
PROOF = 30
LEAD = 10
_SHOWN = 0.55  # the shaft's own line and one or two harmonics
_FULLY_SHOWN = 0.8
ROUGHLY = 0.3
_TWIN = 0.006
_HUM_HZ = np.outer(MAINS_HZ, (1, 2))
_HUM_PLAY = 0.002  # a loaded induction motor lags the mains by more


def near(shaft_hz: Array, other_hz: float) -> Array:
    return np.abs(shaft_hz / other_hz - 1) <= SPEED_TOLERANCE


def as_claimed(told: Stories, readings_hz: list[float]) -> tuple[float, Story]:
    """The first reading of a claim, unless another is confirmed and clearly better; and its story."""
    first, *others = ((hz, _nearest(told, hz)) for hz in readings_hz)
    better = [
        (hz, story) for hz, story in others if confirms(story) and story.evidence > first[1].evidence + LEAD
    ]
    return max(better, key=lambda each: each[1].evidence, default=first)


def _nearest(told: Stories, claimed_hz: float) -> Story:
    """The best story near the claim, each percent away from which costs a nat."""
    inside = near(told.shaft_hz, claimed_hz)
    merit = np.where(inside, told.evidence - 100 * np.abs(told.shaft_hz / claimed_hz - 1), -np.inf)
    # At the edge, it may be a mistuned twin of one just outside.
    story = best(told, np.abs(told.shaft_hz / told.shaft_hz[merit.argmax()] - 1) < _TWIN)
    assert story
    return story


def stands(story: Story) -> bool:
    return story.shown >= _SHOWN


def confirms(story: Story) -> bool:
    """Near a claimed speed there is less room for chance."""
    return story.support >= (PROOF / 2 if stands(story) else PROOF)


def contenders(told: Stories, own: Story, claimed_hz: float) -> Array:
    """The stories that do clearly better than `own`, the best one at the claimed speed."""
    claimed = near(told.shaft_hz, claimed_hz)
    better = ~claimed & (told.evidence >= own.evidence + LEAD) & (told.support >= own.support)
    if not (stands(own) and better.any()):
        return better
    # A speed with lines of its own yields only to far better ones, and never to its own harmonics.
    orders = told.train_hz[:, None] / np.unique(told.shaft_hz[claimed & (told.shown >= _SHOWN)])
    in_step = (np.abs(orders - np.rint(orders)) < 0.02).any(axis=1)
    return better & ((told.support >= own.support + PROOF) | outshine(told, own)) & ~in_step


def outshine(told: Stories, own: Story) -> Array:
    """The stories whose shaft stands fully where that of `own` does not, and that explain far more."""
    return (told.shown >= _FULLY_SHOWN) & (own.shown < _FULLY_SHOWN) & (told.evidence >= own.evidence + PROOF)


def refuting(told: Stories, own: Story, rivals: Array, lines_hz: Array, bin_hz: float) -> Story | None:
    """A rival that takes these lines from the fault that they fit at the claimed speed.

    Lines that no rival explains stay this bearing's, since a rival may be another shaft, unless it outshines.
    """
    if not (len(lines_hz) and rivals.any()):
        return None
    # A lone train of impacts is its own best story, as if it were a shaft. That says nothing against it, and
    # nor does a fraction of its rate that explains no more.
    multiples = lines_hz / told.shaft_hz[:, None]
    lone = (np.abs(multiples - 1) < 0.01).any(axis=1)
    fraction = (np.abs(multiples / np.maximum(np.rint(multiples), 1) - 1) < 0.003).any(axis=1)
    rivals = rivals & ~lone & ~(fraction & (told.evidence <= told.evidence.max(where=lone, initial=0)))
    leading = np.flatnonzero(rivals & (told.evidence > told.evidence.max(where=rivals, initial=0) - LEAD / 2))
    in_order = (told[at] for at in leading[np.argsort(-told.evidence[leading])])
    explaining = (story for story in in_order if _accounts_for(story, lines_hz, bin_hz))
    return next(explaining, None) or best(told, rivals & outshine(told, own))


def with_fault(told: Stories, among: Array | bool = True) -> Story | None:
    """A speed that has lines of its own, and at which the tallest others lie at a fault's order."""
    order = told.train_hz / told.shaft_hz
    faulty = told.fits & (np.abs(order - np.rint(order)) > 0.01)
    story = best(told, among & faulty & (told.support >= PROOF))
    # A lone train of impacts is its own best story, as if it were a shaft.
    if not story or story.evidence < told.evidence[~near(told.shaft_hz, story.train_hz)].max() - 2 * LEAD:
        return None
    others = ~near(told.shaft_hz, story.shaft_hz)
    tied = others & faulty & (told.evidence > story.evidence - LEAD / 2)
    # The same impacts beside a shaft that stands more clearly: another bearing's, or that shaft's gear's.
    meshing = _is_whole(order) & (told.shown >= _FULLY_SHOWN)
    same_train = others & (told.train_hz == story.train_hz) & (order > 2) & ((order < 11) | meshing)
    other_bearing = same_train & (told.support > story.support + LEAD)
    return None if (tied | other_bearing).any() else _unless_hum(story)


def standing(told: Stories, among: Array) -> Story | None:
    """The best speed whose own harmonics prove it, unless another story does clearly better."""
    story = best(told, among & (told.shown >= _FULLY_SHOWN) & (told.support >= PROOF))
    return _unless_hum(story) if story and story.evidence > told.evidence.max() - LEAD else None


def is_in_view(story: Story) -> bool:
    """Whether its comb is a shaft's: in the signal itself, or with a bearing's impacts beside it."""
    beside_impacts = stands(story) and min(story.support, story.evidence - story.support) >= PROOF
    return story.direct_support >= PROOF / 2 or beside_impacts


def unaided(told: Stories, among: Array | bool = True, about_hz: float = 0) -> Story | None:
    """A speed whose harmonics stand in the signal's own spectrum, as those of impacts need not."""
    story = best(told)
    if not story or story.shown < _FULLY_SHOWN or story.direct_support < max(PROOF / 2, story.support / 3):
        return None
    foreign = not story.fits and not _is_whole(story.train_hz / story.shaft_hz)
    if foreign and (told.fits & ~np.isnan(told.train_hz)).any():  # more likely an inverter's lines
        return None
    others, multiple = ~near(told.shaft_hz, story.shaft_hz), story.shaft_hz / told.shaft_hz
    if abs(about_hz / story.shaft_hz - 1) < ROUGHLY:  # even a wrong claim tells a shaft from its harmonics
        others &= ~_is_whole(1 / multiple)
    # Its comb may be every k-th line of a slower shaft's, or the impacts of a bearing on one.
    slower = _is_whole(multiple) | (np.abs(told.train_hz / story.shaft_hz - 1) < 0.01)
    doubted = (slower & (multiple > 1) & (told.shown > _FULLY_SHOWN)) | (
        told.evidence > story.evidence - LEAD
    )
    return (
        _unless_hum(story)
        if (among & near(told.shaft_hz, story.shaft_hz)).any() and not (others & doubted).any()
        else None
    )


def _accounts_for(story: Story, lines_hz: Array, bin_hz: float) -> bool:
    """Whether any of these lines is, in this story, the shaft's or a fault's."""
    if is_multiple(lines_hz, story.shaft_hz, bin_hz).any():
        return True
    if not story.fits or np.isnan(story.train_hz):
        return False
    carriers_hz = lines_hz[:, None] + story.shaft_hz * np.arange(-3, 4)
    return bool(is_multiple(carriers_hz, story.train_hz, bin_hz + 0.006 * lines_hz[:, None]).any())


def _unless_hum(story: Story) -> Story | None:
    """Hum has harmonics as a shaft has, so only a claim can put a shaft at its frequency."""
    return story if np.abs(story.shaft_hz / _HUM_HZ - 1).min() > _HUM_PLAY else None


def _is_whole(ratio: Array | float) -> Array:
    return np.abs(ratio - np.rint(ratio)) < 0.01
