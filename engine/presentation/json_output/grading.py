"""A graded lot as JSON."""

from dataclasses import asdict

from engine.inspection.grading.bands import BANDS_HZ
from engine.inspection.grading.lot import WORST_FIRST, Lot, largest
from engine.presentation.reports.grading import graded_recordings
from engine.presentation.wording.notices import sentences


def lot_json(lot: Lot) -> dict[str, object]:
    """Return a lot as JSON. Each recording's `passed` is the result for its bearing as a whole."""
    recordings = [
        {
            "file": str(each.path),
            "specimen": each.specimen,
            **_values_json(largest([each])),
            "passed": grade.outcome == "pass" if lot.limits else None,
            "outcome": grade.outcome,
            "noise_outcome": grade.by_noise,
            "fault": each.fault,
            "exceeded": list(grade.exceeded),
            "rpm": each.rpm,
            "speed_source": each.speed_source,
            "positions": [{"channel": at.position, **_values_json(at.values)} for at in each.readings],
            "reasons": sentences(grade.reasons),
            "remarks": sentences(each.remarks),
        }
        for grade, each in graded_recordings(lot)
    ]
    counts = {outcome: lot.counts[outcome] for outcome in WORST_FIRST}
    return {"recordings": recordings, "counts": counts, "limits": lot.limits and asdict(lot.limits)}


def _values_json(values: dict[str, float]) -> dict[str, object]:
    bands = {name: values.get(name) for name in BANDS_HZ}
    return {"bands_um_s": bands, "peak_um_s": values.get("peak"), "crest_factor": values.get("crest")}
