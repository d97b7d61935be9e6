"""When one value equals another, or is less: the rule of filters, `isin` and split skipping.

Numbers compare by value whatever their types, and NaN equals nothing. Beside a float, a decimal
with a fraction is its nearest float. A date is its midnight, and a time with a zone is an instant.
`keys` has the rule for groups, in which null equals null and NaN equals NaN.

Either column may hold a single value, which then stands for every row, as a constant does.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import array, filled, numbers, only, present
from mrcore.arrays.long_integers import from_short
from mrcore.arrays.to_python import to_values
from mrcore.arrays.types import TICKS_A_SECOND, is_exact, is_number
from mrcore.arrays.values import decimals
from mrcore.arrays.values.casts import cast_or_null

COMPARISONS = {
    "==": (operator.eq, "equal"),
    "!=": (operator.ne, "not_equal"),
    "<": (operator.lt, "less"),
    "<=": (operator.le, "less_equal"),
    ">": (operator.gt, "greater"),
    ">=": (operator.ge, "greater_equal"),
}
"""Each symbol's function in Python, and its kernel in Arrow."""


def compare(symbol: str, a: pa.Array, b: pa.Array) -> pa.Array:
    """Whether `a symbol b` holds in each row. Raises TypeError for types that are unlike.

    >>> compare("<", pa.array([2**53, None]), pa.array([2**53 + 1], pa.uint64())).to_pylist()
    [True, None]
    """
    meaning, kernel = COMPARISONS[symbol]
    if pa.types.is_null(a.type) or pa.types.is_null(b.type):
        return pa.nulls(rows_of(a, b), pa.bool_())
    a, b = dates_as_midnight(a, b)
    if family(a.type) != family(b.type):
        raise mismatch("compare", a, b)
    if pa.types.is_nested(a.type):
        if symbol not in ("==", "!="):
            raise mismatch("order", a, b)
        return by_value(meaning, pa.bool_(), a, b)
    if family(a.type) == "number":
        return _compare_numbers(symbol, a, b)
    if getattr(a.type, "unit", "") != getattr(b.type, "unit", ""):
        return _compare_numbers(symbol, _as_seconds(a), _as_seconds(b))
    try:
        return by_kernel(kernel, a, b)
    except pa.ArrowNotImplementedError:  # such as for UUIDs
        return by_value(meaning, pa.bool_(), a, b)


def equals_in(column: pa.Array, kind: pa.DataType) -> pa.Array:
    """The values of this type that equal one of the column's."""
    compare("==", pa.nulls(0, kind), column[:0])  # raises if the types are unlike
    typed = cast_or_null(column, kind)
    return typed.filter(compare("==", typed, column))


def is_among(column: pa.Array, members: pa.Array) -> pa.Array:
    """Whether each value equals one of the `members`, which `equals_in` made for its type."""
    if pa.types.is_floating(column.type):  # adding 0.0 turns -0.0 into 0.0
        found = pc.is_in(array(filled(column) + 0.0), array(filled(members) + 0.0))
    elif pa.types.is_decimal(column.type) and column.type.bit_width < 128:
        found = pc.is_in(array(numbers(column)), array(numbers(members)))
    else:
        found = pc.is_in(column, members)
    return only(present(column), found)


@functools.lru_cache(256)
def family(kind: pa.DataType) -> str:
    """A name shared by the types that can be compared with each other."""
    if is_number(kind) or pa.types.is_boolean(kind) or pa.types.is_decimal(kind):
        return "number"
    if pa.types.is_fixed_size_binary(kind):
        return "binary"
    name = str(kind).partition("[")[0].partition("<")[0].rstrip("0123456789")
    return "zoned " + name if getattr(kind, "tz", None) else name


def mismatch(verb: str, *columns: pa.Array) -> TypeError:
    kinds = " and ".join(str(column.type) for column in columns)
    if {family(column.type) for column in columns} == {"timestamp", "zoned timestamp"}:
        return TypeError(
            f"cannot {verb} a time with a zone and a time or date with none. Write a constant "
            "with its zone, as in '2024-01-31T00:00+01:00', or use date() or cast()"
        )
    return TypeError(f"cannot {verb} {kinds}. Use cast() to change a type")


def dates_as_midnight(a: pa.Array, b: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Both columns, with dates as timestamps if the other column holds timestamps."""
    if not (pa.types.is_timestamp(a.type) or pa.types.is_timestamp(b.type)):
        return a, b
    a, b = (cast_or_null(c, pa.timestamp("s")) if pa.types.is_date(c.type) else c for c in (a, b))
    return a, b


def _compare_numbers(symbol: str, a: pa.Array, b: pa.Array) -> pa.Array:
    meaning, kernel = COMPARISONS[symbol]
    a, b = (c.cast(pa.int8()) if pa.types.is_boolean(c.type) else c for c in (a, b))
    families = [pa.types.is_floating, pa.types.is_signed_integer, pa.types.is_unsigned_integer]
    if any(is_one(a.type) and is_one(b.type) for is_one in families):
        return by_kernel(kernel, a, b)
    if is_exact(a.type) and is_exact(b.type):
        if digits := decimals.aligned(a, b):
            return with_nulls_of(a, b, array(meaning(*digits)))
        if alike := decimals.in_one_type(a, b):
            return by_kernel(kernel, *alike)
        return by_value(meaning, pa.bool_(), a, b)
    x, y = cast_or_null(a, pa.float64()), cast_or_null(b, pa.float64())
    result = by_kernel(kernel, x, y)
    # From 2**53 on, a float is also the nearest one to integers that it does not equal.
    doubtful = (numbers(x) == numbers(y)) & (abs(numbers(x)) >= 2.0**53) & present(result)
    if not doubtful.any():
        return result
    tied = (column.filter(array(doubtful)) for column in in_full(a, b))
    return pc.replace_with_mask(result, array(doubtful), by_value(meaning, pa.bool_(), *tied))


def _as_seconds(times: pa.Array) -> pa.Array:
    """Times as decimal seconds, since a cast to the finer of two units can overflow."""
    places = len(str(TICKS_A_SECOND[times.type.unit])) - 1
    ticks = numbers(times).astype(np.int64, copy=False)
    return from_short(ticks, pa.decimal128(19, places), present(times))


# Functions of two columns, either of which may be a single value that stands for every row.


def rows_of(*columns: pa.Array) -> int:
    return next((len(column) for column in columns if len(column) != 1), 1)


def in_full(*columns: pa.Array) -> list[pa.Array]:
    """The columns, each with a value for every row."""
    rows = rows_of(*columns)
    return [c if len(c) == rows else pa.repeat(c[0], rows or 1)[:rows] for c in columns]


def by_kernel(kernel: str, *columns: pa.Array) -> pa.Array:
    rows = rows_of(*columns)
    return pc.call_function(kernel, [c if len(c) == rows else c[0] for c in columns])


def by_value(function: Callable[..., Any], kind: pa.DataType, *columns: pa.Array) -> pa.Array:
    """A column of what a Python function returns for each row's values. A null gives a null."""
    rows = zip(*map(to_values, in_full(*columns)), strict=True)
    results = [None if None in row else function(*row) for row in rows]
    return pa.array(results, kind, from_pandas=False)


def with_nulls_of(a: pa.Array, b: pa.Array, result: pa.Array) -> pa.Array:
    """A fresh column of fixed width, made null wherever `a` or `b` is."""
    if not a.null_count and not b.null_count:
        return result
    validity = array(present(a) & present(b)).buffers()[1]
    return pa.Array.from_buffers(result.type, len(result), [validity, result.buffers()[1]])
