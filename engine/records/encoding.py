"""Dataclasses to JSON and back, with their types checked on the way in."""

import base64
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

Stored = TypeVar("Stored")


def to_json(value: object) -> bytes:
    """Arrays inside `value` are kept as float32 vectors: enough for a curve, not for a model's weights."""
    return msgspec.json.encode(value, enc_hook=_encode)


def from_json(text: bytes | str, kind: type[Stored]) -> Stored:
    """Raises ValueError where `text` is not a `kind`."""
    return msgspec.json.decode(text, type=kind, dec_hook=_decode)


def _encode(value: object) -> object:
    if isinstance(value, np.ndarray):
        return base64.b64encode(value.astype("<f4").tobytes()).decode()
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Path):
        return str(value)
    raise NotImplementedError(type(value))


def _decode(kind: type, value: Any) -> object:
    if kind is np.ndarray:
        return np.frombuffer(base64.b64decode(value), "<f4")
    if kind is Path:
        return Path(value)
    raise NotImplementedError(kind)
