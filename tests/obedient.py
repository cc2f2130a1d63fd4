"""Work for other processes, which must be able to import it."""

import os
from typing import NamedTuple

from engine.core.language.choice import language


class Done(NamedTuple):
    source: object
    pid: int
    language: str


def obey(order, source, control):
    if order == "die":
        os._exit(1)
    if order == "fail":
        raise KeyError(order)
    return Done(source, os.getpid(), language())
