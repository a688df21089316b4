"""Processor instructions that numba has no name for. LLVM supplies them on every platform."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types

# An intrinsic is called without its first parameter, which a type checker cannot know.
intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic


@intrinsic
def popcount(_context: Any, _word: Any) -> Any:
    """The number of set bits in a uint64."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


@intrinsic
def lowest_bit(_context: Any, _word: Any) -> Any:
    """The place of the lowest set bit in a uint64, or 64 if there is none."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.Constant(ir.IntType(1), 0))

    return types.int64(types.uint64), generate


@intrinsic
def matching_bytes(_context: Any, text: Any, _start: Any, _byte: Any) -> Any:
    """Bit i says whether text[start + i] equals `byte`. All 64 bytes must lie within `text`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, start, byte = arguments
        vector = ir.VectorType(ir.IntType(8), 64)
        data = context.make_array(signature.args[0])(context, builder, array).data
        loaded = builder.load(
            builder.bitcast(builder.gep(data, [start]), vector.as_pointer()), align=1
        )
        repeated = _repeated(builder, byte, vector)
        return builder.bitcast(builder.icmp_unsigned("==", loaded, repeated), ir.IntType(64))

    return types.uint64(text, types.int64, types.uint8), generate


LANES = 16


@intrinsic
def add_lanes(_context: Any, target: Any, _row: Any, source: Any, _other: Any, _factor: Any) -> Any:
    """target[row] += factor * source[other], for contiguous float32 arrays of LANES columns."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.FloatType(), LANES)

        def address(index: int) -> Any:
            array = context.make_array(signature.args[index])(context, builder, arguments[index])
            rows = builder.bitcast(array.data, vector.as_pointer())
            return builder.gep(rows, [arguments[index + 1]])

        scaled = builder.fmul(
            builder.load(address(2), align=4), _repeated(builder, arguments[4], vector)
        )
        builder.store(builder.fadd(builder.load(address(0), align=4), scaled), address(0), align=4)
        return context.get_dummy_value()

    return types.void(target, types.int64, source, types.int64, types.float32), generate


def _repeated(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(ir.Constant(vector, None), value, ir.Constant(ir.IntType(32), 0))
    everywhere = ir.Constant(ir.VectorType(ir.IntType(32), vector.count), None)
    return builder.shuffle_vector(first, first, everywhere)
