import errno
import importlib
import sys
import tempfile
from types import SimpleNamespace

import pytest
from numba.core import caching

SOURCE = "from engine.dsp.compiled import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """Defines a kernel afresh, as each start of the program does."""
    (tmp_path / "doubling.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)

    def run():
        monkeypatch.delitem(sys.modules, "doubling", raising=False)
        double = importlib.import_module("doubling").double
        assert double(21) == 42
        return "loaded" if double.stats.cache_hits else "compiled"

    return run


def refuse(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("damaged", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_made_again(launch, tmp_path, damaged):
    assert [launch(), launch()] == ["compiled", "loaded"]
    next(tmp_path.rglob(damaged)).write_bytes(b"")
    assert [launch(), launch()] == ["compiled", "loaded"]


def test_kernels_run_with_no_writable_folder(launch, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    assert [launch(), launch()] == ["compiled", "compiled"]


def test_kernels_run_when_the_disk_fills(launch, monkeypatch):
    monkeypatch.setattr(caching.IndexDataCacheFile, "save", refuse)
    assert launch() == "compiled"


def test_a_kernel_is_compiled_again_when_what_it_takes_from_another_file_changes(
    launch, tmp_path, monkeypatch
):
    (tmp_path / "doubling.py").write_text(SOURCE.replace("2 * x", "TWO * x") + "from numbering import TWO\n")
    outcomes = []
    for two in (2, 2, 2.0):
        monkeypatch.setitem(sys.modules, "numbering", SimpleNamespace(TWO=two))
        outcomes.append(launch())
    assert outcomes == ["compiled", "loaded", "compiled"]


def test_a_kernel_is_compiled_again_when_an_intrinsic_changes(launch, tmp_path, monkeypatch):
    (tmp_path / "doubling.py").write_text(SOURCE.replace("2 * x", "twice(x)") + "from adding import twice\n")
    outcomes = []
    for twice in ("add(x[0], x[0])", "add(x[0], x[0])", "shl(x[0], x[0].type(1))"):
        (tmp_path / "adding.py").write_text(
            "from numba.extending import intrinsic\n@intrinsic\ndef twice(_, kind):\n"
            f"    return kind(kind), lambda context, builder, signature, x: builder.{twice}\n"
        )
        monkeypatch.delitem(sys.modules, "adding", raising=False)
        outcomes.append(launch())
    assert outcomes == ["compiled", "loaded", "compiled"]
