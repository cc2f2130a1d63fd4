"""Makers' libraries may take a path in Windows' code page, which lacks most of the world's letters."""

import shutil

import numpy as np
import pytest

from engine.core.control import Control
from engine.reading.formats.dispatch import read_channels


@pytest.mark.parametrize("folder", ["Prüfstand", "轴承 Ω"])
@pytest.mark.parametrize(("suffix", "library"), [(".raw", "imctermite"), (".d7d", "dwdatareader")])
def test_a_makers_file_is_read_from_any_folder(data, tmp_path, folder, suffix, library):
    pytest.importorskip(library)
    original = next((data / "formats" / "native").glob(f"*{suffix}"))
    (tmp_path / folder).mkdir()
    copy = shutil.copyfile(original, tmp_path / folder / f"{folder}{suffix}")
    here, there = (read_channels(path, Control())[-1].values for path in (original, copy))
    assert len(here) and np.array_equal(here, there)
