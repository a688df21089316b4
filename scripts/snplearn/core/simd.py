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
        zero = ir.Constant(ir.IntType(32), 0)
        first = builder.insert_element(ir.Constant(vector, None), byte, zero)
        everywhere = ir.Constant(ir.VectorType(ir.IntType(32), 64), None)
        repeated = builder.shuffle_vector(first, first, everywhere)
        return builder.bitcast(builder.icmp_unsigned("==", loaded, repeated), ir.IntType(64))

    return types.uint64(text, types.int64, types.uint8), generate
