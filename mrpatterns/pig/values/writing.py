"""Values as text, exactly as Pig prints and stores them."""

from __future__ import annotations

import math
from collections.abc import Collection
from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore import plan
from mrpatterns.pig.values import arrays, times
from mrpatterns.pig.values.python import Float, has_boxes, to_values
from mrpatterns.pig.values.types import BYTEARRAY, DOUBLE, FLOAT, Type


def text_of(value: Any, dumped: bool = False) -> str:
    """A value as STORE writes it. DUMP differs only in the order of a map's entries.

    >>> text_of((1e7, True, None, [(1, "a"), (2, None)], {"k": 0.5}))
    '(1.0E7,true,,{(1,a),(2,)},[k#0.5])'
    """
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return _java_number(value)
        case bytes():
            return value.decode(errors="replace")
        case datetime():
            return times.as_iso(value)
        case tuple():
            return "(" + ",".join(text_of(field, dumped) for field in value) + ")"
        case list():
            return "{" + ",".join(text_of(item or (), dumped) for item in value) + "}"
        case dict():
            keys = java_order(value)
            if dumped:  # Pig first copies the map into a hash table of the least size that fits
                keys = java_order(keys, buckets=1 << max(len(keys) - 1, 0).bit_length())
            return "[" + ",".join(f"{key}#{text_of(value[key], dumped)}" for key in keys) + "]"
    return str(value)


def _java_number(number: float) -> str:
    if not math.isfinite(number):
        return str(number).replace("nan", "NaN").replace("inf", "Infinity")
    shortest = str(np.float32(number)) if isinstance(number, Float) else repr(number)
    exact = Decimal(shortest).normalize()
    if not number or -3 <= exact.adjusted() < 7:
        return f"{exact:f}" if exact % 1 else f"{exact:.1f}"
    sign, digits, _ = exact.as_tuple()
    fraction = "".join(map(str, digits[1:])) or "0"
    return f"{'-' if sign else ''}{digits[0]}.{fraction}E{exact.adjusted()}"


def java_order(keys: Collection[str], buckets: int = 16) -> list[str]:
    """A map's keys in the order of Java's `HashMap`: by the bucket that each hashes to."""
    while len(keys) > buckets * 0.75:
        buckets *= 2

    def bucket(key: str) -> int:
        code = 0
        for unit in memoryview(key.encode("utf-16-le")).cast("H"):
            code = (code * 31 + unit) % 2**32
        return (code ^ code >> 16) % buckets

    return sorted(keys, key=bucket)


def as_text(type: Type, column: pa.Array) -> pa.Array:
    """`text_of` for a column, as bytes. Null stays null."""
    if type in (FLOAT, DOUBLE):
        return _numbers_as_text(type, column)
    if not (needs_python(type) or (type == BYTEARRAY and has_boxes(column))):
        return column if column.type == pa.binary() else column.cast(pa.string()).view(pa.binary())
    return _one_by_one(type, column)


def needs_python(type: Type) -> bool:
    return type.is_complex or type.kind == "datetime"


def _one_by_one(type: Type, column: pa.Array) -> pa.Array:
    texts = [v if isinstance(v, bytes) else text_of(v).encode() for v in to_values(column, type)]
    return arrays.only(plan.present(column), plan.binary(texts))


def _numbers_as_text(type: Type, column: pa.Array) -> pa.Array:
    """Arrow and Java agree on numbers of the usual sizes, but for the `.0` of a whole one."""
    texts = column.cast(pa.string()).view(pa.binary())
    numbers = np.abs(plan.numbers(column))
    with np.errstate(invalid="ignore"):
        whole = plan.array(numbers == np.floor(numbers))
    point = pc.if_else(whole, arrays.constant(".0", texts), arrays.constant("", texts))
    texts = pc.binary_join_element_wise(texts, point, arrays.constant("", texts))
    usual = (numbers == 0) | ((numbers >= 1e-3) & (numbers < 1e7)) | ~plan.present(column)
    if usual.all():
        return texts
    others = plan.array(~usual)
    return pc.replace_with_mask(texts, others, _one_by_one(type, column.filter(others)))


def as_lines(type: Type, delimiter: str, *columns: pa.Array) -> pa.Array:
    """The columns of a relation as lines of bytes. Null is empty."""
    if not type.fields:
        cells = as_text(BYTEARRAY, columns[0].flatten())
        cells = cells.fill_null(arrays.constant("", cells))
        rows = arrays.lists_of(cells, arrays.sizes(columns[0]))
        return pc.binary_join(rows, arrays.constant(delimiter, cells))
    texts = [as_text(f.type, column) for f, column in zip(type.fields, columns, strict=True)]
    between = arrays.constant(delimiter, texts[0])
    return pc.binary_join_element_wise(*texts, between, null_handling="replace")
