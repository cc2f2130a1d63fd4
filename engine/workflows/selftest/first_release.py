"""Opens a history and a model that the first release stored, of the simulated rig."""

import shutil
import sqlite3
import zlib
from contextlib import closing
from functools import partial
from pathlib import Path

from engine.core.control import Control
from engine.core.language.phrases import phrase
from engine.workflows.selftest.probe import Probe, ProbeResult
from resources import FOLDER

_STORED = FOLDER / "first_release"


def first_release_probe(folder: Path) -> Probe:
    return Probe(phrase("Open the first release's history and model"), partial(_open, folder))


def _open(folder: Path, control: Control) -> ProbeResult:
    from engine.diagnosis.result import Diagnosis
    from engine.records.encoding import from_json
    from engine.records.history_upgrade import upgrade
    from engine.records.model_file import load_model

    path = shutil.copyfile(_STORED / "simulated.sqlite", folder / "history.sqlite")
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        upgrade(database, path)
        [[body]] = database.execute("SELECT body FROM details")
    findings = from_json(zlib.decompress(body), Diagnosis).findings
    card = load_model(_STORED / "simulated.blmodel").card
    return (findings.verdict, findings.location) == ("fault", "outer"), f"BearingLab {card.program}"
