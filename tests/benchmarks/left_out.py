"""The scorer on rigs that it was not fitted to. Give the folder that `tests.fitting.fit --left-out` wrote."""

import sys
from collections import Counter
from pathlib import Path

from engine.diagnosis.envelope import scorer
from tests.conftest import SHARED_DATA
from tests.fitting.rigs import LEFT_OUT
from tests.validation.cases import cases_of, judged_all, run_files
from tests.validation.hard_trials import HARD_TRIALS, sound_cases
from tests.validation.scoring import tally
from tests.validation.trials import TRIALS

BANDS = (0.99, 0.95)  # of probability, each from that value up to the one before


def protocols(data):
    faults = [
        case
        for rig in ("cwru", "hit", "mfpt", "adi")
        for case in cases_of(data, rig)
        if case.location != "healthy"
    ]
    # ADI's damaged balls leave no lines.
    clear = [case for case in faults if case.clear and not case.hidden]
    clear += run_files(data, "ims-2", range(560, 968, 4), "outer")
    clear += run_files(data, "xjtu-1_2", range(32, 162), "outer")
    clear += run_files(data, "xjtu-1_3", range(72, 159), "outer")
    yield "Clear faults, exact input", clear
    yield "Other faults, exact input", [case for case in faults if case.hidden or not case.clear]
    yield "Sound records, exact input", sound_cases(data)
    for trial in TRIALS + HARD_TRIALS:
        if trial.__name__ != "_other_rigs":  # which the first three cover
            yield from ((name, cases) for name, cases, *_ in trial(data))


def judged_without_their_rig(cases, folder):
    """MFPT is never fitted to, so the shipped scorer judges it."""
    shipped, pairs = scorer.WEIGHTS, []
    for path, rigs in [
        (shipped, ["mfpt"]),
        *((folder / f"{name}.npz", rigs) for name, rigs in LEFT_OUT.items()),
    ]:
        if path.exists():
            scorer.WEIGHTS = path
            pairs += judged_all(case for case in cases if case.rig in rigs)
    scorer.WEIGHTS = shipped
    return pairs


def main(folder):
    verdicts = {}
    for name, cases in protocols(SHARED_DATA):
        pairs = judged_without_their_rig(cases, folder)
        for rig in dict.fromkeys(case.rig for case, _ in pairs) if "exact" in name else [None]:
            own = [pair for pair in pairs if rig in (None, pair[0].rig)]
            outcomes = Counter(diagnosis.findings.outcome for _, diagnosis in own)
            print(f"{name}{f', {rig}' if rig else ''}: {dict(tally(own))}; {dict(outcomes)}", flush=True)
        for case, diagnosis in pairs:
            if (findings := diagnosis.findings).verdict == "fault":
                band = next(least for least in BANDS if diagnosis.evidence.probability >= least)
                for key in ((case.rig, band), ("all", band)):
                    verdicts.setdefault(key, []).append(
                        (findings.confidence, findings.location == case.location)
                    )
    for (rig, band), pairs in sorted(verdicts.items()):
        said, right = (sum(column) / len(pairs) for column in zip(*pairs, strict=True))
        print(
            f"{rig}, probability from {band:.0%}: {len(pairs)} verdicts, {said:.1%} said, {right:.1%} right"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
