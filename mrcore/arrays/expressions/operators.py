"""Python's arithmetic and SQL's logic, on Arrow columns.

In arithmetic, either column may hold a single value, which then stands for every row.
"""

from __future__ import annotations

import operator
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import array, numbers, present
from mrcore.arrays.expressions.columns import (
    Column,
    is_decimal,
    is_integer,
    is_null,
    is_text,
    scalar,
    widened,
)
from mrcore.arrays.types import as_type, is_exact, is_number, plain
from mrcore.arrays.values import decimal_arithmetic
from mrcore.arrays.values.casts import cast
from mrcore.arrays.values.compare import (
    by_kernel,
    by_value,
    dates_as_midnight,
    family,
    in_full,
    mismatch,
    rows_of,
    with_nulls_of,
)

ARITHMETIC = {
    "+": (operator.add, "add_checked"),
    "-": (operator.sub, "subtract_checked"),
    "*": (operator.mul, "multiply_checked"),
    "/": (operator.truediv, "divide_checked"),
    "//": (operator.floordiv, "floor_divide"),
    "%": (operator.mod, "remainder"),
    "**": (operator.pow, "power_checked"),
}
"""Each symbol's function in Python, and the kernel that shares its meaning in the common cases."""

_OF_DECIMALS = {
    "+": decimal_arithmetic.add,
    "-": decimal_arithmetic.subtract,
    "*": decimal_arithmetic.multiply,
    "/": decimal_arithmetic.divide,
}
_EPOCH = datetime(1970, 1, 1)


def calculate(symbol: str, a: Column, b: Column) -> Column:
    meaning, kernel = ARITHMETIC[symbol]
    if is_null(a.type) or is_null(b.type):
        return pa.nulls(rows_of(a, b))
    a, b = (widened(c) if pa.types.is_boolean(c.type) else c for c in (a, b))
    if is_exact(a.type) and is_exact(b.type) and (is_decimal(a.type) or is_decimal(b.type)):
        if symbol not in _OF_DECIMALS:
            raise TypeError(f"decimals take + - * and /. For {symbol}, cast them to float")
        return _OF_DECIMALS[symbol](a, b)
    a, b = dates_as_midnight(widened(a), widened(b))
    if family(a.type) == family(b.type) == "number":
        return _calculate_numbers(symbol, a, b)
    if is_text(a.type) and is_text(b.type) and symbol == "+":
        return pc.binary_join_element_wise(*in_full(a, b), scalar(""))
    try:
        if is_text(a.type) and symbol == "%":
            raise TypeError  # Python would format the text
        kind = as_type(type(meaning(_example(a.type), _example(b.type))))
    except TypeError:
        raise mismatch(f"use {symbol} on", a, b) from None
    if symbol in ("+", "-") and not (pa.types.is_date(a.type) or pa.types.is_date(b.type)):
        return by_kernel(kernel, a, b)
    if {family(a.type), family(b.type)} <= {"duration", "number"}:
        return _scale_durations(symbol, a, b, kind)
    return by_value(meaning, kind, a, b)


def _calculate_numbers(symbol: str, a: Column, b: Column) -> Column:
    meaning, kernel = ARITHMETIC[symbol]
    whole = is_integer(a.type) and is_integer(b.type)
    if whole and symbol == "/" and max(_magnitude(a), _magnitude(b)) > 2**53:
        return by_value(meaning, pa.float64(), a, b)
    if whole and symbol == "**" and (present(a) & present(b) & (numbers(b) < 0)).any():
        raise ValueError("an integer to a negative power is no integer. Cast it to float")
    if whole and pa.uint64() in (a.type, b.type):
        return by_value(_whole_power if symbol == "**" else meaning, pa.int64(), a, b)
    if symbol == "/" or not whole:
        a, b = cast(a, pa.float64()), cast(b, pa.float64())
    if symbol in ("//", "%"):  # Arrow rounds towards zero; NumPy rounds down, as Python does
        by_zero = (present(a) & present(b) & (numbers(b) == 0)).any()
        if by_zero or (whole and _magnitude(a) == 2**63):
            return by_value(meaning, a.type, a, b)
        with np.errstate(all="ignore"):
            return with_nulls_of(a, b, array(getattr(np, kernel)(numbers(a), numbers(b))))
    result = by_kernel(kernel, a, b)
    if symbol == "**" and not whole and pc.is_finite(result).false_count:
        return by_value(_real_power, pa.float64(), a, b)
    return result


def _whole_power(base: int, power: int) -> int:
    if abs(base) > 1 and power > 64:  # Python would fill the memory
        raise OverflowError
    return int(base**power)


def _real_power(base: float, power: float) -> float:
    if isinstance(result := base**power, complex):
        raise ValueError(f"{base} ** {power} is not a real number")
    return float(result)


def _scale_durations(symbol: str, a: Column, b: Column, kind: pa.DataType) -> Column:
    """`* / // %` with a duration, worked out on its ticks. `kind` is what Python would give."""
    finest = pa.duration("ns" if pa.duration("ns") in (a.type, b.type) else "us")
    a, b = (cast(c, finest).view(pa.int64()) if pa.types.is_duration(c.type) else c for c in (a, b))
    if not pa.types.is_duration(kind):
        return _calculate_numbers(symbol, a, b)
    if is_integer(a.type) and is_integer(b.type) and symbol != "/":
        return _calculate_numbers(symbol, a, b).view(finest)
    meaning, _ = ARITHMETIC[symbol]
    ticks = by_value(lambda x, y: round(meaning(Fraction(x), Fraction(y))), pa.int64(), a, b)
    return ticks.view(finest)


def signed(kernel: str, a: Column) -> Column:
    """Negation or the absolute value."""
    if family(a.type) not in ("number", "duration", "null"):
        raise mismatch("change the sign of", a)
    if is_null(a.type):
        return a
    a = widened(a)
    if pa.types.is_uint64(a.type):
        return by_value(operator.neg if kernel == "negate_checked" else abs, pa.int64(), a)
    return pc.call_function(kernel, [a.cast(plain(a.type))])


def logic(kernel: str, *columns: Column) -> Column:
    """SQL's logic, in which null is unknown: null & False is False, and null | True is True."""
    return pc.call_function(kernel, [condition(column) for column in columns])


def condition(a: Column) -> Column:
    if is_null(a.type):
        return pa.nulls(len(a), pa.bool_())
    if not pa.types.is_boolean(a.type):
        raise TypeError(f"a condition must be true or false, not {a.type}. Compare it with a value")
    return a


def _magnitude(a: Column) -> int:
    """The greatest absolute value."""
    return int(max(abs(end or 0) for end in pc.min_max(a).as_py().values()))


def _example(kind: pa.DataType) -> Any:
    """A Python value of this type, to ask Python what type an operator gives."""
    if is_number(kind):
        return 1 if is_integer(kind) else 1.0
    examples = {
        "string": "",
        "date": _EPOCH.date(),
        "duration": timedelta(1),
        "timestamp": _EPOCH,
        "zoned timestamp": _EPOCH.replace(tzinfo=UTC),
    }
    return examples.get(family(kind))
