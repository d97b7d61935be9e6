"""Python's operators and a few of its methods, on Arrow columns.

Python defines each answer and its type. Arrow's kernels do the work wherever they agree with it,
and the few cases where they would not are worked out value by value. A null gives a null.
Each function raises TypeError for the wrong types and ValueError or ArithmeticError for bad values.
"""

from __future__ import annotations

import contextlib
import operator
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.records.batches import array
from mrcore.records.python import to_column
from mrcore.records.types import as_type, is_list, is_number, unify_types

Column: TypeAlias = pa.Array
is_null, is_text, is_integer = pa.types.is_null, pa.types.is_string, pa.types.is_integer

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


def column_of(values: Sequence[Any]) -> Column:
    return to_column(list(values), "constant")


def like(value: Any, kind: pa.DataType) -> Any:
    """A constant as it meets a column: beside times, ISO text is a time, by default in UTC."""
    if not isinstance(value, str) or not _is_moment(kind):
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
    if _family(a.type) != _family(b.type):
        raise _mismatch("compare", a, b)
    if pa.types.is_nested(a.type) and symbol not in ("==", "!="):
        raise _mismatch("order", a, b)
    # Arrow refuses what it cannot convert exactly, such as 2**53 + 1 beside a float.
    with contextlib.suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
        if a.type == b.type or not (pa.types.is_decimal(a.type) or pa.types.is_decimal(b.type)):
            pair = [a, b] if a.type == b.type else [_widened(a), _widened(b)]
            return pc.call_function(kernel, pair)
    return _by_value(meaning, pa.bool_(), a, b)


def calculate(symbol: str, a: Column, b: Column) -> Column:
    meaning, kernel = ARITHMETIC[symbol]
    if is_null(a.type) or is_null(b.type):
        return pa.nulls(len(a))
    a, b = _dates_as_midnight(_widened(a), _widened(b))
    if is_number(a.type) and is_number(b.type):
        return _calculate_numbers(symbol, a, b)
    if is_text(a.type) and is_text(b.type) and symbol == "+":
        return pc.binary_join_element_wise(a, b, column_of([""])[0])
    if all(pa.types.is_decimal(c.type) or is_integer(c.type) for c in (a, b)) and symbol in "+-*":
        return pc.call_function(kernel, [a, b])
    try:
        if is_text(a.type) and symbol == "%":
            raise TypeError  # formatting is no arithmetic
        kind = as_type(type(meaning(_example(a.type), _example(b.type))))
    except TypeError:
        raise _mismatch(f"use {symbol} on", a, b) from None
    if symbol in "+-" and not (pa.types.is_date(a.type) or pa.types.is_date(b.type)):
        return pc.call_function(kernel, [a, b])
    return _by_value(meaning, kind, a, b)


def _calculate_numbers(symbol: str, a: Column, b: Column) -> Column:
    meaning, kernel = ARITHMETIC[symbol]
    whole = is_integer(a.type) and is_integer(b.type)
    if whole and symbol == "/" and max(_magnitude(a), _magnitude(b)) > 2**53:
        return _by_value(meaning, pa.float64(), a, b)
    if symbol == "/" or not whole:
        a, b = a.cast(pa.float64(), safe=False), b.cast(pa.float64(), safe=False)
    if symbol in "+-*/":
        return pc.call_function(kernel, [a, b])
    valid = pc.and_(a.is_valid(), b.is_valid())
    if symbol in ("//", "%"):  # Arrow rounds towards zero; NumPy rounds down, as Python does
        zero = pc.and_(valid, array(_numbers(b) == 0))
        if zero.true_count or (whole and _magnitude(a) == 2**63):
            return _by_value(meaning, a.type, a, b)
        with np.errstate(all="ignore"):
            result = array(getattr(np, kernel)(_numbers(a), _numbers(b)))
        return pc.if_else(valid, result, pa.nulls(len(a), result.type))
    if whole and pc.and_(valid, array(_numbers(b) < 0)).true_count:
        raise ValueError("an integer to a negative power is no integer. Cast it to float")
    result = pc.call_function(kernel, [a, b])
    if not whole and pc.is_finite(result).false_count:
        return _by_value(_real_power, pa.float64(), a, b)
    return result


def _real_power(base: float, power: float) -> float:
    if isinstance(result := base**power, complex):
        raise ValueError(f"{base} ** {power} is not a real number")
    return float(result)


def signed(kernel: str, a: Column) -> Column:
    """Negation or the absolute value."""
    if _family(a.type) not in ("number", "duration", "null"):
        raise _mismatch("change the sign of", a)
    return a if is_null(a.type) else pc.call_function(kernel, [_widened(a)])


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
    if not is_null(a.type) and not is_null(b.type) and _family(a.type) != _family(b.type):
        raise TypeError(f"cannot fill {a.type} with {b.type}")
    kind = unify_types(a.type, b.type, "fill_null")
    return a if is_null(kind) else pc.coalesce(cast(a, kind), cast(b, kind))


class Members:
    """The values of an `isin`, made ready once for each type of column that they meet."""

    def __init__(self, values: Sequence[Any]) -> None:
        self.values = values
        self._ready: dict[pa.DataType, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Members, (self.values,)

    def __call__(self, a: Column) -> Column:
        a = a.cast(as_type(datetime)) if pa.types.is_date(a.type) else a
        if a.type not in self._ready:
            self._ready[a.type] = self._prepare(a.type)
        members = self._ready[a.type]
        if isinstance(members, pa.Array):
            found = pc.is_in(a.cast(members.type), members)
            found = pc.if_else(a.is_valid(), found, pa.nulls(len(a), pa.bool_()))
        else:
            found = _by_value(members.__contains__, pa.bool_(), a)
        return pc.or_kleene(found, a.is_null()) if None in self.values else found

    def _prepare(self, kind: pa.DataType) -> Any:
        values = [like(value, kind) for value in self.values if value is not None]
        values = [datetime(v.year, v.month, v.day) if type(v) is date else v for v in values]
        examples = {type(value): value for value in values}
        for value in examples.values():
            compare("==", pa.nulls(0, kind), column_of([value])[:0])
        signed = pa.types.is_signed_integer(kind)
        if (is_text(kind) and set(examples) == {str}) or (signed and set(examples) == {int}):
            return column_of(values)
        return values if pa.types.is_nested(kind) else set(values)


def contains(a: Column, item: Column) -> Column:
    if is_null(a.type) or is_null(item.type):
        return pa.nulls(len(a), pa.bool_())
    if is_list(a.type):
        lengths = pc.coalesce(length(a), column_of([0])[0])
        owners = np.repeat(np.arange(len(a)), _numbers(lengths))
        equal = compare("==", a.flatten(), item.take(array(owners)))
        found = np.zeros(len(a), np.bool_)
        found[_numbers(array(owners).filter(equal))] = True
        valid = pc.and_(a.is_valid(), item.is_valid())
        return pc.if_else(valid, array(found), pa.nulls(len(a), pa.bool_()))
    if not (is_text(a.type) and is_text(item.type)):
        raise TypeError(f"cannot look for {item.type} in {a.type}")
    if len(item.unique()) == 1 and not item.null_count:
        return pc.match_substring(a, item[0].as_py())
    return _by_value(operator.contains, pa.bool_(), a, item)


def length(a: Column) -> Column:
    if is_null(a.type):
        return pa.nulls(len(a), pa.int64())
    kernels = {"string": pc.utf8_length, "binary": pc.binary_length, "list": pc.list_value_length}
    if _family(a.type) not in kernels:
        raise _mismatch("take the length of", a)
    return kernels[_family(a.type)](a).cast(pa.int64())


def lower(a: Column) -> Column:
    if not is_text(a.type) and not is_null(a.type):
        raise _mismatch("lower the case of", a)
    a = a.cast(pa.string())
    other = pc.invert(pc.string_is_ascii(a))  # Arrow differs from Python on İ and a final Σ
    if not other.true_count:
        return pc.ascii_lower(a)
    lowered = _by_value(str.lower, pa.string(), a.filter(other))
    return pc.replace_with_mask(pc.ascii_lower(a), other, lowered)


def part_of_time(part: str, a: Column) -> Column:
    if not _is_moment(a.type) and not is_null(a.type):
        raise _mismatch(f"take the {part} of", a)
    a = a if pa.types.is_timestamp(a.type) else a.cast(pa.timestamp("s"))
    return a.cast(pa.date32()) if part == "date" else pc.call_function(part, [a])


def cast(a: Column, kind: pa.DataType) -> Column:
    if is_null(a.type):
        return pa.nulls(len(a), kind)
    if is_text(kind) and (pa.types.is_floating(a.type) or pa.types.is_boolean(a.type)):
        return _by_value(str, kind, a)
    if is_text(kind) and pa.types.is_timestamp(a.type):
        return _by_value(lambda moment: moment.isoformat(), kind, a)
    if is_integer(kind) and pa.types.is_floating(a.type):
        a = pc.trunc(a)
    return a.cast(kind, safe=not (pa.types.is_floating(kind) and is_integer(a.type)))


def _by_value(function: Callable[..., Any], kind: pa.DataType, *columns: Column) -> Column:
    rows = zip(*(column.to_pylist() for column in columns), strict=True)
    return pa.array([None if None in row else function(*row) for row in rows], kind)


def _numbers(a: Column) -> npt.NDArray[Any]:
    """A view of 64-bit numbers. What stands in a null's place is arbitrary."""
    dtype = np.int64 if is_integer(a.type) else np.float64
    return np.frombuffer(a.buffers()[1], dtype, len(a), a.offset * 8) if a else np.empty(0, dtype)


def _magnitude(a: Column) -> int:
    return int(max(abs(end or 0) for end in pc.min_max(a).as_py().values()))


def _widened(a: Column) -> Column:
    if is_integer(a.type) or pa.types.is_boolean(a.type):
        return a.cast(pa.int64())
    return a.cast(pa.float64()) if pa.types.is_floating(a.type) else a


def _dates_as_midnight(a: Column, b: Column) -> tuple[Column, Column]:
    if not (pa.types.is_timestamp(a.type) or pa.types.is_timestamp(b.type)):
        return a, b
    a, b = (c.cast(pa.timestamp("s")) if pa.types.is_date(c.type) else c for c in (a, b))
    return a, b


def _is_moment(kind: pa.DataType) -> bool:
    return bool(pa.types.is_timestamp(kind) or pa.types.is_date(kind))


def _family(kind: pa.DataType) -> str:
    """A name shared by the types that can be compared with each other."""
    if is_number(kind) or pa.types.is_boolean(kind) or pa.types.is_decimal(kind):
        return "number"
    name = str(kind).partition("[")[0].partition("<")[0].rstrip("0123456789")
    return "zoned " + name if getattr(kind, "tz", None) else name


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
    return examples.get(_family(kind))


def _mismatch(verb: str, *columns: Column) -> TypeError:
    kinds = " and ".join(str(column.type) for column in columns)
    return TypeError(f"cannot {verb} {kinds}. Use cast() to change a type")
