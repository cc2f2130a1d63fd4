"""WAV and FLAC files. Samples are fractions of full scale, with no unit unless the file is calibrated."""

import struct
from dataclasses import replace
from pathlib import Path

import soundfile

from engine.core.control import Control
from engine.core.language.phrases import phrase
from engine.core.notice import notice
from engine.reading import limits
from engine.reading.channels.channel import Channel, Metadata
from engine.reading.formats import digiducer, setup_chunk

_OPEN_ENDED = 0x7FFFF000  # recorders that stream write this length, or a greater one
_MOST_CHUNKS = 1000


def read_audio(path: Path, control: Control) -> list[Channel]:
    chunks = _chunks(path)
    with path.open("rb") as stream, soundfile.SoundFile(stream) as sound:
        limits.check_channels(sound.channels)
        limits.check_values(sound.frames * sound.channels)
        # float32 holds 24 bits exactly, in half the memory.
        samples = sound.read(
            dtype="float64" if sound.subtype in ("PCM_32", "DOUBLE") else "float32", always_2d=True
        )
        limits.check_complete(sound.frames, len(samples))
        metadata = Metadata(sample_rate_hz=float(sound.samplerate))
    names = [f"Channel {number}" for number in range(1, samples.shape[1] + 1)]  # not shown
    channels = [Channel(name, values, metadata) for name, values in zip(names, samples.T, strict=True)]
    if setup_chunk.NAME in chunks:
        _set_up(channels, setup_chunk.decoded(chunks[setup_chunk.NAME]))
    elif b"CAL1" in chunks:
        _calibrate(channels, chunks[b"CAL1"])
    return channels


def _chunks(path: Path) -> dict[bytes, bytes]:
    """Return the start of each WAV chunk. Raise for a cut-off file, which libsndfile would read silently."""
    size, chunks = path.stat().st_size, dict[bytes, bytes]()
    with path.open("rb") as stream:
        order = {b"RIFF": "<", b"RF64": "<", b"RIFX": ">"}.get(stream.read(12)[:4])
        for _ in range(_MOST_CHUNKS):
            if not order or len(head := stream.read(8)) < 8:
                break
            name, length = struct.unpack(f"{order}4sI", head)
            start = stream.tell()
            if name == b"data" and b"ds64" in chunks:
                length = int.from_bytes(chunks[b"ds64"][8:16], "little")
            if name == b"data" and (length < _OPEN_ENDED or b"ds64" in chunks):
                limits.check_complete(length, size - start, phrase("{count:,} bytes of samples"))
            chunks[name] = stream.read(min(length, setup_chunk.MOST_BYTES))
            stream.seek(min(size, start + length + length % 2))
    return chunks


def _set_up(channels: list[Channel], chunk: setup_chunk.SetupChunk) -> None:
    setup, sensors = chunk.setup, len(chunk.full_scales)
    if sensors + bool(setup.tacho) != len(channels):  # an editor removed channels but kept the chunk
        _leave_uncalibrated(channels)
        return
    for channel in channels:
        channel.metadata = replace(channel.metadata, recorded_at=chunk.recorded_at, setup=setup)
        channel.role = "tacho"
    for channel, full_scale in zip(channels[:sensors], chunk.full_scales, strict=True):
        channel.values *= full_scale
        channel.metadata = replace(channel.metadata, unit=setup.unit)
        channel.role, channel.remarks = "vibration", chunk.remarks()


def _calibrate(channels: list[Channel], text: bytes) -> None:
    calibration = digiducer.calibration_in(text.decode("latin-1"))
    # A lone channel could be either of the device's two.
    if not calibration or len(channels) != len(calibration.full_scales):
        _leave_uncalibrated(channels)
        return
    for channel, full_scale in zip(channels, calibration.full_scales, strict=True):
        channel.values *= full_scale
        channel.metadata = Metadata(channel.metadata.sample_rate_hz, unit=calibration.unit)


def _leave_uncalibrated(channels: list[Channel]) -> None:
    for channel in channels:
        channel.scale_in_doubt = True
        channel.remarks.append(notice("calibration_not_applied"))
