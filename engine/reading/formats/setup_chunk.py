"""The chunk in which a WAV file that this program recorded says how it was made."""

from dataclasses import dataclass
from datetime import datetime

import msgspec

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.notice import Notice, notice
from engine.core.recording import Setup

NAME = b"blab"
MOST_BYTES = 1 << 14
_VERSION = 1


@dataclass(frozen=True)
class SetupChunk:
    """The chunk's content, stored as JSON under these field names. A new field needs a default."""

    setup: Setup  # a tacho is the last channel
    full_scales: tuple[float, ...]  # of each vibration channel, in the setup's unit
    recorded_at: datetime
    device: str
    simulated: bool = False
    direct: bool = True  # whether nothing between the converter and the file could resample
    version: int = _VERSION

    def remarks(self) -> list[Notice]:
        indirect = [] if self.direct else [notice("may_be_resampled", device=self.device)]
        return [notice("simulated_recording"), *indirect] if self.simulated else indirect


class _Versioned(msgspec.Struct):
    version: int


def decoded(text: bytes) -> SetupChunk:
    try:
        if msgspec.json.decode(text, type=_Versioned).version > _VERSION:
            raise InputError(
                phrase("It was recorded by a newer BearingLab."), phrase("Update the program to open it.")
            )
        return msgspec.json.decode(text, type=SetupChunk)
    except ValueError as error:
        raise InputError(
            phrase("Its setup is damaged ({error}).", error=error), phrase("Restore a copy, or record again.")
        ) from error
