"""A logarithm for kernels, in float32. Unlike the C library's, it lets a loop use vectors."""

import numpy as np

from engine.dsp.compiled import kernel_part

_ONE, _LOG_2 = np.float32(1), np.float32(np.log(2))
_ROOT_HALF_BITS = int(np.float32(0.5**0.5).view(np.int32))
_LOG_SERIES = tuple(np.float32(2 / power) for power in (7, 5, 3, 1))


@kernel_part
def log(value: np.float32) -> np.float32:
    """Of a positive, finite number, to about 1e-7."""
    bits = np.float32(value).view(np.int32)
    exponent = np.int32(bits - _ROOT_HALF_BITS) >> 23
    near_one = np.int32(bits - (exponent << 23)).view(np.float32)
    ratio = (near_one - _ONE) / (near_one + _ONE)
    square, (a, b, c, d) = ratio * ratio, _LOG_SERIES
    return np.float32(np.int32(exponent)) * _LOG_2 + ratio * (((a * square + b) * square + c) * square + d)
