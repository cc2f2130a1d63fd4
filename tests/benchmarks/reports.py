"""Time, size and peak memory of a batch report on 100 and 1,000 simulated recordings."""

import tempfile
import time
from pathlib import Path

import psutil

from engine.core.control import Control
from engine.presentation.reports.content import Letterhead
from engine.presentation.reports.diagnosis import diagnosis_report
from engine.presentation.reports.formats import FORMATS
from gui.export.by_format import export_report
from tests.reports.samples import diagnosed, named


def measure(count, path):
    kinds = [diagnosed(condition) for condition in ("healthy", "inner", "outer")]
    diagnoses = [named(kinds[number % 3], f"run {number}.csv") for number in range(count)]
    memory = psutil.Process().memory_info
    sizes, started = [memory().rss], time.process_time()
    control = Control(lambda event: sizes.append(memory().rss))
    export_report(diagnosis_report(diagnoses, Letterhead()), path, control)
    return time.process_time() - started, max(*sizes, memory().rss) - sizes[0]


def main():
    with tempfile.TemporaryDirectory() as folder:
        for suffix in FORMATS:
            path = Path(folder, f"batch{suffix}")
            measure(3, path)
            for count in (100, 1000):
                seconds, grown = measure(count, path)
                sizes = f"file {path.stat().st_size / 1e6:.1f} MB, memory +{grown / 1e6:.0f} MB"
                print(f"{suffix:6}{count:5} recordings: {seconds:.1f} s, {sizes}")


if __name__ == "__main__":
    main()
