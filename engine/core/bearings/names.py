"""Normalises a bearing's name and finds the maker in it."""

import re
import unicodedata

_MAKERS = (
    "SKF|FAG|INA|SCHAEFFLER|NSK|NTN|SNR|KOYO|JTEKT|NACHI|TIMKEN|FAFNIR|NMB|EZO|RHP|NKE|ZKL|ZVL|URB|FYH|ASAHI|"
    "IBU|IBC|MTK|LDK|HRB|ZWZ|LYC|C&U|KBC|KG|NBC|FBJ|CRAFT|REXNORD"
)
# MB is a maker only before the number. After it, MB means a brass cage.
_MAKER = re.compile(rf"^(?P<before>{_MAKERS}|MB)[ -]*|[ ,(]+(?P<after>{_MAKERS})\)?$")

_IN_CHINESE = {"哈轴": "HRB ", "瓦轴": "ZWZ ", "洛轴": "LYC ", "人本": "C&U "}
_WORDS_AROUND = re.compile(
    r"[(]?(?:[型号]*[深沟球角接触圆锥柱滚子调心外面]*[轴軸]承(?:型号)?"
    r"|(?:BALL |ROLLER )?BEARING|ПОДШИПНИК)[):]*|[型号]$"
)


def name_key(name: str) -> str:
    """Return the key that a saved bearing is filed under. It ignores letter case, spaces and hyphens."""
    return "".join(name.casefold().replace("-", " ").split())


def plain_text(name: str) -> str:
    """Return the name in capitals, without full-width characters, typographic dashes or runs of spaces."""
    text = re.sub("[\u2010-\u2015\u2212_]", "-", unicodedata.normalize("NFKC", name))
    return " ".join(text.upper().split())


def split_maker(name: str) -> tuple[str, str]:
    """Return the maker ("" if none is named) and the rest of the name as plain text."""
    text = re.sub("|".join(_IN_CHINESE), lambda found: _IN_CHINESE[found[0]], plain_text(name))
    text = " ".join(_WORDS_AROUND.sub(" ", text).split())
    if found := _MAKER.search(text):
        return found["before"] or found["after"], text[: found.start()] + text[found.end() :]
    return "", text
