"""One short Fourier transform in float32, for kernels to call.

SciPy's wheels use a quarter of a modern vector, and none for a lone row. Here sixteen interleaved transforms
run side by side in Stockham's order, and a last one of sixteen points joins them.

A transform of `count` complex numbers, or twice as many real ones, takes `plan(count)` and `room(count)`.
"""

import math
from functools import lru_cache

import numpy as np

from engine.curve import Array
from engine.dsp.compiled import aligned, kernel_part
from engine.dsp.lanes import LANES, Lanes, load, mirrored, repeated, store, transpose, turned

FEWEST = _SQUARE = LANES * LANES
# Where the parts of a plan begin. The last is followed by one vector for each square of the transform.
_SIXTEENTHS, _HALF_STEPS, _WITHIN_SQUARE, _ROOTS = 0, LANES, 2 * LANES, 2 * LANES + _SQUARE
_HALF, _SINE_60 = np.float32(0.5), np.float32(math.sin(math.pi / 3))
_COSINES_72 = tuple(np.float32(math.cos(0.4 * math.pi * each)) for each in (1, 2))
_SINES_72 = tuple(np.float32(math.sin(0.4 * math.pi * each)) for each in (1, 2))


@lru_cache(maxsize=64)
def plan(count: int) -> Array:
    """Roots of unity. `count` is at least `FEWEST`, and 16 times a product of twos, threes and fives."""
    lanes, vectors = np.arange(LANES), count // LANES
    turns = [
        lanes / LANES,
        lanes / (2 * count),
        np.outer(lanes, lanes).ravel() / count,
        np.arange(2 * vectors) / (2 * vectors),
        np.outer(np.arange(0, vectors, LANES), lanes).ravel() / count,
    ]
    roots = np.exp(-2j * np.pi * np.concatenate(turns))
    return np.array([roots.real, roots.imag], np.float32)


@kernel_part
def room(count: int) -> Array:
    """Planes to work in. An odd number of cache lines long, so that the two do not evict each other."""
    length = LANES * ((count + 2 * _SQUARE) // LANES | 1)
    return aligned(2 * length).reshape((2, length))


@kernel_part
def transform(planes: Array, spare: Array, count: int, roots: Array) -> tuple[Array, Array]:
    """Gives the two rooms again, the one that holds the result first."""
    vectors, done = count // LANES, np.intp(1)
    while done < vectors:
        left = vectors // done
        radix = 4 if left % 4 == 0 else 2 if left % 2 == 0 else 3 if left % 3 == 0 else 5
        _divide(planes, spare, vectors, done, radix, roots)
        planes, spare, done = spare, planes, done * radix
    _join(planes, spare, vectors, roots)
    return spare, planes


@kernel_part
def real_transform(planes: Array, spare: Array, count: int, roots: Array) -> tuple[Array, Array]:
    """From the even and the odd samples to `count` + 1 bins, with the rooms as `transform` gives them."""
    planes, spare = transform(planes, spare, count, roots)
    planes[0, count], planes[1, count] = planes[0, 0], planes[1, 0]
    _untangle(planes, spare, count, roots, _HALF)
    spare[0, count], spare[1, count] = planes[0, 0] - planes[1, 0], 0
    return spare, planes


@kernel_part
def real_inverse(planes: Array, spare: Array, count: int, roots: Array, wave: Array) -> None:
    """From `count` + 1 bins, which are overwritten."""
    planes[1, 0] = planes[1, count] = 0
    imaginary = planes[1]
    for i in range(count):
        imaginary[i] = -imaginary[i]
    _untangle(planes, spare, count, roots, np.float32(0.5 / count))
    planes, _ = transform(spare, planes, count, roots)
    even, odd = planes[0], planes[1]
    for i in range(count):
        wave[2 * i], wave[2 * i + 1] = even[i], -odd[i]


@kernel_part
def _untangle(planes: Array, result: Array, count: int, roots: Array, scale: np.float32) -> None:
    """From the transform of even + i x odd samples to the real one; on conjugates, the way back."""
    steps = load(roots, _HALF_STEPS)
    for at in range(0, count, LANES):
        one, other = load(planes, at), mirrored(load(planes, count - at - LANES + 1))
        root = steps * repeated(roots, _ROOTS + at // LANES)
        store(result, at, (one + other + turned(one - other) * root) * scale)


@kernel_part
def _four(a: Lanes, b: Lanes, c: Lanes, d: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    even, odd, across, turn = a + c, b + d, a - c, turned(b - d)
    return even + odd, across + turn, even - odd, across - turn


@kernel_part
def _divide(source: Array, target: Array, vectors: int, done: int, radix: int, roots: Array) -> None:
    """`done` interleaved transforms become `radix` times as many shorter ones."""
    apart, step = vectors // radix * LANES, done * LANES
    for first in range(0, apart, step):
        root, shift = 2 * first // LANES, (radix - 1) * first
        once, twice = repeated(roots, _ROOTS + root), repeated(roots, _ROOTS + 2 * root)
        thrice = repeated(roots, _ROOTS + 3 * root) if radix > 3 else once
        for at in range(first, first + step, LANES):
            a, b, to = load(source, at), load(source, at + apart), at + shift
            if radix == 2:
                a, b = a + b, a - b
            elif radix == 4:
                a, b, c, d = _four(a, b, load(source, at + 2 * apart), load(source, at + 3 * apart))
                store(target, to + 2 * step, c * twice)
                store(target, to + 3 * step, d * thrice)
            elif radix == 3:
                c = load(source, at + 2 * apart)
                middle, side = a - (b + c) * _HALF, turned(b - c) * _SINE_60
                a, b = a + (b + c), middle + side
                store(target, to + 2 * step, (middle - side) * twice)
            else:
                c, d = load(source, at + 2 * apart), load(source, at + 3 * apart)
                e, (cos_1, cos_2), (sin_1, sin_2) = load(source, at + 4 * apart), _COSINES_72, _SINES_72
                outer, inner, outer_gap, inner_gap = b + e, c + d, turned(b - e), turned(c - d)
                near, near_side = a + outer * cos_1 + inner * cos_2, outer_gap * sin_1 + inner_gap * sin_2
                far, far_side = a + outer * cos_2 + inner * cos_1, outer_gap * sin_2 - inner_gap * sin_1
                a, b = a + outer + inner, near + near_side
                store(target, to + 2 * step, (far + far_side) * twice)
                store(target, to + 3 * step, (far - far_side) * thrice)
                store(target, to + 4 * step, (near - near_side) * repeated(roots, _ROOTS + 4 * root))
            store(target, to, a)
            store(target, to + step, b * once)


@kernel_part
def _join(source: Array, target: Array, vectors: int, roots: Array) -> None:
    """A square at a time. The last goes first, since an incomplete one spills over its neighbours."""
    for first in range((vectors - 1) // LANES * LANES, -1, -LANES):
        square, common = first * LANES, load(roots, _ROOTS + 2 * vectors + first)
        for at in range(0, _SQUARE, LANES):
            store(
                source, square + at, load(source, square + at) * (load(roots, _WITHIN_SQUARE + at) * common)
            )
        transpose(source, square)
        quarter = 4 * LANES
        for row in range(4):
            at = square + row * LANES
            a, b, c, d = _four(
                load(source, at),
                load(source, at + quarter),
                load(source, at + 2 * quarter),
                load(source, at + 3 * quarter),
            )
            store(source, at, a)
            store(source, at + quarter, b * repeated(roots, _SIXTEENTHS + row))
            store(source, at + 2 * quarter, c * repeated(roots, _SIXTEENTHS + 2 * row))
            store(source, at + 3 * quarter, d * repeated(roots, _SIXTEENTHS + 3 * row))
        for row in range(4):
            at, to = square + row * quarter, first + row * vectors
            a, b, c, d = _four(
                load(source, at),
                load(source, at + LANES),
                load(source, at + 2 * LANES),
                load(source, at + 3 * LANES),
            )
            store(target, to, a)
            store(target, to + 4 * vectors, b)
            store(target, to + 8 * vectors, c)
            store(target, to + 12 * vectors, d)
