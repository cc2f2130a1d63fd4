"""Whole processes for the benchmarks: their time and their peak memory."""

import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_mb:.0f} MB"


def timed(*command: object, **environment: object) -> Timing:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        settings = os.environ | {name: str(value) for name, value in environment.items()}
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), env=settings, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise SystemExit(f"{command} failed:\n{errors.read()[-2000:]}")
        peak_mb = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Timing(seconds, peak_mb, output.read())


def processor() -> str:
    """Its name, cores and widest vectors, which every figure should be given with."""
    import llvmlite.binding

    about = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", about.read_text()) if about.exists() else None
    features = llvmlite.binding.get_host_cpu_features()
    vectors = next((each for each in ("avx512f", "avx2", "avx", "neon") if features.get(each)), "")
    details = filter(None, [llvmlite.binding.get_host_cpu_name(), vectors, f"{os.cpu_count()} cores"])
    return f"{named[1] if named else platform.processor()} ({', '.join(details)})"
