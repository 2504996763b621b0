"""Vectors of 16 floats for kernels, which LLVM maps onto whatever registers the processor has.

Numba vectorises a plain loop only if it is long and simple. These let a kernel say what it means:
`store(out, row, i, load(x, row, i) * 2)` does columns `i` to `i + 15`. Nothing checks bounds:
arrays have two dimensions, and rows that are contiguous and a multiple of LANES long.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from aulari.runtime.kernels import inner

LANES = 16

Vector: TypeAlias = Any

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_FAST = ("contract", "nsz", "nnan")


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_VECTOR = _VectorType("Vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _lanewise(build: Callable[..., Any], result: Any = _VECTOR) -> Callable[..., Any]:
    """The typing of an operation on vectors, in which a number stands for 16 of itself."""

    def typed(*kinds: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            operands = []
            for value, kind in zip(values, signature.args, strict=True):
                if kind != _VECTOR:
                    number = context.cast(builder, value, kind, types.float32)
                    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
                    value = builder.shuffle_vector(first, first, _INTEGERS(None))
                operands.append(value)
            return build(builder, *operands)

        return result(*kinds), generate

    return typed


def _unary(build: Callable[..., Any], result: Any = _VECTOR) -> Any:
    return intrinsic(lambda context, a: _lanewise(build, result)(a))


def _binary(build: Callable[..., Any]) -> Any:
    return intrinsic(lambda context, a, b: _lanewise(build)(a, b))


def _call(builder: Any, name: str, result: Any, *values: Any, flags: Any = _FAST) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, values, fastmath=flags)


def _power_of_two(builder: Any, exponent: Any) -> Any:
    biased = builder.add(builder.fptosi(exponent, _INTEGERS), _INTEGERS([127] * LANES))
    return builder.bitcast(builder.shl(biased, _INTEGERS([23] * LANES)), _FLOATS)


def _sum(builder: Any, a: Any) -> Any:
    number = ir.FloatType()
    return _call(builder, "vector.reduce.fadd", number, number(-0.0), a, flags=("reassoc",))


filled = _unary(lambda builder, a: a)
rounded = _unary(lambda builder, a: _call(builder, "rint", _FLOATS, a))
absolute = _unary(lambda builder, a: _call(builder, "fabs", _FLOATS, a))
power_of_two = _unary(_power_of_two)
total = _unary(_sum, types.float32)
largest = _unary(
    lambda builder, a: _call(builder, "vector.reduce.fmax", ir.FloatType(), a), types.float32
)
maximum = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
above = _binary(lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(">", a, b), _FLOATS))
"""1 where the first is the greater, and 0 elsewhere."""


def _first_of(builder: Any, count: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", _FLOATS(list(range(LANES))), count), a, b)


first_of: Any = intrinsic(lambda context, count, a, b: _lanewise(_first_of)(count, a, b))
"""The first `count` lanes of one vector, and the rest of another."""


def _define(operation: Callable[..., Any], instruction: str) -> None:
    apply = _binary(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=_FAST))

    def implementation(a: Any, b: Any) -> Any:
        return apply(a, b)

    def choose(a: Any, b: Any) -> Any:
        return implementation if _VECTOR in (a, b) else None

    overload(operation, jit_options={"forceinline": True, "_nrt": False})(choose)


for _operation, _instruction in {
    operator.add: "fadd",
    operator.iadd: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}.items():
    _define(_operation, _instruction)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, values[0])
    row, column = (context.cast(builder, values[i], signature.args[i], types.intp) for i in (1, 2))
    offset = builder.mul(row, builder.extract_value(array.strides, 0))
    start = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [offset])
    first = builder.gep(builder.bitcast(start, array.data.type), [column])
    items = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    return builder.bitcast(first, items.as_pointer()), items


def _load(context: Any, array: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, items = _address(context, builder, signature, values)
        loaded = builder.load(address, align=1, typ=items)
        return loaded if items == _FLOATS else builder.sitofp(loaded, _FLOATS)

    return _VECTOR(array, row, column), generate


def _store(context: Any, array: Any, row: Any, column: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, items = _address(context, builder, signature, values)
        value = values[3]
        if items != _FLOATS:
            whole = builder.fptosi(_call(builder, "rint", _FLOATS, value), _INTEGERS)
            value = builder.trunc(whole, items)
        builder.store(value, address, align=1)

    return types.none(array, row, column, vector), generate


def _store_totals(context: Any, array: Any, row: Any, column: Any, vectors: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def halved(a: Any, b: Any, run: int) -> Any:
            """a and b end to end, with each `run` of lanes added to the next."""
            halves = ([n for n in range(2 * a.type.count) if n // run % 2 == h] for h in (0, 1))
            masks = (ir.VectorType(ir.IntType(32), len(half))(half) for half in halves)
            return builder.fadd(*(builder.shuffle_vector(a, b, mask) for mask in masks))

        w, x, y, z = cgutils.unpack_tuple(builder, values[3])
        sums = halved(halved(w, x, 8), halved(y, z, 8), 4)
        for run in 2, 1:
            sums = halved(sums, sums, run)
        four = builder.shuffle_vector(sums, sums, ir.VectorType(ir.IntType(32), 4)([0, 1, 2, 3]))
        address, _ = _address(context, builder, signature, values)
        builder.store(four, builder.bitcast(address, four.type.as_pointer()), align=1)

    return types.none(array, row, column, vectors), generate


store_totals: Any = intrinsic(_store_totals)
"""The totals of four vectors, into four columns. It is far quicker than one at a time."""
load: Any = intrinsic(_load)
"""From an array of float32 or of signed integers."""
store: Any = intrinsic(_store)
"""Into an array of float32 or, rounded, of int8."""


@inner
def exp(x: Vector) -> Vector:
    """To five digits, for x up to 88; below -87 it is nearly 0. It is 2^n · e^r with a small r."""
    x = maximum(x, -87.0)
    n = rounded(x * 1.44269504)
    r = x - n * 0.69314718
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120)))))
    return series * power_of_two(n)
