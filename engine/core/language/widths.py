"""How wide text is in a terminal, where a Chinese character takes two columns."""

import unicodedata


def columns_taken(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)


def padded(text: str, columns: int) -> str:
    return text + " " * (columns - columns_taken(text))
