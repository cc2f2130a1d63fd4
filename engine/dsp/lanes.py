"""Sixteen complex numbers as one value that kernels can add, subtract and multiply.

LLVM cuts the vectors to the processor's own width. They are loaded from `planes`: a float32 array whose two
rows are the real and the imaginary parts. No index is checked.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, typing

intrinsic: Any = extending.intrinsic  # whose types count an argument that callers do not give

LANES = 16
Lanes = Any  # known to kernels alone
_PART = ir.VectorType(ir.FloatType(), LANES)
_LANES = type("Lanes", (types.Type,), {})("Lanes")  # not shown
extending.register_model(type(_LANES))(
    partial(extending.models.PrimitiveModel, be_type=ir.ArrayType(_PART, 2))
)


def _joined(builder: Any, *parts: Any) -> Any:
    return cgutils.pack_array(builder, parts)


def _parts(builder: Any, value: Any) -> Any:
    return cgutils.unpack_tuple(builder, value, 2)


def _shuffled(builder: Any, one: Any, other: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(one, other, ir.VectorType(cgutils.int32_t, LANES)(order))


def _places(context: Any, builder: Any, kind: Any, planes: Any, at: Any) -> list[Any]:
    array = context.make_array(kind)(context, builder, planes)
    starts = at, builder.add(at, builder.extract_value(array.shape, 1))
    return [builder.bitcast(builder.gep(array.data, [start]), _PART.as_pointer()) for start in starts]


@intrinsic
def load(_: Any, planes: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        places = _places(context, builder, planes, *arguments)
        return _joined(builder, *(builder.load(place, align=4) for place in places))

    return _LANES(planes, types.intp), emit


@intrinsic
def repeated(_: Any, planes: Any, at: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        places = _places(context, builder, planes, *arguments)
        loaded = [builder.load(place, align=4) for place in places]
        return _joined(builder, *(_shuffled(builder, each, each, [0] * LANES) for each in loaded))

    return _LANES(planes, types.intp), emit


@intrinsic
def store(_: Any, planes: Any, at: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        places = _places(context, builder, planes, *arguments[:2])
        for part, place in zip(_parts(builder, arguments[2]), places, strict=True):
            builder.store(part, place, align=4)
        return context.get_dummy_value()

    return types.void(planes, types.intp, _LANES), emit


@intrinsic
def transpose(_: Any, planes: Any, at: Any) -> Any:
    """The square of numbers that starts there, in place."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        half = LANES // 2
        zips = [[first + lane // 2 + lane % 2 * LANES for lane in range(LANES)] for first in (0, half)]
        for start in _places(context, builder, planes, *arguments):
            places = [builder.gep(start, [cgutils.int32_t(row)]) for row in range(LANES)]
            rows = [builder.load(place, align=4) for place in places]
            for _ in range(half.bit_length()):
                rows = [
                    _shuffled(builder, rows[i], rows[i + half], each) for i in range(half) for each in zips
                ]
            for row, place in zip(rows, places, strict=True):
                builder.store(row, place, align=4)
        return context.get_dummy_value()

    return types.void(planes, types.intp), emit


@intrinsic
def turned(_: Any, value: Any) -> Any:
    """Times -i."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        real, imaginary = _parts(builder, arguments[0])
        return _joined(builder, imaginary, builder.fneg(real))

    return _LANES(_LANES), emit


@intrinsic
def mirrored(_: Any, value: Any) -> Any:
    """The conjugates, in reverse order."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        backwards = list(reversed(range(LANES)))
        real, imaginary = (
            _shuffled(builder, each, each, backwards) for each in _parts(builder, arguments[0])
        )
        return _joined(builder, real, builder.fneg(imaginary))

    return _LANES(_LANES), emit


def _operator(symbol: Callable[..., Any], other: Any, parts: Callable[..., tuple[Any, Any]]) -> None:
    """`parts` gets the instructions for +, - and *, then the two parts of each operand."""

    @typing.templates.infer_global(symbol)
    class Typed(typing.templates.AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            return _LANES(_LANES, other) if arguments == (_LANES, other) else None

    @extending.lower_builtin(symbol, _LANES, other)
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        steps = (partial(step, flags=["contract"]) for step in (builder.fadd, builder.fsub, builder.fmul))
        first, second = arguments
        if other is not _LANES:
            one = builder.insert_element(_PART(None), second, cgutils.int32_t(0))
            second = _joined(builder, *[_shuffled(builder, one, one, [0] * LANES)] * 2)
        return _joined(builder, *parts(*steps, *_parts(builder, first), *_parts(builder, second)))


_operator(operator.add, _LANES, lambda add, sub, mul, a, b, c, d: (add(a, c), add(b, d)))
_operator(operator.sub, _LANES, lambda add, sub, mul, a, b, c, d: (sub(a, c), sub(b, d)))
_operator(operator.mul, types.float32, lambda add, sub, mul, a, b, c, d: (mul(a, c), mul(b, d)))
_operator(
    operator.mul,
    _LANES,
    lambda add, sub, mul, a, b, c, d: (sub(mul(a, c), mul(b, d)), add(mul(a, d), mul(b, c))),
)
