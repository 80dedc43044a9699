"""Every use of LLVM and of Numba's private parts: the one file to check against a new release of Numba."""

import hashlib
import operator
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.core.serialize import dumps
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

# The options of a function that Python never calls, and that counts no references.
UNWRAPPED: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def keep_compiled(compiled: Any, folder: Path) -> None:
    """Have a kernel's machine code kept in this folder, where damage costs a compilation and no more."""
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        compiled.enable_caching()
    finally:
        config.CACHE_DIR = usual
    compiled._cache._cache_file = _CheckedCache(compiled._cache._cache_file)


class _CheckedCache:
    """Stands in for one kernel's ``numba.core.caching.IndexDataCacheFile``.

    Numba raises at a file that is cut short, and would run machine code whose bytes have changed. So each
    entry is kept with a checksum, and whatever cannot be read back is forgotten.
    """

    def __init__(self, files: Any) -> None:
        self._files = files

    def load(self, key: object) -> Any:
        """The compiled kernel, or None where it has to be compiled."""
        with suppress(Exception):  # Damaged pickles raise errors of every kind.
            stored = self._files.load(key)
            if stored is None:
                return None
            checksum, content = stored
            if checksum == hashlib.sha256(content).digest():
                return pickle.loads(content)
        self.flush()
        return None

    def save(self, key: object, kernel: Any) -> None:
        content = dumps(kernel)
        with suppress(Exception):  # With a full disk, or damage that cannot be removed, the run goes on.
            self._files.save(key, (hashlib.sha256(content).digest(), content))

    def flush(self) -> None:
        with suppress(OSError):
            self._files.flush()


VECTOR_BYTES = 64

# An intrinsic is called without its first parameter, which its declared type does not show.
_intrinsic: Any = intrinsic


class _Lanes(types.Type):
    def __init__(self, number: Any) -> None:
        self.number = number
        self.count = VECTOR_BYTES * 8 // number.bitwidth
        self.is_float = isinstance(number, types.Float)
        super().__init__(name=f"Lanes({number})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Any) -> None:
        element = manager.lookup(lanes.number).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _define_operator(function: Any, of_floats: str, of_integers: str) -> None:
    @type_callable(function)
    def _(context: Any) -> Any:
        return lambda left, right: left if isinstance(left, _Lanes) and left == right else None

    @lower_builtin(function, _Lanes, _Lanes)
    def _(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, of_floats if signature.return_type.is_float else of_integers)(*args)


_define_operator(operator.add, "fadd", "add")
_define_operator(operator.sub, "fsub", "sub")
_define_operator(operator.mul, "fmul", "mul")
_define_operator(operator.truediv, "fdiv", "")
_define_operator(operator.and_, "", "and_")
_define_operator(operator.or_, "", "or_")
_define_operator(operator.xor, "", "xor")


def _call_llvm(builder: Any, name: str, returned: Any, args: Any, **flags: Any) -> Any:
    kind = ir.FunctionType(returned, [argument.type for argument in args])
    return builder.call(get_or_insert_function(builder.module, kind, f"llvm.{name}"), args, **flags)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = signature.args[0]
    data = context.make_array(array)(context, builder, args[0]).data
    vector = context.get_value_type(_Lanes(array.dtype))
    return builder.bitcast(builder.gep(data, [args[1]]), vector.as_pointer())


def _emit_filled(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    lanes, index = signature.return_type, ir.IntType(32)
    first = builder.insert_element(context.get_value_type(lanes)(ir.Undefined), args[-1], index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, lanes.count)(None))


@_intrinsic
def splat(typing: Any, number: Any) -> Any:
    """The number in every lane of floats."""
    return _Lanes(types.float32)(types.float32), _emit_filled


@_intrinsic
def filled(typing: Any, kind: Any, number: Any) -> Any:
    """The number in every lane of a type, as in ``filled(np.int16, 5)``."""
    return _Lanes(kind.instance_type)(kind, kind.instance_type), _emit_filled


@_intrinsic
def load(typing: Any, array: Any, offset: Any) -> Any:
    """The lanes at a flat offset of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        address = _address(context, builder, signature, args)
        return builder.load(address, align=array.dtype.bitwidth // 8, typ=vector)

    return _Lanes(array.dtype)(array, types.intp), emit


@_intrinsic
def gather(typing: Any, array: Any, offset: Any, further: Any) -> Any:
    """In each lane, the float that lies ``further`` on from a flat offset of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        start, gathered = builder.gep(data, [args[1]]), context.get_value_type(_Lanes(array.dtype))(None)
        for lane in map(ir.IntType(32), range(further.count)):
            step = builder.zext(builder.extract_element(args[2], lane), ir.IntType(64))
            gathered = builder.insert_element(gathered, builder.load(builder.gep(start, [step])), lane)
        return gathered

    return _Lanes(array.dtype)(array, types.intp, further), emit


@_intrinsic
def store(typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write the lanes at a flat offset of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args), align=array.dtype.bitwidth // 8)
        return context.get_dummy_value()

    return types.none(array, types.intp, _Lanes(array.dtype)), emit


@_intrinsic
def prefetch(typing: Any, array: Any, offset: Any) -> Any:
    """Have the lanes that ``load`` would give brought into the nearest cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, flag = _address(context, builder, signature, args), ir.IntType(32)
        address = builder.bitcast(address, ir.IntType(8).as_pointer())
        to_read_and_keep_as_data = [flag(0), flag(3), flag(1)]
        _call_llvm(builder, "prefetch.p0", ir.VoidType(), [address, *to_read_and_keep_as_data])
        return context.get_dummy_value()

    return types.none(array, types.intp), emit


def _compare(builder: Any, lanes: Any, relation: str, args: Any) -> Any:
    if lanes.is_float:
        return builder.fcmp_ordered(relation, args[0], args[1])
    return (builder.icmp_signed if lanes.number.signed else builder.icmp_unsigned)(relation, args[0], args[1])


def _emit_choice(relation: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(_compare(builder, signature.args[0], relation, args), args[2], args[3])

    return emit


@_intrinsic
def if_greater(typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, ``then if left > right else otherwise``."""
    return then(left, left, then, then), _emit_choice(">")


@_intrinsic
def if_equal(typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, ``then if left == right else otherwise``."""
    return then(left, left, then, then), _emit_choice("==")


def _emit_bits(relation: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = signature.args[0]
        bits = builder.bitcast(_compare(builder, lanes, relation, args), ir.IntType(lanes.count))
        return builder.zext(bits, ir.IntType(64))

    return emit


@_intrinsic
def greater_bits(typing: Any, left: Any, right: Any) -> Any:
    """A bit for each lane, the first lane's lowest: whether ``left > right``."""
    return types.int64(left, left), _emit_bits(">")


@_intrinsic
def equal_bits(typing: Any, left: Any, right: Any) -> Any:
    """A bit for each lane, the first lane's lowest: whether ``left == right``."""
    return types.int64(left, left), _emit_bits("==")


def _emit_each_lane(of_floats: str, of_integers: str = "") -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = signature.return_type
        count, bits = lanes.count, lanes.number.bitwidth
        if lanes.is_float:
            name = f"{of_floats}.v{count}f{bits}"
            return _call_llvm(builder, name, args[0].type, args, fastmath=("nnan", "nsz"))
        name = f"{'s' if lanes.number.signed else 'u'}{of_integers}.v{count}i{bits}"
        return _call_llvm(builder, name, args[0].type, args)

    return emit


@_intrinsic
def rounded(typing: Any, lanes: Any) -> Any:
    """The nearest whole number in each lane of floats."""
    return lanes(lanes), _emit_each_lane("rint")


@_intrinsic
def lesser(typing: Any, left: Any, right: Any) -> Any:
    """Each lane's minimum. Storing an ``if_greater`` back becomes a masked store, which is slow on AMD."""
    return left(left, left), _emit_each_lane("minnum", "min")


@_intrinsic
def greater(typing: Any, left: Any, right: Any) -> Any:
    """Each lane's maximum."""
    return left(left, left), _emit_each_lane("maxnum", "max")


@_intrinsic
def total(typing: Any, lanes: Any) -> Any:
    """The sum of lanes of 8 or 16 bits."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        widen, wide = builder.sext if lanes.number.signed else builder.zext, ir.IntType(32)
        widened = widen(args[0], ir.VectorType(wide, lanes.count))
        summed = _call_llvm(builder, f"vector.reduce.add.v{lanes.count}i32", wide, [widened])
        return builder.sext(summed, ir.IntType(64))

    return types.int64(lanes), emit


@_intrinsic
def count_ones(typing: Any, bits: Any) -> Any:
    """How many of 64 bits are set."""
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@_intrinsic
def trailing_zeros(typing: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set, or 64."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit
