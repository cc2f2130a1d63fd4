"""The size limits on input, and the errors that all readers share."""

import zipfile

from engine.core.errors import InputError
from engine.core.language.phrases import Phrase, phrase, plural

MOST_FILE_BYTES = 4_000_000_000
MOST_UNPACKED_BYTES = 2_000_000_000
MOST_VALUES = 280_000_000  # 10 minutes of time and 8 channels at 51.2 kHz
MOST_CHANNELS = 256  # of one measurement
MOST_SERIES = 5000  # in a file that can hold many measurements
MOST_SHEET_CELLS = 20_000_000
MOST_FILES = 100_000

BYTES = phrase("{count:,} bytes")
_SAMPLES = plural("{count:,} sample", "{count:,} samples", 0)


def check_size(count: int, limit: int, amount: Phrase) -> None:
    """Raise if `count` exceeds `limit`. `amount` names what is counted, with `{count}` left unfilled."""
    if count > limit:
        raise InputError(
            phrase(
                "The file is too large: {amount}, and the limit is {limit:,}.",
                amount=amount.given(count=count),
                limit=limit,
            ),
            phrase("Export a shorter stretch or fewer channels."),
        )


def check_bytes(count: int, limit: int) -> None:
    check_size(count, limit, BYTES)


def check_values(count: int) -> None:
    check_size(count, MOST_VALUES, phrase("{count:,} values"))


def check_channels(count: int) -> None:
    check_size(count, MOST_CHANNELS, plural("{count:,} channel", "{count:,} channels", count))


def check_series(count: int) -> None:
    check_size(count, MOST_SERIES, plural("{count:,} channel", "{count:,} channels", count))


def check_unpacked(count: int) -> None:
    check_size(count, MOST_UNPACKED_BYTES, phrase("{count:,} bytes once unpacked"))


def check_archive(archive: zipfile.ZipFile) -> None:
    check_unpacked(sum(member.file_size for member in archive.infolist()))


def cut_short(detail: Phrase) -> InputError:
    return InputError(
        phrase("The file is shorter than it declares: {detail}.", detail=detail),
        phrase("It was cut off or is still being written. Copy or export it again."),
    )


def check_complete(declared: int, held: int, amount: Phrase = _SAMPLES) -> None:
    if held < declared:
        raise cut_short(
            phrase("it declares {amount} and holds {held:,}", amount=amount.given(count=declared), held=held)
        )
