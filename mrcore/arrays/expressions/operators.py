"""Python's operators, `isin`, `fill_null` and `cast`, on Arrow columns."""

from __future__ import annotations

import contextlib
import operator
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import array, numbers
from mrcore.arrays.expressions.columns import (
    Column,
    by_value,
    column_of,
    family,
    is_integer,
    is_moment,
    is_null,
    is_text,
    mismatch,
    scalar,
    widened,
)
from mrcore.arrays.types import as_type, is_number, unify_types
from mrcore.errors import Error

# A symbol's meaning, and the kernel that shares it in the common cases.
COMPARISONS = {
    "==": (operator.eq, "equal"),
    "!=": (operator.ne, "not_equal"),
    "<": (operator.lt, "less"),
    "<=": (operator.le, "less_equal"),
    ">": (operator.gt, "greater"),
    ">=": (operator.ge, "greater_equal"),
}
ARITHMETIC = {
    "+": (operator.add, "add_checked"),
    "-": (operator.sub, "subtract_checked"),
    "*": (operator.mul, "multiply_checked"),
    "/": (operator.truediv, "divide_checked"),
    "//": (operator.floordiv, "floor_divide"),
    "%": (operator.mod, "remainder"),
    "**": (operator.pow, "power_checked"),
}
_EPOCH = datetime(1970, 1, 1)


def check_constant(value: Any) -> None:
    try:
        column_of([value])
    except (OverflowError, UnicodeError):
        raise ValueError(f"{value!r} is outside what a field can hold.") from None
    except Error:
        raise TypeError(f"{value!r} is not a value that a field can hold.") from None


def constant_for(value: Any, kind: pa.DataType) -> Any:
    """The constant to use with a column of this type. ISO text becomes a time, by default UTC."""
    if not isinstance(value, str) or not is_moment(kind):
        return value
    try:
        moment = datetime.fromisoformat(value)
    except ValueError:
        raise TypeError(f"{value!r} is not an ISO date, such as '2024-01-31'") from None
    moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    if getattr(kind, "tz", None):
        return moment
    midnight = moment.time() == _EPOCH.time()
    return moment.date() if pa.types.is_date(kind) and midnight else moment.replace(tzinfo=None)


def compare(symbol: str, a: Column, b: Column) -> Column:
    meaning, kernel = COMPARISONS[symbol]
    if is_null(a.type) or is_null(b.type):
        return pa.nulls(len(a), pa.bool_())
    a, b = _dates_as_midnight(a, b)
    if family(a.type) != family(b.type):
        raise mismatch("compare", a, b)
    if pa.types.is_nested(a.type) and symbol not in ("==", "!="):
        raise mismatch("order", a, b)
    # Arrow refuses what it cannot convert exactly, such as 2**53 + 1 beside a float.
    with contextlib.suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
        if a.type == b.type or not (pa.types.is_decimal(a.type) or pa.types.is_decimal(b.type)):
            pair = [a, b] if a.type == b.type else [widened(a), widened(b)]
            return pc.call_function(kernel, pair)
    return by_value(meaning, pa.bool_(), a, b)


def calculate(symbol: str, a: Column, b: Column) -> Column:
    meaning, kernel = ARITHMETIC[symbol]
    if is_null(a.type) or is_null(b.type):
        return pa.nulls(len(a))
    a, b = _dates_as_midnight(widened(a), widened(b))
    if is_number(a.type) and is_number(b.type):
        return _calculate_numbers(symbol, a, b)
    if is_text(a.type) and is_text(b.type) and symbol == "+":
        return pc.binary_join_element_wise(a, b, scalar(""))
    exact = all(pa.types.is_decimal(c.type) or is_integer(c.type) for c in (a, b))
    if exact and symbol in ("+", "-", "*"):
        return pc.call_function(kernel, [a, b])
    try:
        if is_text(a.type) and symbol == "%":
            raise TypeError  # Python would format the text
        kind = as_type(type(meaning(_example(a.type), _example(b.type))))
    except TypeError:
        raise mismatch(f"use {symbol} on", a, b) from None
    if symbol in ("+", "-") and not (pa.types.is_date(a.type) or pa.types.is_date(b.type)):
        return pc.call_function(kernel, [a, b])
    return by_value(meaning, kind, a, b)


def _calculate_numbers(symbol: str, a: Column, b: Column) -> Column:
    meaning, kernel = ARITHMETIC[symbol]
    whole = is_integer(a.type) and is_integer(b.type)
    if whole and symbol == "/" and max(_magnitude(a), _magnitude(b)) > 2**53:
        return by_value(meaning, pa.float64(), a, b)
    if symbol == "/" or not whole:
        a, b = a.cast(pa.float64(), safe=False), b.cast(pa.float64(), safe=False)
    if symbol in ("+", "-", "*", "/"):
        return pc.call_function(kernel, [a, b])
    valid = pc.and_(a.is_valid(), b.is_valid())
    if symbol in ("//", "%"):  # Arrow rounds towards zero; NumPy rounds down, as Python does
        zero = pc.and_(valid, array(numbers(b) == 0))
        if zero.true_count or (whole and _magnitude(a) == 2**63):
            return by_value(meaning, a.type, a, b)
        with np.errstate(all="ignore"):
            result = array(getattr(np, kernel)(numbers(a), numbers(b)))
        return pc.if_else(valid, result, pa.nulls(len(a), result.type))
    if whole and pc.and_(valid, array(numbers(b) < 0)).true_count:
        raise ValueError("an integer to a negative power is no integer. Cast it to float")
    result = pc.call_function(kernel, [a, b])
    if not whole and pc.is_finite(result).false_count:
        return by_value(_real_power, pa.float64(), a, b)
    return result


def _real_power(base: float, power: float) -> float:
    if isinstance(result := base**power, complex):
        raise ValueError(f"{base} ** {power} is not a real number")
    return float(result)


def signed(kernel: str, a: Column) -> Column:
    """Negation or the absolute value."""
    if family(a.type) not in ("number", "duration", "null"):
        raise mismatch("change the sign of", a)
    return a if is_null(a.type) else pc.call_function(kernel, [widened(a)])


def logic(kernel: str, *columns: Column) -> Column:
    """SQL's logic, in which null is unknown: null & False is False, and null | True is True."""
    return pc.call_function(kernel, [condition(column) for column in columns])


def condition(a: Column) -> Column:
    if is_null(a.type):
        return pa.nulls(len(a), pa.bool_())
    if not pa.types.is_boolean(a.type):
        raise TypeError(f"a condition must be true or false, not {a.type}. Compare it with a value")
    return a


def fill_null(a: Column, b: Column) -> Column:
    if not is_null(a.type) and not is_null(b.type) and family(a.type) != family(b.type):
        raise TypeError(f"cannot fill {a.type} with {b.type}")
    kind = unify_types(a.type, b.type, "fill_null")
    return a if is_null(kind) else pc.coalesce(cast(a, kind), cast(b, kind))


def concatenate(columns: Sequence[Column]) -> Column:
    """The columns end to end, in a type that holds all their values."""
    kind = pa.null()
    for column in columns:
        try:
            kind = unify_types(kind, column.type, "")
        except Error:
            raise TypeError(f"the values must be alike, not {kind} and {column.type}") from None
    return pa.concat_arrays([cast(column, kind) for column in columns])


class Members:
    """The values of an `isin`, made ready once for each type of column that they meet."""

    def __init__(self, values: Sequence[Any]) -> None:
        self.values = values
        self._ready: dict[pa.DataType, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Members, (self.values,)

    def __repr__(self) -> str:
        return repr(self.values)

    def find(self, a: Column) -> Column:
        a = a.cast(as_type(datetime)) if pa.types.is_date(a.type) else a
        if a.type not in self._ready:
            self._ready[a.type] = self._prepare(a.type)
        members = self._ready[a.type]
        if isinstance(members, pa.Array):
            found = pc.is_in(a.cast(members.type), members)
            found = pc.if_else(a.is_valid(), found, pa.nulls(len(a), pa.bool_()))
        else:
            found = by_value(members.__contains__, pa.bool_(), a)
        return pc.or_kleene(found, a.is_null()) if None in self.values else found

    def _prepare(self, kind: pa.DataType) -> Any:
        """An Arrow array where Arrow's equality is Python's, or else a Python collection."""
        values = [constant_for(value, kind) for value in self.values if value is not None]
        values = [datetime(v.year, v.month, v.day) if type(v) is date else v for v in values]
        examples = {type(value): value for value in values}
        for value in examples.values():
            compare("==", pa.nulls(0, kind), column_of([value])[:0])  # raises if they are unlike
        signed = pa.types.is_signed_integer(kind)
        if (is_text(kind) and set(examples) == {str}) or (signed and set(examples) == {int}):
            return column_of(values)
        return values if pa.types.is_nested(kind) else set(values)


def isin(a: Column, members: Members) -> Column:
    return members.find(a)


def cast(a: Column, kind: pa.DataType) -> Column:
    if is_null(a.type):
        return pa.nulls(len(a), kind)
    if is_text(kind) and (pa.types.is_floating(a.type) or pa.types.is_boolean(a.type)):
        return by_value(str, kind, a)
    if is_text(kind) and pa.types.is_timestamp(a.type):
        return by_value(lambda moment: moment.isoformat(), kind, a)
    if is_integer(kind) and pa.types.is_floating(a.type):
        a = pc.trunc(a)
    return a.cast(kind, safe=not (pa.types.is_floating(kind) and is_integer(a.type)))


def _magnitude(a: Column) -> int:
    """The greatest absolute value."""
    return int(max(abs(end or 0) for end in pc.min_max(a).as_py().values()))


def _dates_as_midnight(a: Column, b: Column) -> tuple[Column, Column]:
    if not (pa.types.is_timestamp(a.type) or pa.types.is_timestamp(b.type)):
        return a, b
    a, b = (c.cast(pa.timestamp("s")) if pa.types.is_date(c.type) else c for c in (a, b))
    return a, b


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
