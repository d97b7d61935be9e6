"""A constant means what the user typed, in the type of the column that it stands beside.

Beside a decimal, 19.99 is that decimal. Beside a float32, 7.3 is that float32. Beside a timestamp
or a date, ISO text is that time.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import array
from mrcore.arrays.expressions.columns import Column, column_of, is_null
from mrcore.arrays.to_python import nanoseconds
from mrcore.arrays.types import MOST_DIGITS, decimal_type, is_list, is_moment
from mrcore.arrays.values import decimals
from mrcore.arrays.values.compare import by_value, compare, equals_in, is_among
from mrcore.arrays.values.keys import microseconds, python_value
from mrcore.errors import Error

_EPOCH = date(1970, 1, 1)
_LARGEST_FLOAT32 = float(np.finfo(np.float32).max)


class LongFloat(float):
    """A number that was typed with more digits than a float holds. Beside a decimal they count."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __reduce__(self) -> tuple[Any, ...]:
        return LongFloat, (self.text,)

    def __repr__(self) -> str:
        return self.text


def python_constant(value: Any) -> Any:
    """A NumPy scalar as the Python value that it equals."""
    if not isinstance(value, np.generic) or nanoseconds(value):  # Python has no nanoseconds
        return value
    return python_value(value)


def check_constant(value: Any) -> None:
    try:
        beside(value, pa.null())
    except (OverflowError, UnicodeError):
        raise ValueError(f"{value!r} is outside what a field can hold.") from None
    except Error:
        raise TypeError(f"{value!r} is not a value that a field can hold.") from None


def beside(value: Any, kind: pa.DataType) -> Column:
    """The constant as a column of one value, to use with a column of this type."""
    return _column([_meant(value, kind)])


class Members:
    """The constants of an `isin`, made ready once for each type of column that they meet."""

    def __init__(self, values: Sequence[Any]) -> None:
        self.values = values
        self._ready: dict[pa.DataType, Column] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Members, (self.values,)

    def __repr__(self) -> str:
        return repr(self.values)

    def find(self, a: Column) -> Column:
        """Whether each value is one of them. Null is, only if None is listed."""
        if is_null(a.type):
            found = pa.nulls(len(a), pa.bool_())
        elif pa.types.is_nested(a.type) or isinstance(a.type, pa.BaseExtensionType):
            for column in self._columns(a.type):
                compare("==", a[:0], column[:0])  # raises if they are unlike
            meant = [_meant(value, a.type) for value in self.values]
            found = by_value(meant.__contains__, pa.bool_(), a)
        else:
            if a.type not in self._ready:
                equals = [equals_in(column, a.type) for column in self._columns(a.type)]
                self._ready[a.type] = pa.concat_arrays([a[:0], *equals])
            found = is_among(a, self._ready[a.type])
        return pc.or_kleene(found, a.is_null()) if None in self.values else found

    def _columns(self, kind: pa.DataType) -> list[Column]:
        """A column for each sort of constant, since no one type need hold them all."""
        sorts = defaultdict(list)
        for value in (_meant(value, kind) for value in self.values if value is not None):
            sorts[type(value), _places(value) if isinstance(value, Decimal) else 0].append(value)
        return list(map(_column, sorts.values()))


def isin(a: Column, members: Members) -> Column:
    return members.find(a)


def _meant(value: Any, kind: pa.DataType) -> Any:
    """The Python or NumPy value that a constant stands for beside a column of this type."""
    if is_list(kind) and isinstance(value, list | tuple):
        return [_meant(item, kind.value_type) for item in value]
    if is_list(kind) and isinstance(value, float | str):  # as in `contains`; an integer may index
        return _meant(value, kind.value_type)
    if isinstance(value, str):
        return _moment(value, kind) if is_moment(kind) else value
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return value
    if pa.types.is_decimal(kind) or isinstance(value, Decimal):
        typed = Decimal(repr(value)) if isinstance(value, float) else Decimal(value)
        fits = typed.is_finite() and _precision(typed) <= MOST_DIGITS
        if fits and not pa.types.is_floating(kind):
            return typed
        value = float(value)
    if pa.types.is_float32(kind) and not _LARGEST_FLOAT32 < abs(value) < math.inf:
        narrow = np.float32(value)
        if isinstance(value, float) or float(narrow) == value:  # an integer is never rounded
            return narrow
    if isinstance(value, int) and pa.types.is_uint64(kind) and 0 <= value < 2**64:
        return np.uint64(value)
    if isinstance(value, int):
        return value if -(2**63) <= value < 2**63 else Decimal(value)
    return float(value)


def _moment(text: str, kind: pa.DataType) -> date | pa.Scalar:
    """ISO text as a time. Without a zone, it is in UTC."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise TypeError(f"{text!r} is not an ISO date, such as '2024-01-31'") from None
    moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    zone = getattr(kind, "tz", None)
    if finer := re.search(r"[.,]\d{6}(\d{1,3})", text):  # which Python has left out
        ticks = microseconds(moment) * 1000 + int(finer[1].ljust(3, "0"))
        return array(np.array([ticks], np.int64)).view(pa.timestamp("ns", zone))[0]
    if zone:
        return moment
    midnight = moment.time() == time()
    return moment.date() if pa.types.is_date(kind) and midnight else moment.replace(tzinfo=None)


def _column(values: list[Any]) -> Column:
    """A column of values of one type. `pa.array` would import pandas, which takes 0.2 s."""
    first = values[0]
    if isinstance(first, Decimal):
        precision, scale = max(map(_precision, values)), _places(first)
        if precision > MOST_DIGITS:
            raise OverflowError
        ratios = map(Decimal.as_integer_ratio, values)
        digits: list[int | None] = [above * 10**scale // below for above, below in ratios]
        return decimals.from_python_digits(digits, decimal_type(precision, scale))
    if isinstance(first, pa.Scalar):
        return pa.concat_arrays([pa.repeat(value, 1) for value in values])
    if isinstance(first, np.float32 | np.uint64):
        return array(np.array(values))
    if type(first) is date:
        return array(np.array([(day - _EPOCH).days for day in values], np.int32)).view(pa.date32())
    return column_of(values)


def _places(value: Decimal) -> int:
    return max(-int(value.as_tuple().exponent), 0)


def _precision(value: Decimal) -> int:
    return max(value.adjusted() + 1, 0) + _places(value)
