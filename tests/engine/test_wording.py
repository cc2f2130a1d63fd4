import ast
from pathlib import Path
from string import Formatter

from engine.presentation.wording.notices import SENTENCES

ROOT = Path(__file__).parents[2]


def test_every_notice_that_is_named_in_the_source_has_a_sentence_and_the_values_for_it():
    calls = [
        node
        for path in (*ROOT.glob("engine/**/*.py"), *ROOT.glob("gui/**/*.py"))
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "notice"
    ]
    assert len(calls) > 100
    for call in calls:
        given = {each.arg for each in call.keywords}
        named = (
            [call.args[0].body, call.args[0].orelse] if isinstance(call.args[0], ast.IfExp) else call.args[:1]
        )
        for code in (each.value for each in named if isinstance(each, ast.Constant)):
            needed = {field for _, field, _, _ in Formatter().parse(SENTENCES[code].text) if field}
            assert None in given or needed <= given, code
