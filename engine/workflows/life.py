"""The lives of a life test, from tables and from the folders of runs."""

from collections.abc import Sequence
from pathlib import Path

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.recording import BenchProfile, Setup
from engine.endurance.life.lives import UNIT_NAMES, Life, LifeUnit, life_of
from engine.endurance.life.table import read_lives
from engine.endurance.settings import TrendSettings


def gather_lives(
    paths: Sequence[Path],
    unit: LifeUnit | None,
    setup: Setup,
    bench: BenchProfile | None,
    settings: TrendSettings,
    control: Control,
) -> tuple[list[Life], LifeUnit | None]:
    """Return the lives and their unit. Runs count in hours, unless `unit` or a table's heading differs."""
    from engine.workflows.trend import trend  # slow to load, and a table needs none of it

    lives: list[Life] = []
    tables, folders = [path for path in paths if not path.is_dir()], [path for path in paths if path.is_dir()]
    for path in tables:
        found, own = read_lives(path)
        lives, unit = lives + found, same_unit(unit, own, path)
    if folders and tables and not unit:
        raise InputError(
            phrase("The table does not give its lives' unit."),
            phrase("Say whether they are hours or revolutions."),
        )
    for at, folder in enumerate(folders):
        unit = unit or "hours"
        part = control.part(at / len(folders), (at + 1) / len(folders), f"{folder.name}: ")
        lives.append(life_of(trend(folder, setup, bench, part, settings), unit))
    return lives, unit


def same_unit(unit: LifeUnit | None, own: LifeUnit | None, path: Path) -> LifeUnit | None:
    if unit and own and unit != own:
        raise InputError(
            phrase("Its lives are in {own}, not {other}.", own=UNIT_NAMES[own], other=UNIT_NAMES[unit]),
            phrase("Use one unit for all."),
            path,
        )
    return unit or own
