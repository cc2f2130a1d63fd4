"""VMD's iterations. The innermost step is built from explicit vectors, which LLVM does not find by itself.

A bin's update needs only the centres of the iteration before. So the bins are cut into blocks, and all the
modes of a block are updated in turn while its residual stays in registers.
"""

from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from engine.core.curve import Array
from engine.dsp.compiled import kernel, kernel_part

intrinsic: Any = extending.intrinsic  # its type hints include an argument that callers do not pass

_FEWEST_VECTORS = 8  # per block: the registers that AVX2 can spare; AVX-512 has twice as many
_POWER, _MOMENT, _CHANGE = range(3)  # the sums that are kept for each mode
_LONGEST_WAIT, _SLOWEST_FALL = 12, 0.02  # in iterations, and in nats per iteration


@kernel
def iterate(
    coefficients: Array, count: int, alpha: float, tolerance: float, max_iterations: int
) -> tuple[Array, Array, int, bool]:
    """Return the modes' coefficients and centres (rising), the iteration count and whether it converged."""
    size, lanes = len(coefficients), _lanes()
    width = max(_FEWEST_VECTORS, lanes) * lanes
    blocks = -(-size // width)
    # Frequencies are scaled by sqrt(alpha), which takes one multiplication out of the inner loop.
    root = np.sqrt(alpha)
    spacing = root / (2 * size)
    # Each block has a row for each mode, and a last one for the residual.
    work = _aligned(blocks * (count + 1) * width).reshape((blocks, count + 1, width))
    frequencies = _aligned(blocks * lanes).reshape((blocks, lanes))  # of each block's first vector
    for block in range(blocks):
        for i in range(min(width, size - block * width)):
            work[block, count, i] = coefficients[block * width + i]
        for lane in range(lanes):
            frequencies[block, lane] = spacing * (block * width + lane)
    sums = _aligned(count * 3 * lanes).reshape((count, 3, lanes))
    centres = np.arange(count) * (0.5 * root / count)
    rounded = centres.astype(np.float32)
    limit, step = tolerance * 2 * size, np.float32(spacing * lanes)
    iterations, converged, wait, due, excess = 0, False, 1, 1, np.inf
    while iterations < max_iterations and not converged:
        iterations += 1
        measure = iterations >= min(due, max_iterations)
        for turn in range(blocks):
            # Sweeps alternate in direction, so each begins with what the last one left in the cache.
            block = turn if iterations % 2 else blocks - 1 - turn
            _update(work, frequencies, sums, rounded, block, step, measure)
        change = 0.0
        for k in range(count):
            power, moment = _taken(sums, 3 * k + _POWER), _taken(sums, 3 * k + _MOMENT)
            centres[k] = np.float64(rounded[k]) + (moment / power if power > 0 else np.float32(0))
            rounded[k] = centres[k]
            if measure:
                change += _taken(sums, 3 * k + _CHANGE)
        if measure:
            converged, before, excess = change <= limit, excess, np.log(change / limit)
            # Measuring slows a sweep, so it waits until the change may be halfway down to the limit.
            fall = (before - excess) / wait
            halfway = excess / 2 / (fall if fall > _SLOWEST_FALL else _SLOWEST_FALL)
            wait = 1 if halfway < 1 else int(halfway) if halfway < _LONGEST_WAIT else _LONGEST_WAIT
            due = iterations + wait
    spectra, rising = _in_order(work, centres / root, size)
    return spectra, rising, iterations, converged


@kernel_part
def _aligned(size: int) -> Array:
    """Return zeros of float32 that start on a cache line."""
    memory = np.zeros(size + 16, np.float32)
    start = (64 - np.int64(memory.ctypes.data) % 64) % 64 // 4
    return memory[start : start + size]


@kernel_part
def _in_order(work: Array, centres: Array, size: int) -> tuple[Array, Array]:
    blocks, count, width = len(work), len(centres), work.shape[2]
    spectra, rising = np.empty((count, size), np.float32), np.empty(count)
    for k in range(count):
        rank = 0
        for other in range(count):  # Numba's own sort takes a second to compile
            rank += centres[other] < centres[k] or (other < k and not centres[other] > centres[k])
        rising[rank] = centres[k]
        for block in range(blocks):
            source, target = work[block, k], spectra[rank, block * width : (block + 1) * width]
            for i in range(len(target)):
                target[i] = source[i]
    return spectra, rising


class _Vectors:
    """Emits instructions on the widest vectors of float32 that the processor has."""

    def __init__(self, context: Any, builder: Any) -> None:
        self._context, self._builder = context, builder
        triple, name, features = context.codegen().magic_tuple()
        self.lanes = 16 if "+avx512f" in features else 8 if "+avx," in f"{features}," else 4
        self.in_block = max(_FEWEST_VECTORS, self.lanes)
        # Intel's divider takes longer than three multiplications, and AMD's does not.
        self.divides_slowly = triple.startswith("x86") and not name.startswith("znver")
        # Zen 4's divider is a slight bottleneck, so some vectors use a reciprocal estimate instead.
        self.spares_divider = name == "znver4" and self.lanes == 16
        self._type = ir.VectorType(ir.FloatType(), self.lanes)
        self.one, self.zero = self._type([1.0] * self.lanes), self._type(None)
        self.add, self.subtract, self.multiply, self.divide = (
            partial(operation, flags=["contract"])
            for operation in (builder.fadd, builder.fsub, builder.fmul, builder.fdiv)
        )

    def multiply_add(self, one: Any, other: Any, addend: Any) -> Any:
        return self.add(self.multiply(one, other), addend)

    def divide_by_estimate(self, numerator: Any, divisor: Any) -> Any:
        """Divide using AVX-512's 14-bit reciprocal estimate and one Newton step."""
        every_lane = ir.IntType(self.lanes)(-1)
        kind = ir.FunctionType(self._type, [self._type, self._type, every_lane.type])
        function = cgutils.get_or_insert_function(self._builder.module, kind, "llvm.x86.avx512.rcp14.ps.512")
        estimate = self._builder.call(function, [divisor, self.zero, every_lane])
        rough = self.multiply(numerator, estimate)
        return self.multiply_add(rough, self.subtract(self.one, self.multiply(divisor, estimate)), rough)

    def repeated(self, value: Any) -> Any:
        first = self._builder.insert_element(self.zero, value, cgutils.int32_t(0))
        return self._builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, self.lanes)(None))

    def array(self, kind: Any, value: Any) -> Any:
        return self._context.make_array(kind)(self._context, self._builder, value)

    def place(self, start: Any, row: Any, row_vectors: int = 1, vector: int = 0) -> Any:
        """Return a pointer to one vector, in rows that hold `row_vectors` vectors each."""
        builder = self._builder
        index = builder.add(builder.mul(row, row.type(row_vectors)), row.type(vector))
        floats = builder.gep(start, [builder.mul(index, row.type(self.lanes))])
        return builder.bitcast(floats, self._type.as_pointer())

    def total(self, vector: Any) -> Any:
        single = ir.FloatType()
        kind, name = (
            ir.FunctionType(single, [single, self._type]),
            f"llvm.vector.reduce.fadd.v{self.lanes}f32",
        )
        function = cgutils.get_or_insert_function(self._builder.module, kind, name)
        return self._builder.call(function, [single(-0.0), vector], fastmath=["reassoc"])


@intrinsic
def _lanes(_: Any) -> Any:
    return types.intp(), lambda context, builder, *_: cgutils.intp_t(_Vectors(context, builder).lanes)


@intrinsic
def _taken(_: Any, sums: Any, row: Any) -> Any:
    """Return the total of one vector of sums, and reset that vector to zero."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vectors = _Vectors(context, builder)
        place = vectors.place(vectors.array(sums, arguments[0]).data, arguments[1])
        total = vectors.total(builder.load(place))
        builder.store(vectors.zero, place)
        return total

    return types.float32(sums, types.intp), emit


@intrinsic
def _update(
    _: Any, work: Any, frequencies: Any, sums: Any, centres: Any, block: Any, step: Any, measure: Any
) -> Any:
    """Apply one Wiener step to each mode in one block. With `measure`, also sum the change.

    `step` is the rise in frequency from one vector to the next.
    """
    return types.void(
        work, frequencies, sums, centres, types.intp, types.float32, types.boolean
    ), _emit_update


def _emit_update(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vectors = _Vectors(context, builder)
    work, frequencies, sums, centres = map(vectors.array, signature.args[:4], arguments)
    block, step, measure = arguments[4], vectors.repeated(arguments[5]), arguments[6]
    count, lowest = centres.nitems, builder.load(vectors.place(frequencies.data, block))
    first_row = builder.mul(block, builder.add(count, count.type(1)))

    def row(number: Any) -> list[Any]:
        at = builder.add(first_row, number)
        return [vectors.place(work.data, at, vectors.in_block, j) for j in range(vectors.in_block)]

    def each_mode(measure: bool) -> None:
        residual = [cgutils.alloca_once_value(builder, builder.load(place)) for place in row(count)]
        with cgutils.for_range(builder, count) as loop:
            centre = builder.load(builder.gep(centres.data, [loop.index]))
            offset = vectors.subtract(lowest, vectors.repeated(centre))
            own_sums = [vectors.place(sums.data, loop.index, 3, which) for which in range(3)]
            _emit_mode(builder, vectors, row(loop.index), residual, offset, step, own_sums, measure)
        for held, place in zip(residual, row(count), strict=True):
            builder.store(builder.load(held), place)

    with builder.if_else(measure) as (measuring, otherwise):
        with measuring:
            each_mode(measure=True)
        with otherwise:
            each_mode(measure=False)
    return context.get_dummy_value()


def _emit_mode(
    builder: Any,
    vectors: _Vectors,
    mode: list[Any],
    residual: list[Any],
    offset: Any,
    step: Any,
    sums: list[Any],
    measure: bool,
) -> None:
    """Emit new = (residual + old) / (1 + offset^2), where `offset` is frequency minus the mode's centre."""
    add, multiply, multiply_add = vectors.add, vectors.multiply, vectors.multiply_add
    # The even and the odd vectors each keep sums of their own, so that no step waits for its neighbour.
    offsets, stride = [offset, add(offset, step)], add(step, step)
    while len(offsets) < vectors.in_block:
        offsets.append(add(offsets[-2], stride))
    divisors = [multiply_add(each, each, vectors.one) for each in offsets]
    powers: list[Any] = []  # running sums
    earlier = None  # the sum of `powers`, except the last two
    changed = builder.load(sums[_CHANGE])
    for j, (place, held) in enumerate(zip(mode, residual, strict=True)):
        old = builder.load(place)
        share = add(builder.load(held), old)
        if vectors.divides_slowly:  # one division serves two vectors, since 1/a = b/(ab)
            if j % 2 == 0:
                both = vectors.divide(vectors.one, multiply(divisors[j], divisors[j + 1]))
            new = multiply(share, multiply(both, divisors[j ^ 1]))
        elif vectors.spares_divider and j % 4 == 3:
            new = vectors.divide_by_estimate(share, divisors[j])
        else:
            new = vectors.divide(share, divisors[j])
        builder.store(new, place)
        builder.store(vectors.subtract(share, new), held)
        powers.append(multiply_add(new, new, powers[-2]) if j >= 2 else multiply(new, new))
        if j < len(mode) - 2:
            earlier = add(earlier, powers[-1]) if j else powers[-1]
        if measure:
            change = vectors.subtract(new, old)
            changed = multiply_add(change, change, changed)
    if measure:
        builder.store(changed, sums[_CHANGE])
    # Summation by parts: the moment follows from the running sums, with no product for each vector.
    moment = multiply_add(powers[-2], offsets[-2], builder.load(sums[_MOMENT]))
    moment = multiply_add(powers[-1], offsets[-1], moment)
    builder.store(vectors.subtract(moment, multiply(stride, earlier)), sums[_MOMENT])
    builder.store(reduce(add, powers[-2:], builder.load(sums[_POWER])), sums[_POWER])
