"""Outside diameters by bore and diameter series, as in ISO 15. Metric tapered bearings share them."""

import csv
from functools import cache

import resources


@cache
def outside_diameters() -> dict[str, dict[float, float]]:
    """Return the outside diameters in mm, keyed by diameter series (lightest first) and then by bore."""
    rows = list(csv.DictReader((resources.FOLDER / "bearing_sizes.csv").read_text("utf-8").splitlines()))
    return {
        series: {float(row["bore"]): float(row[series]) for row in rows if row[series]}
        for series in rows[0]
        if series != "bore"
    }
