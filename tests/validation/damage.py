"""The protocols of the defect's length and of severity from one recording."""

from collections import Counter

from engine.endurance.settings import TrendSettings
from engine.endurance.whole_run import trend_of
from tests.endurance import whole_run
from tests.spalls import holds, random_spalls
from tests.validation.cases import cases_of
from tests.validation.scoring import Result


def _lengths(cases):
    for case in cases:
        if case.location in ("inner", "outer"):
            yield case, next((each.length for each in case.analysis().passages), None)


def real_lengths(data, scratch):
    """The digit in a HIT name is the arc in degrees. A CWRU specimen's number is its pit in 0.001 inch."""
    found = [(int(case.name[2]), length) for case, length in _lengths(cases_of(data, "hit"))]
    errors = [abs(each.deg / arc - 1) for arc, each in found if each and each.deg]
    close = sum(bool(each and each.deg) and abs(each.deg / arc - 1) <= 0.2 for arc, each in found if arc > 2)
    yield Result("HIT, 5 and 8 degrees", f"{close} of 12 within 20 %; worst {max(errors):.0%}", close >= 10)
    pairs = [(each.raceway.mm(arc), each) for arc, each in found if each]
    pairs += [
        (0.0254 * int(case.specimen[2:5]), each) for case, each in _lengths(cases_of(data, "cwru")) if each
    ]
    bounds = [holds(mm, each) for mm, each in pairs if not each.deg]
    far = sum(not 0.5 <= each.mm / mm <= 2 for mm, each in pairs if each.deg)
    figure = f"{far} off by more than twice; {sum(bounds)} of {len(bounds)} bounds hold"
    yield Result("HIT and CWRU", figure, not far and all(bounds))


def simulated_lengths(data, scratch):
    for name, found in (("spalls", list(random_spalls(200))), ("pits", list(random_spalls(60, pits=True)))):
        lengths = [(mm, each) for mm, each in found if each and each.deg]
        bounds = [holds(mm, each) for mm, each in found if each and not each.deg]
        held = sum(holds(*pair) for pair in lengths)
        figure = f"{held} of {len(lengths)} intervals and {sum(bounds)} of {len(bounds)} bounds hold"
        yield Result(
            f"{len(found)} simulated {name}",
            figure,
            held >= 0.9 * len(lengths) and sum(bounds) >= 0.9 * len(bounds),
        )


def severity_alone(data, scratch):
    """Each file's own stage, beside the stage that the trend gives it from the run's baseline."""
    for name in ("xjtu-1_2", "xjtu-1_3", "ims-2"):
        channel = trend_of(whole_run(data, name), TrendSettings()).leading
        pairs = [(row.severity, own) for row in channel.since_onset if (own := row.point.extent.severity)]
        alone = [own for _, own in pairs]
        table = Counter(pair for pair in pairs if pair[0])
        agreed = sum(count for (trended, own), count in table.items() if trended == own)
        met = "severe" not in alone[:15] and (name == "ims-2" or set(alone[-5:]) == {"severe"})
        yield Result(name, f"{agreed} of {table.total()} agree; (trend, alone): {dict(table)}", met)


PROTOCOLS = (real_lengths, simulated_lengths, severity_alone)
