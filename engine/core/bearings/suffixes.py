"""The letters after a bearing's number, and whether they change what is inside it."""

import re

from engine.core.errors import InputError
from engine.core.language.phrases import phrase

_OUTSIDE_ONLY = {
    "seals": "Z ZZ 2Z ZR 2ZR ZS ZZS ZE ZZE RS 2RS RS1 2RS1 RS2 2RS2 RSH 2RSH RSH2 2RSH2 RSL 2RSL RSR 2RSR "
    "HRS 2HRS 2BRS RZ 2RZ 2RU 2RD 2RK DU DDU DD VV LU LB LLU LLB LLH EE NSE 2NSE 2NSE9 2NKE UU 2CS 2CS5 2F",
    "rings": "N ZN NR N2 K K30 W33 W33X W64 W203 D1 E4 S S0 S1 S2 G GA GB GC U UA UO UL UM SU SUL DB DF DT",
    "clearance": "C0 C1 C2 C3 C4 C5 CN CM CB C3H C3L MC3",
    "cages": "ATN9 BTVH J J1 J2 JR JEM M M1 MA MB ML MP MPA M1A P PH Y F W T T1 T2 T2X "
    "TN TN9 TNH TNG TV TVH TVP TVP2 TVPB",
    "precision": "P0 P2 P4 P4A P4S P5 P6 P6X P52 P53 P62 P63 Q QE6 V1 V2 V3 V4 Z1 Z2 Z3 Z4 EMQ XL "
    "ABEC1 ABEC3 ABEC5 ABEC7 ABEC9",
    "grease": "GJN LHT23 LT MT HT WT MT33 MT47 NS7 NS7S AS2 AS2S 2AS 5K L038",
}
_CHANGING_INSIDES = {
    "contact angle or maker's design": "A A5 AC ACD ACE B C CA CC CD CE D X",
    "more or larger elements": "E E1 EA EC EX",
}  # not shown
INSIDE = {suffix for group in _CHANGING_INSIDES.values() for suffix in group.split()}
_KNOWN = INSIDE | {suffix for group in _OUTSIDE_ONLY.values() for suffix in group.split()}
_LONGEST = max(map(len, _KNOWN))
_MOST_SUFFIXES = 10


def read_suffixes(text: str) -> tuple[str, ...] | None:
    """Split `text` into known suffixes, each used at most once, or return None if that is impossible."""
    return _read(re.sub(r"[-/.,+ ]", "", text), ())


def unknown_suffix(number: str, text: str) -> InputError:
    return InputError(
        phrase(
            "'{ending}' after {number} is not an ending that the program knows.",
            ending=text.strip(" -"),
            number=number,
        ),
        phrase(
            "If it only names a seal, clearance, cage or grease, give {number} alone. If it changes "
            "the insides, add the bearing with 'New bearing...' in the window.",
            number=number,
        ),
    )


def _read(text: str, before: tuple[str, ...]) -> tuple[str, ...] | None:
    if not text:
        return before
    if len(before) < _MOST_SUFFIXES:
        for length in range(min(_LONGEST, len(text)), 0, -1):
            suffix = text[:length]
            if (
                suffix in _KNOWN
                and suffix not in before
                and (read := _read(text[length:], (*before, suffix)))
            ):
                return read
    return None
