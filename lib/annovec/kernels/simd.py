"""Rows of floats that live in vector registers. All of annovec's low-level vector code is here.

A *table* is an array whose items are rows, padded to whole 64-byte cache lines. The width is part of the dtype, so
Numba compiles each kernel once for each width, with every loop over a row unrolled. Inside a kernel, `load` gives a
`Row`, which takes `+`, `-`, `*` and `/` with other rows and with numbers. The code is generic LLVM, which is split
into AVX2 or NEON registers where there is no AVX-512.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic
"""Numba's decorator, retyped because its annotations do not know that callers leave out the first argument."""
LANES = 16
_INT = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(_INT, LANES)
_FUSE = ("contract",)


def padded(width: int) -> int:
    return -(-width // LANES) * LANES


def table(rows: int, width: int, fill: float = 0.0) -> np.ndarray:
    """A table of `rows` rows, each aligned to a cache line."""
    dtype = np.dtype([("row", np.float32, (padded(width),))])
    memory = np.empty(rows * dtype.itemsize + 64, np.uint8)
    skip = -memory.ctypes.data % 64
    aligned = memory[skip : skip + rows * dtype.itemsize].view(dtype)
    aligned["row"] = fill
    return aligned


def matrix(rows: np.ndarray) -> np.ndarray:
    """A table's numbers as an ordinary matrix, padding included. It shares the table's memory."""
    return rows["row"]


class Row(types.Type):
    def __init__(self, vectors: int) -> None:
        self.vectors = vectors
        super().__init__(f"Row({vectors * LANES})")


@register_model(Row)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: Row) -> None:
        super().__init__(manager, row, ir.ArrayType(_VECTOR, row.vectors))


def _row_of(rows: Any) -> Row:
    return Row(rows.dtype.size // (4 * LANES))


def _split(builder: Any, row: Any) -> list[Any]:
    return [builder.extract_value(row, at) for at in range(row.type.count)]


def _join(builder: Any, vectors: Sequence[Any]) -> Any:
    return cgutils.pack_array(builder, vectors)


def _addresses(context: Any, builder: Any, kind: Any, rows: Any, index: Any) -> list[Any]:
    """The address of each vector of row `index`. The arithmetic uses 64 bits, whatever the type of the index."""
    start = builder.gep(context.make_array(kind)(context, builder, rows).data, [index])
    first = builder.bitcast(start, _VECTOR.as_pointer())
    return [builder.gep(first, [_INT(at)]) for at in range(_row_of(kind).vectors)]


def _shuffle(builder: Any, first: Any, second: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INT, len(lanes)), list(lanes)))


def _constant(value: float) -> Any:
    return ir.Constant(_VECTOR, [float(np.float32(value))] * LANES)


def _integers(value: int) -> Any:
    return ir.Constant(_INTEGERS, [value] * LANES)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _fma(builder: Any, x: Any, y: Any, z: Any) -> Any:
    return _call(builder, "llvm.fmuladd.v16f32", _VECTOR, x, y, z)


def _products(builder: Any, xs: Sequence[Any], ys: Sequence[Any]) -> Any:
    """One vector whose lanes add up to the dot product."""
    first = builder.fmul(xs[0], ys[0])
    return reduce(lambda total, pair: _fma(builder, *pair, total), zip(xs[1:], ys[1:], strict=True), first)


def _add_lanes(builder: Any, vector: Any) -> Any:
    while (half := vector.type.count // 2) > 0:
        halves = (_shuffle(builder, vector, vector, range(start, start + half)) for start in (0, half))
        vector = builder.fadd(*halves)
    return builder.extract_element(vector, _INT(0))


@intrinsic
def load(_: Any, rows: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _join(builder, [builder.load(at, align=4) for at in _addresses(context, builder, rows, *values)])

    return _row_of(rows)(rows, types.int64), emit


@intrinsic
def store(_: Any, rows: Any, index: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        for at, vector in zip(_addresses(context, builder, rows, *values[:2]), _split(builder, values[2]), strict=True):
            builder.store(vector, at, align=4)

    return types.void(rows, types.int64, _row_of(rows)), emit


@intrinsic
def add(_: Any, rows: Any, index: Any, row: Any) -> Any:
    """Add `row` to a row of a table."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        for at, vector in zip(_addresses(context, builder, rows, *values[:2]), _split(builder, values[2]), strict=True):
            builder.store(builder.fadd(builder.load(at, align=4), vector, flags=_FUSE), at, align=4)

    return types.void(rows, types.int64, _row_of(rows)), emit


@intrinsic
def lane(_: Any, rows: Any, index: Any, column: Any) -> Any:
    """One number of a table."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        row = builder.bitcast(_addresses(context, builder, rows, *values[:2])[0], ir.FloatType().as_pointer())
        return builder.load(builder.gep(row, [values[2]]))

    return types.float32(rows, types.int64, types.int64), emit


@intrinsic
def prefetch(_: Any, rows: Any, index: Any) -> Any:
    """Ask the processor to fetch a table's row, or an item of any other array, into its second-level cache."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        item = builder.gep(context.make_array(rows)(context, builder, values[0]).data, [values[1]])
        is_table = "row" in getattr(rows.dtype, "fields", ())
        for at in _addresses(context, builder, rows, *values) if is_table else [item]:
            pointer = builder.bitcast(at, cgutils.voidptr_t)
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, _INT(0), _INT(2), _INT(1))

    return types.void(rows, types.int64), emit


@intrinsic
def dot(_: Any, x: Any, y: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _add_lanes(builder, _products(builder, *(_split(builder, value) for value in values)))

    return types.float32(x, x), emit


@intrinsic
def dots(_: Any, x: Any, rows: Any) -> Any:
    """The dot products of `x` with the first 16 rows of a table, as one row.

    The 16 sums share a tree of 15 additions. Its first levels stay within 128-bit groups, where shuffles are cheap.
    """

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        xs = _split(builder, values[0])

        def sums(first: int, count: int) -> Any:
            if count == 1:
                places = _addresses(context, builder, rows, values[1], ir.IntType(64)(first))
                return _products(builder, xs, [builder.load(at, align=4) for at in places])
            half = count // 2
            low, high = sums(first, half), sums(first + half, half)
            stay = [at + LANES if at & half else at for at in range(LANES)]
            move = [at ^ half for at in stay]
            return builder.fadd(_shuffle(builder, low, high, stay), _shuffle(builder, low, high, move))

        return _join(builder, [sums(0, LANES)])

    return Row(1)(_row_of(rows), rows), emit


def _lanewise(compute: Callable[[Any, Any, Any], Any]) -> Any:
    """Make a function of rows from a function of one vector."""

    def define(_: Any, x: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
            return _join(builder, [compute(context, builder, vector) for vector in _split(builder, values[0])])

        return x(x), emit

    define.__name__ = compute.__name__
    return intrinsic(define)


def _polynomial(builder: Any, x: Any, coefficients: Sequence[float]) -> Any:
    """Horner's rule, from the highest power down."""
    return reduce(lambda value, term: _fma(builder, value, x, term), map(_constant, coefficients))


@_lanewise
def exp(context: Any, builder: Any, x: Any) -> Any:
    """e^x to five digits, for x clipped to ±40: a power of two, times a Taylor series for what is left."""
    for comparison, bound in ((">", _constant(40)), ("<", _constant(-40))):
        x = builder.select(builder.fcmp_ordered(comparison, x, bound), bound, x)
    power = _call(builder, "llvm.rint.v16f32", _VECTOR, builder.fmul(x, _constant(1 / math.log(2))))
    rest = _fma(builder, power, _constant(-math.log(2)), x)
    series = _polynomial(builder, rest, [1 / math.factorial(order) for order in range(5, -1, -1)])
    exponent = builder.shl(builder.add(builder.fptosi(power, _INTEGERS), _integers(127)), _integers(23))
    return builder.fmul(series, builder.bitcast(exponent, _VECTOR))


@_lanewise
def log(context: Any, builder: Any, x: Any) -> Any:
    """ln x for x > 0, within 1e-4: the float's exponent, plus a Taylor series for a mantissa near 1."""
    bits = builder.bitcast(x, _INTEGERS)
    power = builder.ashr(builder.sub(bits, _integers(int(np.float32(0.5**0.5).view(np.int32)))), _integers(23))
    mantissa = builder.bitcast(builder.sub(bits, builder.shl(power, _integers(23))), _VECTOR)
    terms = [(-1) ** (order + 1) / order for order in range(8, 0, -1)]
    series = _polynomial(builder, builder.fsub(mantissa, _constant(1)), [*terms, 0])
    return _fma(builder, builder.sitofp(power, _VECTOR), _constant(math.log(2)), series)


def _rsqrt(context: Any, builder: Any, x: Any) -> Any:
    """1/√x to four digits, which is plenty for a step size."""
    if "+avx512f" in context.codegen().magic_tuple()[2]:
        return _call(builder, "llvm.x86.avx512.rsqrt14.ps.512", _VECTOR, x, _constant(0), ir.IntType(16)(-1))
    return builder.fdiv(_constant(1), _call(builder, "llvm.sqrt.v16f32", _VECTOR, x))


rsqrt = _lanewise(_rsqrt)


@intrinsic
def descend(_: Any, rows: Any, squares: Any, index: Any, step: Any) -> Any:
    """AdaGrad: row -= step / √squares, then squares += step². It goes vector by vector, to stay in registers."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        places = (_addresses(context, builder, rows, one, values[2]) for one in values[:2])
        for at, sum_at, part in zip(*places, _split(builder, values[3]), strict=True):
            sums, old = builder.load(sum_at, align=4), builder.load(at, align=4)
            builder.store(_fma(builder, builder.fneg(part), _rsqrt(context, builder, sums), old), at, align=4)
            builder.store(_fma(builder, part, part, sums), sum_at, align=4)

    return types.void(rows, rows, types.int64, _row_of(rows)), emit


def _define_operator(function: Callable[..., Any], instruction: str) -> None:
    @infer_global(function)
    class _Typing(AbstractTemplate):
        def generic(self, operands: Any, _: Any) -> Any:
            rows = {operand for operand in operands if isinstance(operand, Row)}
            if len(rows) == 1 and all(isinstance(operand, Row | types.Number) for operand in operands):
                return rows.pop()(*(operand if isinstance(operand, Row) else types.float32 for operand in operands))
            return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def vectors(value: Any) -> list[Any]:
            if isinstance(value.type, ir.ArrayType):
                return _split(builder, value)
            single = builder.insert_element(_constant(0), value, _INT(0))
            return [_shuffle(builder, single, single, [0] * LANES)] * signature.return_type.vectors

        pairs = zip(*map(vectors, values), strict=True)
        return _join(builder, [getattr(builder, instruction)(x, y, flags=_FUSE) for x, y in pairs])

    for operands in ((Row, Row), (Row, types.Float), (types.Float, Row)):
        lower_builtin(function, *operands)(emit)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define_operator(getattr(operator, _name), _instruction)
    _define_operator(getattr(operator, f"i{_name}"), _instruction)
