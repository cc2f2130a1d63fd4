"""Dataclasses to JSON and back, with their types checked on the way in."""

import base64
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

Stored = TypeVar("Stored")


def to_json(value: object) -> bytes:
    """Encode `value` as JSON. Arrays become float32 vectors: enough for a curve, not for model weights."""
    return msgspec.json.encode(value, enc_hook=_encode)


def from_json(text: bytes | str, kind: type[Stored]) -> Stored:
    """Decode JSON as a `kind`, or raise ValueError if it is not one."""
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
