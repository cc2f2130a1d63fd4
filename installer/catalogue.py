"""Brings the catalogues up to date with the source, and lists the text that is not marked for them.

.venv/bin/python -m installer.catalogue             every catalogue
.venv/bin/python -m installer.catalogue de          that one, started if it is new
.venv/bin/python -m installer.catalogue --unmarked [PATH ...]
"""

import ast
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import polib

from engine.core.bearings.published import built_in_bearings
from engine.core.language.choice import CATALOGUES, languages

ROOT = Path(__file__).resolve().parents[1]
NOT_SHOWN = "# not shown"  # ends a line whose words are a file format's, a key or a programmer's

_MARKERS = {
    "tr": ("msgid",),
    "phrase": ("msgid",),
    "phrase_as": ("msgctxt", "msgid"),
    "plural": ("msgid", "msgid_plural"),
}
_FOR_PROGRAMMERS = re.compile(
    r"(Value|Type|Key|Runtime|NotImplemented)Error|TypeVar|ParamSpec|compile|execute\w*|QKeySequence"
)
_PROSE = re.compile(r"(?<![\w./-])[A-Za-z][a-z]+,? [a-z]{2,}\b|^&?[A-Z][a-z&]{2,}(?![\w+/])")


def sources(paths: Sequence[str] = ("main.py", "engine", "gui")) -> list[Path]:
    return [file for path in paths for file in sorted((ROOT / path).rglob("*.py")) or [ROOT / path]]


def template() -> polib.POFile:
    """Every marked phrase once, with the files that use it."""
    entries: dict[tuple[str, str], polib.POEntry] = {}
    for path in sources():
        for fields in _marked(ast.parse(path.read_text("utf-8"))):
            blank = {"msgstr_plural": {0: ""}} if "msgid_plural" in fields else {}
            key = fields.get("msgctxt", ""), fields["msgid"]
            entry = entries.setdefault(key, polib.POEntry(**fields, **blank))
            if (place := (path.relative_to(ROOT).as_posix(), "")) not in entry.occurrences:
                entry.occurrences.append(place)
    for source in (str(bearing.source) for bearing in built_in_bearings()):
        entries["", source] = polib.POEntry(msgid=source, occurrences=[("resources/bearings.json", "")])
    catalogue = polib.POFile()
    catalogue.extend(entries.values())
    return catalogue


def update(code: str) -> polib.POFile:
    path = CATALOGUES / f"{code}.po"
    old = polib.pofile(str(path)) if path.exists() else polib.POFile()
    new = template()
    new.header, new.wrapwidth = old.header, 0
    new.metadata = old.metadata or {
        "Project-Id-Version": "BearingLab",
        "Language": code,
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": "nplurals=2; plural=(n != 1);",
    }
    known = {(entry.msgid_with_context, entry.msgid_plural): entry for entry in old}
    for entry in new:
        if before := known.get((entry.msgid_with_context, entry.msgid_plural)):
            entry.msgstr, entry.msgstr_plural = before.msgstr, before.msgstr_plural
            entry.tcomment, entry.flags = before.tcomment, before.flags
    new.save(str(path), newline="\n")
    return new


def unmarked(path: Path) -> Iterator[str]:
    """Literals that read like words for a person, and calls of `tr` that come too early."""
    source = path.read_text("utf-8")
    lines = source.splitlines()

    def search(node: ast.AST, running: bool) -> Iterator[str]:
        called = _called(node)
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_docstring or isinstance(node, ast.Assert) or _FOR_PROGRAMMERS.fullmatch(called):
            return
        last_line = lines[getattr(node, "end_lineno", 1) - 1]
        if NOT_SHOWN in last_line and not hasattr(node, "body"):
            return
        types = getattr(node, "annotation", None), getattr(node, "returns", None)
        children = [each for each in ast.iter_child_nodes(node) if each not in types]
        if isinstance(node, ast.Call) and called in _MARKERS:
            literals = node.args[: len(_MARKERS[called])]
            if not all(isinstance(each, ast.Constant) for each in literals) or (
                called == "tr" and not running
            ):
                yield f"{path.relative_to(ROOT)}:{node.lineno}: {called} needs a literal, and tr a function"
            children = [each for each in children if each not in literals]
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and _PROSE.search(node.value):
            yield f"{path.relative_to(ROOT)}:{node.lineno}: {node.value[:70]!r}"
        for child in children:
            inside = isinstance(node, ast.FunctionDef | ast.Lambda) and child is not node.args
            yield from search(child, running or inside)

    return search(ast.parse(source), False)


def _marked(tree: ast.AST) -> Iterator[dict[str, str]]:
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and _called(node) in _MARKERS]
    for call in sorted(calls, key=lambda each: (each.lineno, each.col_offset)):
        pairs = zip(_MARKERS[_called(call)], call.args, strict=False)
        fields = {name: str(each.value) for name, each in pairs if isinstance(each, ast.Constant)}
        if "msgid" in fields:
            yield fields


def _called(node: ast.AST) -> str:
    return getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["--unmarked"]:
        for path in sources(arguments[1:]) if arguments[1:] else sources():
            for complaint in unmarked(path):
                print(complaint)
        return
    for code in arguments or languages()[1:]:
        catalogue = update(code)
        print(
            f"{code}: {len(catalogue) - len(catalogue.translated_entries())} of {len(catalogue)} to translate"
        )


if __name__ == "__main__":
    main(sys.argv[1:])
