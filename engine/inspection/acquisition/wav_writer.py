"""A WAV file that is whole after every block, so that a kill or a full disk keeps what came before."""

import os
import struct
from contextlib import suppress
from pathlib import Path

import msgspec

from engine.core.curve import Array
from engine.reading.formats import setup_chunk
from engine.reading.formats.setup_chunk import SetupChunk

_PCM, _SAMPLE_BYTES = 1, 4


class WavWriter:
    """A writer of a new WAV file. It never replaces a file, and raises OSError on failure."""

    def __init__(self, path: Path, rate: int, channels: int, chunk: SetupChunk) -> None:
        self.frames = 0
        self._path, self._frame_bytes = path, channels * _SAMPLE_BYTES
        form = struct.pack(
            "<HHIIHH", _PCM, channels, rate, rate * self._frame_bytes, self._frame_bytes, 8 * _SAMPLE_BYTES
        )
        text = msgspec.json.encode(chunk)
        text += b" " * (-len(text) % 4)
        self._chunks = _chunk(b"fmt ", form) + _chunk(setup_chunk.NAME, text)
        self._file = path.open("xb", buffering=0)

    def append(self, block: Array) -> None:
        """Append a block. The header is written last, so it never declares more than the file holds."""
        self._write(self._end(), block.astype("<i4").tobytes())
        self._write(0, self._header(self.frames + len(block)))
        self.frames += len(block)

    def close(self) -> None:
        """Close the file, dropping a partly written block. A file with no samples is deleted."""
        with self._file, suppress(OSError):
            self._file.truncate(self._end())
            os.fsync(self._file.fileno())
        if not self.frames:
            self._path.unlink(missing_ok=True)

    def _end(self) -> int:
        return len(self._header(0)) + self.frames * self._frame_bytes

    def _header(self, frames: int) -> bytes:
        size = frames * self._frame_bytes
        rest = b"WAVE" + self._chunks + struct.pack("<4sI", b"data", size)
        return struct.pack("<4sI", b"RIFF", len(rest) + size) + rest

    def _write(self, at: int, content: bytes) -> None:
        self._file.seek(at)
        while content:
            content = content[self._file.write(content) :]


def _chunk(name: bytes, content: bytes) -> bytes:
    return struct.pack("<4sI", name, len(content)) + content
