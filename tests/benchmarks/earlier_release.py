"""Release 0.2.1 beside this checkout, so that one run can time a command in both.

It needs the git history.
"""

import io
import os
import platform
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

COMMIT = "8a5cb62"
CHECKOUT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Timing:
    seconds: float
    processor_seconds: float
    peak_mb: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.processor_seconds:.1f} s of processor, {self.peak_mb:.0f} MB)"


@dataclass(frozen=True)
class Tree:
    name: str
    root: Path
    scratch: Path

    def bearinglab(self, *arguments: object, home: Path | None = None) -> Timing:
        """The whole process. Its data folder is a new one, unless `home` names one."""
        return self.python(self.root / "main.py", *arguments, home=home)

    def python(self, *arguments: object, home: Path | None = None) -> Timing:
        """With this tree's `engine` to import. Bytecode and kernels stay cached from one call to the next."""
        environment = os.environ | {
            "BEARINGLAB_HOME": str(home or tempfile.mkdtemp(dir=self.scratch)),
            "PYTHONPATH": os.pathsep.join(filter(None, [str(self.root), os.environ.get("PYTHONPATH")])),
        }
        command = [sys.executable, "-P", *map(str, arguments)]
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            started = time.perf_counter()
            process = subprocess.Popen(command, env=environment, stdout=output, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            if process.returncode:
                raise SystemExit(f"{self.name} failed on {' '.join(command[2:])}:\n{errors.read()[-2000:]}")
            peak_mb = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
            return Timing(seconds, usage.ru_utime + usage.ru_stime, peak_mb, output.read())

    def warm_up(self) -> None:
        """As the window does at its first launch."""
        self.python("-c", "from engine.workflows.warm_up import warm_up; warm_up()")


@contextmanager
def both_trees() -> Iterator[tuple[Tree, Tree]]:
    """That release and this checkout, their kernels compiled. `scratch` is theirs and the caller's."""
    archive = subprocess.run(["git", "archive", COMMIT], cwd=CHECKOUT, capture_output=True, check=True)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as packed:
            packed.extractall(scratch / COMMIT, filter="data")
        (scratch / COMMIT / "tests" / "__init__.py").touch()  # else this checkout's would win
        trees = Tree(COMMIT, scratch / COMMIT, scratch), Tree("This checkout", CHECKOUT, scratch)
        for tree in trees:
            tree.warm_up()
        yield trees


def side_by_side(title: str, then: Timing, now: Timing) -> str:
    clock, processor = now.seconds / then.seconds, now.processor_seconds / then.processor_seconds
    return (
        f"{title}: {clock:.2f} times as long (at most 1.3), {processor:.2f} in processor time\n"
        f"  {COMMIT}: {then}\n  now:     {now}"
    )


def processor() -> str:
    """Its name, cores and widest vectors, which every figure should be given with."""
    import llvmlite.binding

    about = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", about.read_text()) if about.exists() else None
    features = llvmlite.binding.get_host_cpu_features()
    vectors = next((each for each in ("avx512f", "avx2", "avx", "neon") if features.get(each)), "")
    details = filter(None, [llvmlite.binding.get_host_cpu_name(), vectors, f"{os.cpu_count()} cores"])
    return f"{named[1] if named else platform.processor()} ({', '.join(details)})"
