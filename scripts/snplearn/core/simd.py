"""Processor instructions that numba has no name for. LLVM supplies them on every platform."""

from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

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


ROW_WORDS = 8  # a cache line
ADDER_DEPTH = 6
_INDEX = ir.IntType(64)
_ROW = ir.VectorType(ir.IntType(64), ROW_WORDS)


@intrinsic
def add_bit_rows(_context: Any, digits: Any, rows: Any, chosen: Any, _start: Any) -> Any:
    """Add 2**ADDER_DEPTH of the `chosen` rows of bits, from `start`, to a binary counter per column.

    digits[k] holds bit k of every counter. Both arrays are contiguous, of ROW_WORDS uint64 columns.
    The carry-save adders (Harley and Seal) take five logic instructions for a whole row.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        counters, bits, listed = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:3], arguments[:3], strict=True)
        )
        index, row = _INDEX, partial(_row, builder)
        low = [builder.load(row(counters, index(k)), align=8) for k in range(ADDER_DEPTH)]
        offsets = iter(range(2**ADDER_DEPTH))

        def carry_into(digit: int) -> Any:
            if not digit:
                place = builder.add(arguments[3], index(next(offsets)))
                number = builder.zext(builder.load(builder.gep(listed.data, [place])), index)
                return builder.load(row(bits, number), align=8)
            first, second = carry_into(digit - 1), carry_into(digit - 1)
            old = low[digit - 1]
            half = builder.xor(old, first)
            low[digit - 1] = builder.xor(half, second)
            return builder.or_(builder.and_(old, first), builder.and_(half, second))

        carry = cgutils.alloca_once_value(builder, carry_into(ADDER_DEPTH))
        for k, value in enumerate(low):
            builder.store(value, row(counters, index(k)), align=8)
        depth = builder.extract_value(counters.shape, 0)
        with cgutils.for_range(builder, depth, start=index(ADDER_DEPTH)) as loop:
            old, rising = builder.load(row(counters, loop.index), align=8), builder.load(carry)
            builder.store(builder.xor(old, rising), row(counters, loop.index), align=8)
            builder.store(builder.and_(old, rising), carry)
        return context.get_dummy_value()

    return types.void(digits, rows, chosen, types.int64), generate


@intrinsic
def transpose_bits(_context: Any, source: Any, target: Any) -> Any:
    """For eight rows of ROW_WORDS words: bit b of a byte in row r goes to bit r of that byte in row b."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        before, after = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        rows = [builder.load(_row(builder, before, _INDEX(k)), align=8) for k in range(8)]
        for step, byte in ((1, 0x55), (2, 0x33), (4, 0x0F)):
            shift, mask = _ROW([step] * ROW_WORDS), _ROW([byte * 0x0101010101010101] * ROW_WORDS)
            for k in (k for k in range(8) if not k & step):
                moved = builder.and_(
                    builder.xor(builder.lshr(rows[k], shift), rows[k + step]), mask
                )
                rows[k] = builder.xor(rows[k], builder.shl(moved, shift))
                rows[k + step] = builder.xor(rows[k + step], moved)
        for k, value in enumerate(rows):
            builder.store(value, _row(builder, after, _INDEX(k)), align=1)
        return context.get_dummy_value()

    return types.void(source, target), generate


@intrinsic
def prefetch_row(_context: Any, rows: Any, _number: Any) -> Any:
    """Ask for a row of ROW_WORDS words to be brought into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        address, word = _row(builder, array, arguments[1]), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(2), word(1)])  # to read, from L2, as data
        return context.get_dummy_value()

    return types.void(rows, types.int64), generate


def _row(builder: Any, array: Any, number: Any) -> Any:
    return builder.gep(builder.bitcast(array.data, _ROW.as_pointer()), [number])


def _repeated(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(ir.Constant(vector, None), value, ir.Constant(ir.IntType(32), 0))
    everywhere = ir.Constant(ir.VectorType(ir.IntType(32), vector.count), None)
    return builder.shuffle_vector(first, first, everywhere)
