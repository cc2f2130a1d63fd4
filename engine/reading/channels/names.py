"""What a channel's name says about it."""

import re
import unicodedata
from functools import lru_cache

from engine.core.units import Unit, find_unit
from engine.reading.channels.channel import Role
from engine.reading.spellings import plain

# Earlier roles take precedence. Chinese has no spaces, so its words are matched anywhere in the name.
_WORDS: dict[Role, str] = {
    "spectrum": "spectrum spectra spektrum fft psd frf 频谱",
    "tacho": "tach tacho tachometer keyphasor keyphase encoder 键相 编码器",
    "temperature": "temp temperature temperatur temperatura thermocouple 温度",
    "vibration": "acc accel acceleration accelerometer vib vibration beschleunigung schwingung aceleracion "
    "vibracion 振动 加速度",
    "time": "time timestamp zeit temps tiempo tempo elapsed clock datetime 时间",
    "speed": "rpm speed drehzahl vitesse 转速",
    "frequency": "freq frequency frequenz frequence frecuencia order orders 频率",
    "sound": "mic microphone sound 声压",
    "strain": "strain dehnung 应变",
    "other": "force torque current pressure humidity drehmoment 电流 扭矩 压力",
}  # not shown
# "Encoder side" says where a sensor sits, not what it measures.
_PLACES = "side end seite 侧 端"  # not shown
_LANDMARKS = ("tacho", "speed", "sound", "other")
_TURNING = (
    "speed|shaft|rotor|spindle|rotat(?:ional|ion|ing)|running|tacho?(?:meter)?|encoder|drehzahl|vitesse"
    "|转速|转频"
)
_OF_THE_SHAFT = re.compile(
    rf"(?:{_TURNING}|rpm|motor|drive|engine|rig|bench|test|main|inner|ring|actual|measured|mean|avg|feedback|ist"
    r"|freq(?:uency)?|rate|of|de|in|wellen?|velocidad|ch(?:annel)?|column|data|signal|values?|log|主轴|电机|实际|轴)*"
)
# These count only as a whole name, being too short or too common to mean anything inside a longer one.
_WHOLE_NAMES: dict[str, Role] = {
    "t": "time",
    "x value": "time",
    "f": "frequency",
    "load": "other",
    **dict.fromkeys(("trigger", "pulse", "pulses", "pulse times", "ttl"), "tacho"),  # not shown
    **dict.fromkeys(("index", "idx", "序号"), "index"),
}
# The suffixes "v" and "a" are not taken for units: acc_v is the vertical sensor.
_SUFFIX = re.compile(
    r"(?:^|[\s_/,:])(g|mg|(?i:mm?[/_]?s\^?-?2|mps2|mm[/_]s|m/s|in/s|mv|volts?|[mμun]?s|sec|seconds|"
    r"(?:milli|micro|nano)(?:s|secs?|seconds?)|[mun]?secs?|rpm|k?hz|°c|degc|counts|lsb)"
    r"|(?<=/)V|(?<=in )V)$|(?<=CH\d)(V)$"
)


@lru_cache(maxsize=4096)
def words(name: str) -> list[str]:
    """Split a name into lower-case words without accents: 'X105RPM' is x, 105, rpm; 'devId' is dev, id."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    bare = "".join(c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+|\d+", bare.casefold())


def without_brackets(name: str) -> str:
    return re.sub(r"[(\[{].*[)\]}]", " ", plain(name)).strip()


def own_part(name: str) -> str:
    """Return the last part of the name, without the groups or structs that contain it."""
    return re.split(r"[./](?=\w\w)", name)[-1]


def is_mere_letter(text: str) -> bool:
    """Tell whether the text is a letter used more often as a name than as a unit, such as A or N."""
    return text in ("A", "K", "N", "S", "a", "k", "n")


@lru_cache(maxsize=512)
def unit_in(name: str) -> Unit | None:
    """Return the unit in a name such as 'Accel (g)', 'a [m/s²]', 'time_ms' or 'U/V'."""
    name = plain(name)
    for inside in re.findall(r"\[([^\]]*)\]", name) + re.findall(r"\(([^)]*)\)", name):
        # "Accel (A)" is sensor A, not a current.
        is_letter = is_mere_letter(inside) and _has_word(name, _WORDS["vibration"])
        if not is_letter and (unit := find_unit(inside)):
            return unit
    suffix = _SUFFIX.search(name)
    return find_unit(suffix[1] or suffix[2]) if suffix else None


@lru_cache(maxsize=512)
def role_in(name: str) -> Role | None:
    """Return the role that the name suggests. It is only a hint: X105_DE_time holds vibration, not time."""
    own = own_part(without_brackets(name))
    for part in (own, name.partition("/")[0] if unit_in(name) else own):
        if role := _WHOLE_NAMES.get(" ".join(words(part))):
            return role
        is_sensor = _has_word(part, f"{_PLACES} {_WORDS['vibration']}")
        for role, known in _WORDS.items():
            if _has_word(part, known) and not (is_sensor and role in _LANDMARKS):
                return role
    return None


def names_the_shaft(name: str, in_hertz: bool) -> bool:
    """Tell whether the name means the shaft's speed, rather than a fan's, a cage's or a set point.

    Many things are measured in hertz, so a name in hertz must also mention rotation.
    """
    bare = re.sub(r"[(\[]([^)\]]*)[)\]]", lambda found: "" if find_unit(found[1]) else found[0], plain(name))
    own = own_part(_SUFFIX.sub("", bare.strip()))
    joined = "".join(word for word in words(own) if len(word) > 1 and not word.isdecimal())[:60]
    return bool(_OF_THE_SHAFT.fullmatch(joined) and (not in_hertz or re.search(_TURNING, joined)))


def _has_word(name: str, known: str) -> bool:
    return any(word in words(name) if word.isascii() else word in name for word in known.split())
