"""A short vector of floats for Numba kernels, one independent problem to a lane.

Left alone, the compiler vectorises only the innermost loop and keeps its sums in memory. With
this type a kernel holds sums in registers, on any processor. Offsets count elements of a
C-contiguous array and are not checked. Numba's cache does not see edits here: after one, delete
the `__pycache__` folders.
"""

import ctypes
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import codegen, config
from numba.extending import intrinsic, models, overload, register_model

from engine.arrays import Floats

# Two registers wide, so that four running sums leave registers to spare.
_CPU_FEATURES = (
    config.CPU_FEATURES if config.CPU_FEATURES is not None else codegen.get_host_cpu_features()
)
VECTOR_BYTES = 128 if "+avx512f" in _CPU_FEATURES else 64
LINE_BYTES = 64  # of the cache


def aligned(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Floats:
    """An empty array that starts on a cache line; vectors that straddle two load at half speed."""
    raw = np.empty(math.prod(shape) * dtype.itemsize + LINE_BYTES, np.uint8)
    address = ctypes.addressof(ctypes.c_char.from_buffer(raw.data))  # faster than `raw.ctypes`
    return np.ndarray(shape, dtype, raw, -address % LINE_BYTES)


class Vector(types.Type):  # type: ignore[misc]
    """Numba's type for `size` bytes of floats, with + − × ÷ and `maximum` lane by lane."""

    def __init__(self, dtype: Any, size: int = VECTOR_BYTES) -> None:
        self.dtype = dtype
        self.count = size * 8 // dtype.bitwidth
        super().__init__(f"Vector({dtype}, {size})")


class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.count))


register_model(Vector)(_VectorModel)


def _address(context: Any, builder: Any, signature: Any, values: Any, vector: Vector) -> Any:
    array = signature.args[0]
    data = context.make_array(array)(context, builder, values[0]).data
    llvm_type = context.get_value_type(vector)
    return builder.bitcast(builder.gep(data, [values[1]]), llvm_type.as_pointer())


def _broadcast(context: Any, builder: Any, value: Any, kind: Any, vector: Vector) -> Any:
    """`value` as a vector: itself, or a number repeated."""
    if isinstance(kind, Vector):
        return value
    llvm_type, index = context.get_value_type(vector), ir.IntType(32)
    number = context.cast(builder, value, kind, vector.dtype)
    first = builder.insert_element(llvm_type(None), number, index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, vector.count)(None))


def _loader(size: int) -> Any:
    def typed(typing: Any, array: Any, offset: Any) -> Any:
        vector = Vector(array.dtype, size)

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(_address(context, builder, signature, values, vector), align=1)

        return (vector(array, types.intp), emit) if array.layout == "C" else None

    return intrinsic(typed)


def _store(typing: Any, array: Any, offset: Any, value: Any) -> Any:
    same = isinstance(value, Vector) and value.dtype == array.dtype
    vector = value if same else Vector(array.dtype)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        lanes = _broadcast(context, builder, values[2], value, vector)
        builder.store(lanes, _address(context, builder, signature, values, vector), align=1)

    return (types.void(array, types.intp, value), emit) if array.layout == "C" else None


def _total(typing: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        value, count, index = values[0], vector.count, ir.IntType(32)
        while count := count // 2:  # add the upper half to the lower
            halves = (ir.VectorType(index, count)(list(range(at, at + count))) for at in (0, count))
            value = builder.fadd(*[builder.shuffle_vector(value, value, half) for half in halves])
        return builder.extract_element(value, index(0))

    return vector.dtype(vector), emit


def _elementwise(operation: Callable[[Any, Any, Any], Any]) -> Any:
    """An operation on two operands, of which one may be a plain number."""

    def typed(typing: Any, left: Any, right: Any) -> Any:
        vector = left if isinstance(left, Vector) else right

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pairs = zip(values, signature.args, strict=True)
            return operation(
                builder, *(_broadcast(context, builder, *pair, vector) for pair in pairs)
            )

        return vector(left, right), emit

    return intrinsic(typed)


def _define(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    apply = _elementwise(
        lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"])
    )

    def choose(left, right):  # type: ignore[no-untyped-def]  # Numba matches the two signatures
        if isinstance(left, Vector) or isinstance(right, Vector):
            return lambda left, right: apply(left, right)
        return None

    overload(symbol)(choose)


for _name in ("add", "sub", "mul", "truediv"):
    for _symbol in (_name, f"i{_name}"):
        _define(getattr(operator, _symbol), f"f{_name[-3:]}")

load, load_line = _loader(VECTOR_BYTES), _loader(LINE_BYTES)
store = intrinsic(_store)
total = intrinsic(_total)  # the sum of the lanes
maximum = _elementwise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
