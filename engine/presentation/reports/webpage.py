"""A report as one HTML file that needs nothing else: no script, no link."""

import base64
from pathlib import Path

import jinja2

import resources
from engine import VERSION
from engine.core.control import Control
from engine.core.curve import Array
from engine.core.language.choice import catalogue, language
from engine.core.language.phrases import tr
from engine.presentation.reports import style
from engine.presentation.reports.content import Report, printable
from engine.presentation.reports.drawing import draw
from engine.presentation.reports.writing import WRITING, chapters_of, fact_lines, signature_captions
from engine.records.atomic import atomic_write


def write_html(report: Report, path: Path, control: Control) -> None:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters.update(kind=lambda thing: type(thing).__name__, points=_points)
    environment.filters.update(base64=lambda content: base64.b64encode(content).decode())
    pieces = environment.from_string((resources.FOLDER / "report.html").read_text("utf-8")).generate(
        report=report,
        chapters=chapters_of(report, control, WRITING),
        language=catalogue().info().get("language", language()).replace("_", "-"),
        picture_names={"logo": tr("Logo"), "photo": tr("Photo")},
        version=VERSION,
        style=style,
        draw=draw,
        fact_lines=fact_lines,
        signature_captions=signature_captions,
    )
    with atomic_write(path) as stream:
        for piece in pieces:
            control.check()
            stream.write(printable(piece).encode())


def _points(points: Array, spelling: str = "%.1f,%.1f ") -> str:
    return spelling * len(points) % tuple(points.ravel().tolist())
