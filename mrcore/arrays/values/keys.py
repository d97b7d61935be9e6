"""What makes two keys equal, and which comes first: one rule for sorts, groups, joins and hashes.

Null equals null and sorts last. NaN equals NaN and sorts above all numbers. 1 equals 1.0, and
-0.0 equals 0.0. NumPy scalars equal their Python values. Text sorts by code point.

The rule has two forms that agree. `encode_key` turns one Python value into bytes, and `as_words`
and `as_texts` turn whole columns into what the other kernels compare.
"""

from __future__ import annotations

import datetime
import math
import struct
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from mrcore.arrays.batches import Batch, Flags, Indices, filled, numbers, only, present
from mrcore.arrays.loops import loops
from mrcore.arrays.to_python import nanoseconds, to_values
from mrcore.arrays.types import is_number, unify_types
from mrcore.arrays.values import decimals
from mrcore.arrays.values.casts import cast
from mrcore.arrays.values.compare import family
from mrcore.errors import Error

_EPOCH = datetime.datetime(1970, 1, 1)
_MICROSECOND = datetime.timedelta(microseconds=1)
TERMS = 20
"""How many floats may follow the nearest one, in the key of a number that no float equals."""


def encode_key(key: Any, fine: bool = True) -> bytes:
    """Bytes that are equal, and sort, as the keys do. Unless `fine`, nanoseconds are ignored.

    >>> encode_key((1, "a")) == encode_key((1.0, "a")), encode_key(9) < encode_key(10)
    (True, True)
    """
    if isinstance(key, str):
        return b"T" + key.encode("utf-8", "surrogatepass").replace(b"\0", b"\0\xff") + b"\0\1"
    if isinstance(key, int | float | Decimal | Fraction):
        return b"N" + _encode_number(key)
    if isinstance(key, tuple | list):
        return b"V" + b"".join([encode_key(item, fine) for item in key]) + b"\0"
    if key is None:
        return b"~"
    if isinstance(key, np.generic):
        return encode_key(python_value(key)) + _encode_nanoseconds(key, fine)
    if isinstance(key, bytes):
        return b"U" + key.replace(b"\0", b"\0\xff") + b"\0\1"
    if isinstance(key, datetime.date | datetime.timedelta | datetime.time):
        return _time_tag(key) + _encode_number(microseconds(key)) + _encode_nanoseconds(key, fine)
    if isinstance(key, dict):
        # Absent is null: one task may not have seen a field that another has.
        items = sorted(item for item in key.items() if item[1] is not None)
        return b"W" + encode_key([*items, None], fine)
    if isinstance(key, frozenset):
        return b"X" + b"".join(sorted(encode_key(item, fine) for item in key)) + b"\0"
    raise Error(
        f"A {type(key).__name__} cannot be a key. "
        "Use numbers, text, bytes, dates, times, None, or tuples of them."
    )


def _time_tag(time: datetime.date | datetime.timedelta | datetime.time) -> bytes:
    if isinstance(time, datetime.datetime):
        return b"P" if time.tzinfo is None else b"Q"
    if isinstance(time, datetime.date):
        return b"O"
    return b"R" if isinstance(time, datetime.timedelta) else b"S"


def _encode_nanoseconds(time: Any, fine: bool) -> bytes:
    """Empty if there are no nanoseconds. The first byte sorts above what follows in a tuple."""
    rest = nanoseconds(time) if fine else 0
    return b"\x7f" + rest.to_bytes(2, "big") if rest else b""


def _encode_number(number: Any, terms: int = TERMS) -> bytes:
    """The nearest float, then what that leaves over, so that large integers stay apart."""
    try:
        nearest = float(number) + 0.0
    except OverflowError:
        raise Error("A number over 1e308 cannot be a key.") from None
    (bits,) = struct.unpack(">Q", struct.pack(">d", math.nan if math.isnan(nearest) else nearest))
    # To make a float's bits sort as numbers do, flip the sign bit, or every bit of a negative.
    flipped = 2**64 - 1 if bits >> 63 else 2**63
    head = int(bits ^ flipped).to_bytes(8, "big")
    if nearest == number or not math.isfinite(nearest) or not terms:
        return head + b"\1"
    rest = Fraction(number) - Fraction(nearest)
    return head + (b"\2" if rest > 0 else b"\0") + _encode_number(rest, terms - 1)


def python_value(scalar: np.generic) -> Any:
    """The Python value that a NumPy scalar equals. `item` alone makes nanoseconds an integer."""
    if isinstance(scalar, np.datetime64 | np.timedelta64) and isinstance(scalar.item(), int):
        return scalar.astype(f"{scalar.dtype.kind}8[us]").item()
    return float(scalar) if isinstance(scalar, np.floating) else scalar.item()


def microseconds(time: datetime.date | datetime.timedelta | datetime.time) -> int:
    """The length of a duration, or the time since 1970 or since midnight."""
    if isinstance(time, datetime.timedelta):
        return time // _MICROSECOND
    if isinstance(time, datetime.time):
        time = datetime.datetime.combine(_EPOCH, time)
    elif not isinstance(time, datetime.datetime):
        time = datetime.datetime.combine(time, datetime.time())
    epoch = _EPOCH if time.tzinfo is None else _EPOCH.replace(tzinfo=datetime.UTC)
    return (time - epoch) // _MICROSECOND


def encoded(column: pa.Array) -> pa.Array:
    """The column through `encode_key`, for types with no faster way. Nulls stay null."""
    if pa.types.is_date(column.type):  # so that it equals a timestamp at midnight
        column = cast(column, pa.timestamp("s"))
    keys = [None if key is None else encode_key(key) for key in to_values(column)]
    return pa.array(keys, pa.large_binary())


def in_one_type(columns: Sequence[pa.Array], names: Sequence[str]) -> list[pa.Array]:
    """Key columns from several places, in a form in which their values can be compared."""
    kind = pa.null()
    for column, name in zip(columns, names, strict=True):
        try:
            kind = _key_type(kind, column.type, name)
        except Error:
            never = "can never be equal"
            if family(kind) == family(column.type) == "number":
                never = "may differ only by rounding"
            raise Error(
                f"Key {names[0]!r} is {kind} and key {name!r} is {column.type}, so they {never}. "
                "Give them one type with `field(...).cast(...)`."
            ) from None
    try:
        return [cast(column, kind, rounding=False) for column in columns]
    except ValueError:  # such as an integer that no float equals
        return list(map(encoded, columns))


def _key_type(a: pa.DataType, b: pa.DataType, name: str) -> pa.DataType:
    """As in a comparison, a flag equals 0 or 1, and a date equals its midnight."""
    for narrow, wide in (a, b), (b, a):
        if pa.types.is_boolean(narrow) and family(wide) == "number":
            return wide
        if pa.types.is_date(narrow) and family(wide) == "timestamp":
            return wide
    return unify_types(a, b, name)


def as_words(column: pa.Array) -> Indices | None:
    """Integers that are equal, and sort, as the values do. None if 64 bits cannot hold them.

    Where the column is null, the integer means nothing.
    """
    kind = column.type
    if pa.types.is_floating(kind):
        with np.errstate(invalid="ignore"):  # widening a signalling NaN would warn
            return loops.float_words(numbers(column).astype(np.float64, copy=False))
    if pa.types.is_uint64(kind):
        return np.asarray(numbers(column) ^ np.uint64(2**63)).view(np.int64)
    if is_fixed(kind):
        return numbers(column).astype(np.int64, copy=False)
    if pa.types.is_decimal(kind) and kind.precision <= decimals.SHORT:
        return decimals.short_digits(column)
    return None


def as_own_words(column: pa.Array) -> Indices | None:
    """`as_words`, for a column that is compared only with itself. Any decimals that fit will do."""
    return decimals.short_digits(column) if pa.types.is_decimal(column.type) else as_words(column)


def as_texts(column: pa.Array) -> pa.Array:
    """Text or bytes that are equal, and sort, as the values do, for what `as_words` cannot hold."""
    if column.type in (pa.string(), pa.binary()):
        return column
    if pa.types.is_decimal(column.type):
        return decimals.as_sorting_bytes(column)
    bytes_already = is_bytes(column.type) or pa.types.is_fixed_size_binary(column.type)
    return (column if bytes_already else encoded(column)).cast(pa.binary())


def has_key(batch: Batch, fields: Sequence[str]) -> Flags:
    """Which records could match in a join: a key with a null in any field matches nothing."""
    complete = np.ones(len(batch), np.bool_)
    for name in fields:
        if batch[name].null_count:
            complete &= present(batch[name])
    return complete


def canonical_floats(column: pa.Array) -> npt.NDArray[np.float64]:
    """A copy of the values with one zero and one NaN."""
    with np.errstate(invalid="ignore"):
        values: npt.NDArray[np.float64] = np.add(numbers(column), 0.0, dtype=np.float64)
    values[np.isnan(values)] = np.nan
    return values


def with_one_zero(column: pa.Array) -> pa.Array:
    """The column with 0.0 for -0.0, so that equal keys are also written alike."""
    if not pa.types.is_floating(column.type):
        return column
    return only(present(column), filled(column) + 0.0)


def is_fixed(kind: pa.DataType) -> bool:
    timed = pa.types.is_temporal(kind) and not pa.types.is_interval(kind)
    return bool(is_number(kind) or timed or pa.types.is_boolean(kind))


def is_bytes(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.binary(), pa.large_string(), pa.large_binary())
