"""The download, against a server on this machine that holds simulated files."""

import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import scipy.io

from engine.core.control import Control
from engine.core.errors import Cancelled, InputError
from engine.reading.load import load
from engine.records.manifest import read_manifest
from engine.workflows import public_data


@pytest.fixture
def download(tmp_path, monkeypatch):
    """Downloads from the folder "served" to the folder "got"."""
    served, records = tmp_path / "served", []
    served.mkdir()
    for number, label, location, _ in public_data.CWRU_RECORDS:
        drive, fan = np.random.default_rng(number).normal(size=(2, 12_000))
        path = served / f"{number}.mat"
        scipy.io.savemat(path, {f"X{number:03}_DE_time": drive, f"X{number:03}_FE_time": fan})
        records.append((number, label, location, hashlib.sha256(path.read_bytes()).hexdigest()))
    monkeypatch.setattr(public_data, "CWRU_RECORDS", records)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield partial(
            public_data.download_cwru, tmp_path / "got", url=f"http://127.0.0.1:{server.server_port}/"
        )
        server.shutdown()


def test_the_ten_classes_open_labelled_and_at_their_rates(download):
    events = []
    entries = read_manifest(download(Control(events.append)))
    recordings = [load(entry.source) for entry in entries]
    assert len({entry.label for entry in entries}) == 10 and entries[0].location == "healthy"
    assert [recording.sample_rate_hz for recording in recordings] == [48_000] + [12_000] * 9
    assert all("DE" in recording.signals[0].name for recording in recordings)
    fractions = [event.fraction for event in events]
    assert fractions == sorted(fractions) and fractions[-1] == pytest.approx(1)


def test_a_second_call_fetches_nothing_and_keeps_an_edited_manifest(download, tmp_path):
    manifest = download(Control())
    manifest.write_text("file,label\n97.mat,mine\n")
    for path in (tmp_path / "served").iterdir():
        path.unlink()
    assert read_manifest(download(Control()))[0].label == "mine"


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "answered 404"), (b"<html>", "not the published file")]
)
def test_a_missing_or_wrong_file_is_named_and_not_kept(download, tmp_path, content, cause):
    served = tmp_path / "served" / "105.mat"
    served.write_bytes(content) if content else served.unlink()
    with pytest.raises(InputError, match=rf"105\.mat.*{cause}"):
        download(Control())
    assert [path.name for path in (tmp_path / "got").iterdir()] == ["97.mat"]


def test_cancelling_leaves_no_part_of_a_file(download, tmp_path):
    control = Control(lambda event: event.fraction > 0 and control.cancel())
    with pytest.raises(Cancelled):
        download(control)
    assert not list((tmp_path / "got").iterdir())
