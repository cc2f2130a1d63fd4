"""Downloads the ten classes of the Case Western Reserve University Bearing Data Center.

This is the program's only use of the network, and happens only on request.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.core.bearings.places import Condition
from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.core.recording import Entry, Setup, Source
from engine.records.atomic import write_error
from engine.records.digest import digest_of
from engine.records.manifest import write_manifest

CWRU_URL = "https://engineering.case.edu/sites/default/files/"
MANIFEST_NAME = "cwru-ten-classes.csv"

# Record number, label, location and SHA-256. All are the drive-end bearing at no load.
CWRU_RECORDS: tuple[tuple[int, str, Condition, str], ...] = (
    (97, "Normal", "healthy", "16bf48babcf1c7ac224bc1a81cd9eafdb27e42d5cf559761907e067e8eeadf3c"),
    (105, "IR007", "inner", "f80b0ea04fd06b372a0eaec7c056543ea37e4bb4727a5b173d2a5bacd2aa9cab"),
    (118, "B007", "element", "b00628f8dd8d1d930af77fa465d1e5cdb385fe259489053f91f3680bda7f640e"),
    (130, "OR007", "outer", "35a095307d0971477049b343a1b5981dde465a58fb7f233ad89b035068c1717d"),
    (169, "IR014", "inner", "f5448673725c4ea2735fe7d3fe4b16ad82b217eac6b62c4bf351c4549b0a5229"),
    (185, "B014", "element", "5bea2c60f177215ba3ec4ae287faf745d7e14aed1a12efe9e37b27c27044bafc"),
    (197, "OR014", "outer", "fa571b47cd942f9514a920b403fb7c053cd442bb2963a360a96d0f61432f03e9"),
    (209, "IR021", "inner", "9f723d6d9d2eba714c6dc50f99321dffa73d8b1e4d3605675b2c2251511eff80"),
    (222, "B021", "element", "fcc0ee740fa123b1f4683f555458891719efb2857afd9fdee63e8fde0ed14469"),
    (234, "OR021", "outer", "ebcbdb96612e8085bbdbf81f0e5e8e8a8d1a693d1ec559c4894f7792771aa9b2"),
)  # not shown
_USUAL_BYTES = 3_000_000
_MOST_BYTES = 20_000_000


def download_cwru(folder: Path, control: Control, url: str = CWRU_URL) -> Path:
    """Download the files and return the manifest's path. Intact files and an existing manifest are kept."""
    entries = []
    for done, (number, label, location, sha256) in enumerate(CWRU_RECORDS):
        path = folder / f"{number}.mat"
        share = control.part(done / len(CWRU_RECORDS), (done + 1) / len(CWRU_RECORDS))
        _fetch(url + path.name, path, sha256, share)
        # No file states its rate, and the healthy one was recorded four times as fast.
        rate = 48_000.0 if location == "healthy" else 12_000.0
        setup = Setup("DE_time", rate, 1797.0, "6205", "g")
        notes = {"source": "Case Western Reserve University Bearing Data Center"}  # not shown
        entries.append(Entry(Source(path, setup), label, location, label, notes))
    manifest = folder / MANIFEST_NAME
    if not manifest.exists():
        write_manifest(entries, manifest)
    return manifest


def cwru_files(folder: Path) -> dict[Path, Callable[[Path], bool]]:
    """Map each file that the download may replace to a test of whether it is the published file already."""
    return {folder / f"{number}.mat": partial(_has_digest, sha256) for number, _, _, sha256 in CWRU_RECORDS}


def _has_digest(sha256: str, path: Path) -> bool:
    return digest_of(path) == sha256


def _fetch(url: str, path: Path, sha256: str, control: Control) -> None:
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    progress = _Progress(tr("Downloading {name}", name=path.name), control)
    progress.update(0)
    downloader = pooch.HTTPDownloader(progressbar=progress, chunk_size=65_536, timeout=15)
    try:
        pooch.retrieve(url, f"sha256:{sha256}", path.name, path.parent, downloader=downloader)
    except requests.RequestException as error:
        status = error.response.status_code if error.response is not None else None
        why = (
            phrase("the server answered {status}", status=status)
            if status
            else phrase("the connection failed")
        )
        raise InputError(
            phrase("{url} could not be downloaded: {why}.", url=url, why=why),
            phrase("Check the internet connection and try again. Finished files are kept."),
        ) from error
    except ValueError as error:
        raise InputError(
            phrase("What {url} sent is not the published file, so it was not kept.", url=url),
            phrase("Try again later. A login page or a proxy may be in the way."),
        ) from error
    except OSError as error:
        raise write_error(path, error) from error


class _Progress:
    """The part of tqdm's interface that pooch calls."""

    def __init__(self, stage: str, control: Control) -> None:
        self.total = 0
        self._stage, self._control, self._received = stage, control, 0

    def update(self, count: int) -> None:
        self._received += count
        if self._received > _MOST_BYTES:
            raise ValueError("far larger than the published file")
        self._control.progress(self._stage, min(1, self._received / (self.total or _USUAL_BYTES)))

    def reset(self) -> None:
        self._received = 0

    def close(self) -> None:
        self._control.progress(self._stage, 1)
