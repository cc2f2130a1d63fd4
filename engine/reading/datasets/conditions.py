"""The words in which people name a bearing's condition, in English and in Chinese."""

import re

from engine.core.bearings.places import CONDITION_NAMES, Condition
from engine.reading.channels.names import words

_ENGLISH: dict[Condition, str] = {
    "healthy": "healthy|health|normal|good",
    "inner": "inner",
    "outer": "outer",
    "element": "(rolling)?element|(ball|roller)(?!bearing)",
    "cage": "cage",
    "combined": "combined|combination|compound|severalplaces",
}
_CHINESE: dict[Condition, str] = {
    "healthy": "正常|健康|良好|完好|无故障|无损伤",
    "inner": "[内內](圈|环|滚道)",
    "outer": "(?<![内內])外(圈|环|滚道)",
    "element": "(滚动体|滾動體|滚珠|滚子|滚柱|钢球)(?!轴承)",  # before 轴承, it is a kind of bearing
    "cage": "保持[架器]",
    "combined": "复合(?!材料)|混合(?!陶瓷|轴承)|多处|多个?部位|[内內]外圈",
}
_ENGLISH_NAME = "({})(race|ring|raceway)?(fault|defect|damage|bearing)?"
_CHINESE_NAME = (
    "(轴承)?({})(滚道|复合)?(故障|损伤|损坏|缺陷|点蚀|剥落|裂纹|磨损|断裂)?(轴承|状态|数据|信号|样本)?"
)
_CHINESE_NOT = re.compile("[非不未亚]|无(?!故障|损伤)")
_SHORT: dict[str, Condition] = {"ir": "inner", "irf": "inner", "or": "outer", "orf": "outer", "bf": "element"}


def condition_named(text: str) -> Condition | None:
    """Return the condition that the whole text names: 'Outer race', 内圈故障, or the window's own term."""
    letters = "".join(words(text))
    for condition, shown in CONDITION_NAMES.items():
        spellings = _ENGLISH_NAME.format(_ENGLISH[condition]), _CHINESE_NAME.format(_CHINESE[condition])
        if re.fullmatch("|".join(spellings), letters) or letters == "".join(words(str(shown))):
            return condition
    return None


def proposed_location(label: str) -> Condition | None:
    """Propose a location from a condition word anywhere in the label, or a short form such as IR007."""
    found = words(label)
    if "not" in found or "non" in found or _CHINESE_NOT.search(label):
        return None
    if "bearing" in found[1:] and found[found.index("bearing") - 1] in ("ball", "roller"):
        del found[found.index("bearing") - 1]  # a kind of bearing, not a place in it
    named = {condition_named(word) for word in found} | {_SHORT.get(word) for word in found[:1]}
    # Chinese has no spaces between its words.
    named |= {condition for condition, names in _CHINESE.items() if re.search(names, label)}
    named.discard(None)
    if "combined" in named and "healthy" not in named:
        return "combined"  # any other words name the parts of the combined fault
    return named.pop() if len(named) == 1 else None
