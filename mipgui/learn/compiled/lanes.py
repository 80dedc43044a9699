"""A vector of 16 floats for kernels.

Numba's own loops vectorise only through memory. A value of this type stays in registers, and LLVM maps
it onto whatever the processor has: AVX-512, AVX2 or NEON.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16

# An intrinsic is called without its first parameter, which its declared type does not show.
_intrinsic: Any = intrinsic

_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_lanes = _Lanes()


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _define_operator(function: Any, instruction: str) -> None:
    @type_callable(function)
    def _(context: Any) -> Any:
        return lambda left, right: _lanes if left == right == _lanes else None

    @lower_builtin(function, _lanes, _lanes)
    def _(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*args)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), _VECTOR.as_pointer())


@_intrinsic
def splat(typing: Any, number: Any) -> Any:
    """The number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        index = ir.IntType(32)
        first = builder.insert_element(_VECTOR(ir.Undefined), args[0], index(0))
        return builder.shuffle_vector(first, first, ir.VectorType(index, LANES)(None))

    return _lanes(types.float32), emit


@_intrinsic
def load(typing: Any, array: Any, offset: Any) -> Any:
    """The lanes at a flat offset of a contiguous float32 array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4, typ=_VECTOR)

    return _lanes(array, types.intp), emit


@_intrinsic
def store(typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write the lanes at a flat offset of a contiguous float32 array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args), align=4)
        return context.get_dummy_value()

    return types.none(array, types.intp, _lanes), emit


@_intrinsic
def prefetch(typing: Any, array: Any, offset: Any) -> Any:
    """Have the lanes that ``load`` would give brought into the nearest cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, flag = _address(context, builder, signature, args), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        function = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, flag(0), flag(3), flag(1)])  # To read, to keep, and as data.
        return context.get_dummy_value()

    return types.none(array, types.intp), emit


@_intrinsic
def if_greater(typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, ``then if left > right else otherwise``."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", args[0], args[1]), args[2], args[3])

    return _lanes(_lanes, _lanes, _lanes, _lanes), emit


def _call_llvm(name: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(args))
        function = get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32")
        return builder.call(function, args, fastmath=("nnan", "nsz"))

    return emit


@_intrinsic
def rounded(typing: Any, lanes: Any) -> Any:
    """The nearest whole number in each lane."""
    return _lanes(_lanes), _call_llvm("rint")


@_intrinsic
def lesser(typing: Any, left: Any, right: Any) -> Any:
    """Each lane's minimum. Storing an ``if_greater`` back becomes a masked store, which is slow on AMD."""
    return _lanes(_lanes, _lanes), _call_llvm("minnum")


@_intrinsic
def greater(typing: Any, left: Any, right: Any) -> Any:
    """Each lane's maximum."""
    return _lanes(_lanes, _lanes), _call_llvm("maxnum")
