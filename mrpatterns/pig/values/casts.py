"""Casts, by Java's rules. `converted` defines them, and `cast` does the usual ones on batches."""

from __future__ import annotations

import contextlib
import math
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore import plan
from mrpatterns.pig.values import arrays, faults, times
from mrpatterns.pig.values.python import has_boxes, to_column, to_values
from mrpatterns.pig.values.reading import BITS, as_float, parsed
from mrpatterns.pig.values.types import (
    BOOLEAN,
    BYTEARRAY,
    CHARARRAY,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    MACHINE_NUMBERS,
    NULL,
    Type,
    tuple_of,
)
from mrpatterns.pig.values.writing import as_text, text_of

_ON_BATCHES = (*MACHINE_NUMBERS, CHARARRAY, BYTEARRAY, NULL)
_PLAIN_DOUBLE = r"^-?\d+(\.\d+)?([eE][-+]?\d{1,2})?$"
_PLAIN = {INT: r"^-?\d{1,9}$", LONG: r"^-?\d{1,18}$", FLOAT: _PLAIN_DOUBLE, DOUBLE: _PLAIN_DOUBLE}
"""Numbers that Arrow reads as Java does."""


def can_cast(source: Type, target: Type) -> bool:
    if source in (NULL, BYTEARRAY) or target == BYTEARRAY:
        return True
    if not (source.is_complex or target.is_complex):
        return True
    if source.kind != target.kind:
        return False
    if source.kind == "map":
        return can_cast(source.item, target.item)
    pairs = zip(source.fields, target.fields, strict=False)
    fits = len(source.fields) == len(target.fields) or not (source.fields and target.fields)
    return fits and all(can_cast(one.type, other.type) for one, other in pairs)


def converted(value: Any, target: Type) -> Any:
    """Any Python value, cast to a type. None if the value cannot be cast."""
    if value is None or target == BYTEARRAY:
        return value
    if target == CHARARRAY:
        return text_of(value)
    if isinstance(value, bytes | str):
        is_integer_text = isinstance(value, str) and target.kind in BITS
        return _integer_in(value, target) if is_integer_text else parsed(text_of(value), target)
    if target.is_complex:
        return _complex(value, target)
    if isinstance(value, datetime):
        if target.kind == "datetime":
            return value if value.tzinfo else value.replace(tzinfo=UTC)
        value = times.milliseconds(value)
    try:
        return _number(value, target.kind) if isinstance(value, int | float | Decimal) else None
    except (ArithmeticError, ValueError):
        return None


def _integer_in(text: Any, target: Type) -> int | None:
    """Unlike a bytearray, a chararray may be NaN or one past the largest integer, but not 12L."""
    number = parsed(text, DOUBLE)
    if number is None or abs(number) > 2 ** (BITS[target.kind] - 1):
        return None
    exact = parsed(text, target)
    return int(_number(number, target.kind) if exact is None else exact)


def _complex(value: Any, target: Type) -> Any:
    if target.kind == "map":
        if not isinstance(value, dict):
            return None
        return {text_of(key): converted(item, target.item) for key, item in value.items()}
    if not isinstance(value, tuple | list):
        return None
    if target.kind == "bag":
        tuples = (item if isinstance(item, tuple | list) else (item,) for item in value)
        return [_complex(item, target.item) for item in tuples]
    padded = [*value, *[None] * len(target.fields)]
    fields = tuple(converted(item, f.type) for item, f in zip(padded, target.fields, strict=False))
    return fields or tuple(value)


def _number(value: int | float | Decimal, kind: str) -> Any:
    if kind in BITS:
        limit = 2 ** (BITS[kind] - 1)
        if isinstance(value, float):  # a float saturates, where an integer wraps
            return 0 if math.isnan(value) else int(max(-limit, min(limit - 1, value)))
        return (int(value) + limit) % (2 * limit) - limit
    if kind == "bigdecimal":
        return Decimal(text_of(float(value)) if isinstance(value, float) else value)
    if kind == "datetime":
        return times.EPOCH + int(value) * times.MILLISECOND
    makers: dict[str, Any] = {"float": as_float, "double": float, "boolean": bool}
    return makers.get(kind, int)(value)


def needs_python(source: Type, target: Type) -> bool:
    """Whether `cast` takes all the values one by one."""
    if source.kind == target.kind and source.fields and target.fields:
        pairs = zip(source.fields, target.fields, strict=True)
        return any(needs_python(one.type, other.type) for one, other in pairs)
    if source in (target, NULL) or (source == BOOLEAN and target in MACHINE_NUMBERS):
        return False
    return source not in _ON_BATCHES or target not in (*MACHINE_NUMBERS, CHARARRAY)


def cast(source: Type, target: Type, column: pa.Array) -> pa.Array:
    if source == target:
        return column
    if source == NULL:
        return pa.nulls(len(column), target.arrow)
    if source.kind == target.kind and source.fields and target.fields:
        return _field_by_field(source, target, column)
    if source == tuple_of() and target.fields:  # a tuple of another size becomes null
        column = arrays.only(arrays.sizes(column) == len(target.fields), column)
    if needs_python(source, target) or (source == BYTEARRAY and has_boxes(column)):
        return _one_by_one(source, target, column)
    if target == CHARARRAY:
        with contextlib.suppress(pa.ArrowInvalid):  # bytes that are not UTF-8
            return as_text(source, column).cast(pa.string())
        faults.warn_of_bad_text()
        return _one_by_one(source, target, column)
    if source in (CHARARRAY, BYTEARRAY):
        return _read_numbers(source, target, column)
    if source in (FLOAT, DOUBLE) and target.kind in BITS:
        return arrays.only(plan.present(column), saturated(plan.numbers(column), target))
    return column.cast(target.arrow, safe=False)


def saturated(numbers: arrays.Numbers, target: Type) -> arrays.Numbers:
    """Floats as integers. NaN is 0, and what is too large is the largest there is."""
    limits = np.iinfo(f"int{BITS[target.kind]}")
    with np.errstate(invalid="ignore"):
        numbers = np.nan_to_num(numbers.astype(np.float64))
        whole: arrays.Numbers = np.maximum(numbers, limits.min).astype(limits.dtype)
    whole[numbers >= limits.max] = limits.max
    return whole


def _one_by_one(source: Type, target: Type, column: pa.Array) -> pa.Array:
    result = to_column([converted(value, target) for value in to_values(column, source)], target)
    if result.null_count > column.null_count:
        faults.warn_of_failed_cast(target)
    return result


def _field_by_field(source: Type, target: Type, column: pa.Array) -> pa.Array:
    valid = plan.present(column)
    if source.kind == "bag":
        tuples = cast(source.item, target.item, column.flatten())
        return arrays.lists_of(tuples, arrays.sizes(column), valid)
    fields = zip(source.fields, target.fields, column.flatten(), strict=True)
    columns = [cast(one.type, other.type, child) for one, other, child in fields]
    return arrays.structs_of(columns, target.columns, valid)


def _read_numbers(source: Type, target: Type, column: pa.Array) -> pa.Array:
    # Arrow also reads 0x1F, inf and nan, which Java does not. Each has a letter after e.
    if (plan.texts.unpacked(column)[0] | 0x20).max(initial=0) <= ord("e"):
        with contextlib.suppress(pa.ArrowInvalid):
            return column.cast(target.arrow)
    plain = plan.numbers(pc.match_substring_regex(column, _PLAIN[target])) & plan.present(column)
    numbers = arrays.only(plain, column).cast(target.arrow)
    odd = plan.array(~plain & plan.present(column))
    distinct = column.filter(odd).dictionary_encode()  # such as N/A, over and over
    read = _one_by_one(source, target, distinct.dictionary)
    return pc.replace_with_mask(numbers, odd, read.take(distinct.indices))
