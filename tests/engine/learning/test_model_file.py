import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.errors import InputError
from engine.records.model_file import MOST_BYTES, load_model, read_card, save_model
from engine.workflows.diagnose import diagnose

FIXTURES = Path(__file__).parents[2] / "fixtures"


def answers(model, entries):
    opinions = [diagnose(entry.source, model, None, Control()).opinion for entry in entries]
    return [(each.votes, each.confidence, each.familiar, each.timeline.y.tolist()) for each in opinions]


def rewritten(source, path, change):
    with zipfile.ZipFile(source) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def test_a_loaded_model_gives_the_same_answers(model, rig, tmp_path):
    save_model(model, tmp_path / "模型 é.blmodel")
    assert answers(load_model(tmp_path / "模型 é.blmodel"), rig.fresh) == answers(model, rig.fresh)
    assert read_card(tmp_path / "模型 é.blmodel") == model.card


@pytest.mark.parametrize("method", ["auto", "fixed-vmd-kelm", "fixed-svm"])
def test_format_1_still_opens_and_answers_as_it_did(method, record):
    """Trained on simulated recordings. A change to what a stored recipe computes shows here."""
    model = load_model(FIXTURES / f"model-1-{method}.blmodel")
    assert model.card.settings.method == method and len(model.card.files) == 2
    with np.load(FIXTURES / "features-1.npz") as stored:  # computed by the first release
        for revolutions, expected in zip((None, np.array([2.56, 4.0])), stored[method], strict=True):
            features = model.recipe.extract(stored["windows"], revolutions, Control())
            assert features == pytest.approx(expected, rel=1e-4, abs=1e-6)
    for condition in ("healthy", "outer"):
        finding = diagnose(record(condition).source, model, None, Control()).findings
        assert finding.label == condition and finding.confidence > 0.8


@pytest.mark.parametrize(
    "damage",
    [
        lambda members: members.pop("model.json"),
        lambda members: members.pop("arrays/2.npy"),
        lambda members: members.update({"model.json": b"[]"}),
        lambda members: members.update(
            {"model.json": members["model.json"].replace(b'"window": 1024', b'"window": 0')}
        ),
        lambda members: members.update({"arrays/0.npy": npy(np.zeros(3))}),
        lambda members: members.update({"arrays/3.npy": npy(np.zeros((2, 2)))}),
        lambda members: members.update({"arrays/3.npy": npy(np.array([np.nan]))}),
        lambda members: members.update({"arrays/3.npy": npy(np.array([{}], object))}),
        lambda members: members.update({"padding": bytes(MOST_BYTES)}),
    ],
)
def test_a_damaged_model_is_refused(damage, tmp_path):
    path = rewritten(FIXTURES / "model-1-auto.blmodel", tmp_path / "bad.blmodel", damage)
    with pytest.raises(InputError, match=r"bad\.blmodel: The file is damaged"):
        load_model(path)


@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
def test_a_truncated_model_is_refused(kept, tmp_path):
    whole = (FIXTURES / "model-1-auto.blmodel").read_bytes()
    (tmp_path / "cut").write_bytes(whole[: int(kept * len(whole))])
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path / "cut")


def test_a_newer_or_missing_model_says_so(tmp_path):
    newer = {"model.json": json.dumps({"format": 99, "other": "layout"})}
    path = rewritten(
        FIXTURES / "model-1-auto.blmodel", tmp_path / "new", lambda members: members.update(newer)
    )
    with pytest.raises(InputError, match="newer BearingLab"):
        load_model(path)
    with pytest.raises(InputError, match="does not exist"):
        load_model(tmp_path / "none")
