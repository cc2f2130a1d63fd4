"""Translation of argparse's built-in messages, and wrapping of help that has wide characters."""

import argparse

from engine.core.language.phrases import phrase, phrase_as
from engine.core.language.widths import columns_taken

# The keys are argparse's message ids. Each phrase keeps argparse's % placeholders, which it fills later.
_OWN_WORDS = {
    "usage: ": phrase("usage: "),
    "positional arguments": phrase("positional arguments"),
    "options": phrase_as("of the command line", "options"),
    "show this help message and exit": phrase("show this help message and exit"),
    "%(prog)s: error: %(message)s\n": phrase(
        "{program}: error: {message}", program="%(prog)s", message="%(message)s\n"
    ),
    "argument %(argument_name)s: %(message)s": phrase(
        "argument {name}: {message}", name="%(argument_name)s", message="%(message)s"
    ),
    "the following arguments are required: %s": phrase(
        "the following arguments are required: {names}", names="%s"
    ),
    "unrecognized arguments: %s": phrase("unrecognized arguments: {names}", names="%s"),
    "not allowed with argument %s": phrase("not allowed with argument {name}", name="%s"),
    "expected one argument": phrase("expected one argument"),
    "expected at least one argument": phrase("expected at least one argument"),
    "invalid choice: %(value)r (choose from %(choices)s)": phrase(
        "invalid choice: {value} (choose from {choices})", value="%(value)r", choices="%(choices)s"
    ),
    "invalid %(type)s value: %(value)r": phrase(
        "invalid {type} value: {value}", type="%(type)s", value="%(value)r"
    ),
}  # not shown


def translate_argparse() -> None:
    """Replace argparse's `_`, which reads only compiled catalogues and follows the environment's language."""
    vars(argparse)["_"] = lambda message: str(_OWN_WORDS.get(message, message))


class HelpFormatter(argparse.HelpFormatter):
    """A formatter that wraps Chinese help earlier, since textwrap counts a two-column character as one."""

    def _split_lines(self, text: str, width: int) -> list[str]:
        return super()._split_lines(text, width * len(text) // columns_taken(text))

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return super()._fill_text(text, width * len(text) // columns_taken(text), indent)
