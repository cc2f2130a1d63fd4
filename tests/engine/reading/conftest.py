import numpy as np
import pytest

from engine.core.errors import InputError
from engine.core.recording import Setup, Source
from engine.reading.load import load


def codes(recording):
    return [each.code for each in recording.notices]


@pytest.fixture
def signal():
    return np.random.default_rng(1).normal(0, 0.5, 2000).round(5)


@pytest.fixture
def write(tmp_path):
    def save(text, name="run.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.fixture
def table(write):
    def save(columns, header=True):
        rows = (",".join(f"{value:.12g}" for value in row) for row in zip(*columns.values(), strict=True))
        return write("\n".join([",".join(columns)] * header + list(rows)))

    return save


@pytest.fixture
def read():
    return lambda path, **setup: load(Source(path, Setup(**setup)))


@pytest.fixture
def refusal(read):
    """The error that loading must raise. It names the file and a remedy."""

    def refused(path, **setup):
        with pytest.raises(InputError) as raised:
            read(path, **setup)
        assert raised.value.path == path and raised.value.remedy
        return raised.value

    return refused
