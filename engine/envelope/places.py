"""Which of the four places the lines point to, and whether anything speaks against that."""

from dataclasses import dataclass, replace

import numpy as np

from engine.bearings.bearing import Bearing
from engine.curve import Array
from engine.envelope.bursts import Bursts, find_bursts
from engine.envelope.combs import Comb, CombSearch
from engine.envelope.evidence import Strength
from engine.envelope.patterns import patterns
from engine.envelope.peaks import Peaks
from engine.envelope.spectra import Spectra
from engine.notice import Notice, notice

SIDES = 4  # how many sidebands at shaft speed a line may carry on each side
_RANKS: dict[Strength, int] = {"none": 0, "weak": 1, "clear": 2}
_RIVAL_SHARE = 0.9  # of the leader's score, from which another fault explains its lines as well
_SECOND_SHARE = 0.4  # of the leader's score, from which other lines count as a second fault
_FAR_TALLER = 1.5
_COST_OF_SLIP = 8  # so that the largest slip costs a quarter of the score
_MODULATED = 0.25  # sidebands' height, from which damage passes through the load with the shaft
_MODULATED_BY_CAGE = 0.1
_LOWEST_BPFI = 4.2  # seven balls; no common bearing has fewer


@dataclass(frozen=True, eq=False)
class Ranking:
    combs: list[Comb]  # one for each place, the leader first
    doubt: Notice | None = None  # why the leader's lines name no place
    bursts: Bursts | None = None

    @property
    def seen(self) -> list[Comb]:
        return [comb for comb in self.combs if comb.strength != "none"]


def rank_places(
    search: CombSearch, spectra: Spectra, free: Peaks, shaft_hz: float, bearing: Bearing
) -> Ranking:
    """`free` are the peaks that `search` may claim."""
    known = patterns(bearing)
    leader, *others = _in_order([search.best(pattern) for pattern in known], shaft_hz, spectra.bin_hz)
    outer, inner, element, _ = known
    if (leader.strength != "clear" or leader.pattern.place == "cage") and (
        bursts := find_bursts(
            spectra, element.order * shaft_hz, [outer.order * shaft_hz, inner.order * shaft_hz]
        )
    ):
        found = Comb(
            element, bursts.band, bursts.hz, 0, float(bursts.heights_db.mean()), "clear", bursts.margin
        )
        rest = [replace(comb, strength="none") for comb in (leader, *others) if comb.pattern != element]
        return Ranking([found, *rest], bursts=bursts)
    if leader.strength == "none":
        return Ranking([leader, *others])
    doubt = _unlike_its_place(leader) if leader.strength == "clear" else None
    if rivals := [comb for comb in others if _same_lines(comb, leader)]:
        doubt = notice(
            "fit_equally", hz=leader.hz, places=[str(comb.pattern.place) for comb in (leader, *rivals)]
        )
    # One fault's harmonics and sidebands pass for another's, so the others get only what is left.
    search = search.without(_explained(leader, free.hz, shaft_hz, spectra.bin_hz))
    return Ranking([leader, *(_beside(leader, search.best(comb.pattern)) for comb in others)], doubt)


def _in_order(combs: list[Comb], shaft_hz: float, bin_hz: float) -> list[Comb]:
    # Cage lines come with damage elsewhere too, so they lead only when they are much the stronger.
    def weight(comb: Comb) -> float:
        return comb.score * (0.5 if comb.pattern.place == "cage" else 1)

    # Where BPFI less two shaft orders lies near BPFO, each family has the other's lines. The truer wins.
    def fit(comb: Comb) -> float:
        known = len(comb.pattern.ranges) == 1
        return weight(comb) * (1 - _COST_OF_SLIP * known * abs(comb.hz / shaft_hz / comb.pattern.order - 1))

    first = max(combs, key=lambda comb: (_RANKS[comb.strength], fit(comb)))
    # Taller lines lead, though short of "clear", if far taller or if the first's are among their sidebands.
    owners = [
        comb
        for comb in combs
        if comb.strength == "weak"
        and weight(comb) > first.score
        and (
            weight(comb) > _FAR_TALLER * first.score
            or _explained(comb, np.array([first.hz]), shaft_hz, bin_hz)[0]
        )
    ]
    first = max(owners, key=weight, default=first)
    return [first, *sorted((comb for comb in combs if comb is not first), key=weight, reverse=True)]


def _unlike_its_place(comb: Comb) -> Notice | None:
    """With the wrong bearing or speed, impacts can lie at another place's order. Their modulation tells."""
    pattern, code = comb.pattern, ""
    if pattern.place == "element":
        if comb.with_shaft > max(_MODULATED, 1.4 * comb.with_cage):
            code = "modulated"
        elif comb.with_cage < _MODULATED_BY_CAGE:
            code = "not_modulated_by_cage"
    elif pattern.sideband_order:
        if comb.with_shaft < max(_MODULATED, comb.with_cage):
            code = "not_modulated"
    # Play or unbalance modulates the fixed ring's impacts too, but at a low order nothing else can make them.
    elif pattern.order >= _LOWEST_BPFI and comb.with_shaft > _MODULATED:
        code = "modulated"
    return notice(code, hz=comb.hz, place=pattern.place) if code else None


def _beside(leader: Comb, comb: Comb) -> Comb:
    """A second fault must hold its own, since a strong one leaves stray lines all over the spectrum."""
    if comb.score < _SECOND_SHARE * leader.score or comb.strength == "none":
        return replace(comb, strength="none")
    stands = leader.strength == "clear" and not _unlike_its_place(comb)
    return comb if stands else replace(comb, strength="weak")


def _same_lines(comb: Comb, leader: Comb) -> bool:
    alike = abs(comb.hz / leader.hz - 1) < 0.01 and not _unlike_its_place(comb)
    return alike and comb.strength == leader.strength and comb.score >= _RIVAL_SHARE * leader.score


def _explained(comb: Comb, hz: Array, shaft_hz: float, bin_hz: float) -> Array:
    """The peaks that this fault can account for: all its harmonics, and any sidebands they may carry."""
    pattern = comb.pattern
    spacing = pattern.spacing_hz(comb.hz, shaft_hz) if pattern.place == "element" else shaft_hz
    sides = {"element": 3, "cage": 0}.get(str(pattern.place), SIDES)
    reach = bin_hz + max(comb.spread, 0.002) * hz
    carriers = hz - spacing * np.arange(-sides, sides + 1)[:, None]
    explained = np.logical_or.reduce(np.abs(carriers - comb.hz * np.rint(carriers / comb.hz)) <= reach)
    if pattern.place != "cage":
        explained |= hz < 0.7 * shaft_hz  # the cage's own line
    return explained
