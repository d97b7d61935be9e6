"""What the manual says of each operator, method and cast, in plain Python on single values.

TypeError means that the types do not go together. ValueError and ArithmeticError mean that the
value is refused.
"""

import datetime as dt
import math
import operator
import re
import struct
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pyarrow as pa

from tests.core.values.awkward import EXACT, OSLO

NUMBERS = (bool, int, float, Decimal)


def at_midnight(value):
    return dt.datetime.combine(value, dt.time()) if type(value) is dt.date else value


def family(value):
    value = at_midnight(value)
    return "number" if type(value) in NUMBERS else (type(value), getattr(value, "tzinfo", None))


def compare(op, x, y):
    if family(x) != family(y):
        raise TypeError
    if {type(x), type(y)} == {Decimal, float}:
        if x != x or y != y:
            return op is operator.ne
        if max(abs(float(x)), abs(float(y))) < 2**53:
            return op(float(x), float(y))
    return op(at_midnight(x), at_midnight(y))


def calculate(op, x, y):
    kinds = {type(x), type(y)}
    if Decimal in kinds and float in kinds:
        x, y = float(x), float(y)
    elif Decimal in kinds:
        if not kinds <= set(NUMBERS) or op in (operator.floordiv, operator.mod, operator.pow):
            raise TypeError
        result = op(Fraction(x), Fraction(y))
        if op is operator.truediv:
            result = round(result, max(18, -Decimal(x).as_tuple().exponent))
        return EXACT.divide(result.numerator, result.denominator)
    elif op is operator.mod and type(x) is str:
        raise TypeError
    elif op is operator.pow and kinds <= {int, bool} and (y < 0 or (abs(x) > 1 and y > 64)):
        raise ValueError
    elif dt.datetime in kinds:
        x, y = at_midnight(x), at_midnight(y)
    return in_64_bits(op(x, y))


def in_64_bits(value):
    whole = value // dt.timedelta(microseconds=1) if type(value) is dt.timedelta else value
    if type(whole) is complex or (type(whole) is int and not -(2**63) <= whole < 2**63):
        raise OverflowError
    return value


def as_float32(value):
    """The nearest float32, found without going through a float64 that may be rounded."""
    if isinstance(value, float):
        return struct.unpack("f", struct.pack("<f", value))[0]
    guess = np.float32(as_float32(float(value)))
    with np.errstate(over="ignore"):
        near = [guess, *np.nextafter(guess, np.float32([-np.inf, np.inf]))]
    near = [float(each) for each in near if np.isfinite(each)]
    return min(near, key=lambda each: abs(Fraction(each) - Fraction(value)))


def fit_decimal(value, kind):
    digits = Fraction(value) * 10**kind.scale
    if digits.denominator > 1 or abs(digits) >= 10**kind.precision:
        raise OverflowError
    return Decimal(value)


def on_clock(value, have):
    return value.astimezone(OSLO) if getattr(have, "tz", None) == "Europe/Oslo" else value


def cast(value, have, kind):
    if pa.types.is_string(kind):
        return to_text(value, have)
    if pa.types.is_duration(kind):
        return to_duration(value, kind)
    if pa.types.is_temporal(kind):
        return to_moment(value, have, kind)
    if pa.types.is_temporal(have):
        if not pa.types.is_integer(kind):
            raise TypeError
        value = pa.scalar(value, have).value
    return to_number(value, have, kind)


def to_text(value, have):
    if pa.types.is_float32(have):
        return str(float(str(np.float32(value))))
    if isinstance(value, dt.timedelta):
        seconds = Decimal(value // dt.timedelta(microseconds=1)).scaleb(-6).normalize()
        return f"{'-' * (seconds < 0)}PT{abs(seconds):f}S"
    return on_clock(value, have).isoformat() if isinstance(value, dt.date) else str(value)


def to_number(value, have, kind):
    text = isinstance(value, str)
    if pa.types.is_boolean(kind):
        flags = ["false", "0", "true", "1"]
        return flags.index(value.strip().lower()) > 1 if text else bool(value)
    if pa.types.is_integer(kind):
        if not np.iinfo(str(kind)).min <= int(value) <= np.iinfo(str(kind)).max:
            raise OverflowError
        return int(value)
    if pa.types.is_floating(kind):
        if math.isinf(float(value)) and text and "inf" not in value:
            raise OverflowError
        exact = Fraction(Decimal(value)) if math.isfinite(float(value)) else float(value)
        return float(value) if pa.types.is_float64(kind) else as_float32(exact)
    if text:
        float(value)
    return fit_decimal(Decimal(to_text(value, have) if type(value) is float else value), kind)


def ticks(value, kind):
    """A number as microseconds, if it is a whole count of the type's unit."""
    if isinstance(value, bool) or pa.types.is_date(kind):
        raise TypeError
    if value != int(value):
        raise ValueError
    return in_64_bits(int(value))


def to_duration(value, kind):
    if isinstance(value, dt.date):
        raise TypeError
    if isinstance(value, dt.timedelta):
        if kind.unit == "s" and value.microseconds:
            raise ValueError
        return value
    return pa.scalar(ticks(int(value) if isinstance(value, str) else value, kind), kind)


def to_moment(value, have, kind):
    if isinstance(value, dt.timedelta):
        raise TypeError
    if type(value) in NUMBERS:
        return pa.scalar(ticks(value, kind), kind)
    if isinstance(value, str):
        if not re.match(r"\d{4}-", value):
            raise ValueError
        value = dt.datetime.fromisoformat(value)
        if getattr(kind, "tz", None) and not value.tzinfo:
            raise ValueError
        value = value.astimezone(dt.UTC) if value.tzinfo else value
        if pa.types.is_date(kind) and value.time() != dt.time():
            raise ValueError
    value = at_midnight(value)
    if pa.types.is_date(kind):
        return on_clock(value, have).date()
    if (kind.unit == "s" and value.microsecond) or (kind.unit == "ns" and value.year > 2262):
        raise ValueError
    return value.replace(tzinfo=dt.UTC if kind.tz else None)


def constant(value, kind):
    """What a constant stands for beside a field of this type."""
    if type(value) is float and pa.types.is_decimal(kind) and 1e-60 < abs(value) < 1e60:
        return Decimal(repr(value))
    if type(value) in (float, Decimal) and pa.types.is_float32(kind) and abs(value) < 3e38:
        return as_float32(float(value))
    if type(value) is Decimal and pa.types.is_floating(kind):
        return float(value)
    return value
