import errno
import importlib
import sys
import tempfile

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
