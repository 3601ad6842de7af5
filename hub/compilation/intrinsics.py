"""Processor instructions that numba has no function for. Only compiled code can call them."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def _word(_: Any, data: Any, at: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        return code.bswap(code.load(_pointer(context, code, data, arguments, 64), align=1))

    return types.int64(data, types.int64), emit


def _ones(_: Any, number: Any) -> Any:
    return number(number), lambda _, code, __, arguments: code.ctpop(arguments[0])


def _prefetch(_: Any, data: Any, at: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, arguments: Any) -> None:
        place = _pointer(context, code, data, arguments, 8)
        how = [ir.IntType(32)(each) for each in (0, 3, 1)]  # To read, to keep near, as data.
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in (place, *how)])
        code.call(code.module.declare_intrinsic("llvm.prefetch", [place.type], kind), [place, *how])

    return types.void(data, types.int64), emit


def _nonzero_bits(_: Any, data: Any, at: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.VectorType(ir.IntType(data.dtype.bitwidth), 64)
        place = code.bitcast(_pointer(context, code, data, arguments, 8), kind.as_pointer())
        flags = code.icmp_unsigned("!=", code.load(place, align=1), kind(None))
        return code.bitcast(flags, ir.IntType(64))

    return types.int64(data, types.int64), emit


def _pointer(context: Any, code: Any, kind: Any, arguments: Any, bits: int) -> Any:
    data, at = arguments
    start = context.make_array(kind)(context, code, data).data
    return code.bitcast(code.gep(start, [at]), ir.IntType(bits).as_pointer())


word: Any = intrinsic(_word)  # The eight bytes from an offset, as a big-endian number.
ones: Any = intrinsic(_ones)  # How many bits are set.
nonzero_bits: Any = intrinsic(_nonzero_bits)  # One for each of the 64 numbers from a place on.
prefetch: Any = intrinsic(_prefetch)  # Starts to load a place in an array, or harmlessly past it.
