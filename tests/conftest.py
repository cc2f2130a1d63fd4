import os
from pathlib import Path

import pytest
from hypothesis import settings

from engine.core.control import Control
from engine.core.language.choice import Locale, set_locale
from engine.learning.settings import TrainSettings
from engine.workflows.simulate import write_simulated_rig
from engine.workflows.train import train

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.update(LC_ALL="C.UTF-8", LANGUAGE="")  # English, whoever runs the tests

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def data():
    """The folder of real recordings."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the real recordings are not in ../shared/data; they cannot be redistributed")
    return SHARED_DATA


@pytest.fixture(scope="session")
def qapp(qapp):
    """On Windows, offscreen Qt has no fonts until they are added."""
    from gui.pdf.typeface import start_qt

    start_qt()
    return qapp


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test out of the real user's data folder."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("BEARINGLAB_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    set_locale(Locale())


@pytest.fixture(scope="session")
def rig(tmp_path_factory):
    return write_simulated_rig(tmp_path_factory.mktemp("rig"), Control())


@pytest.fixture(scope="session")
def model(rig):
    """Trained on the simulated rig, with the shortest search."""
    return train(rig.training, TrainSettings(population=4, iterations=1, windows=40), Control())
