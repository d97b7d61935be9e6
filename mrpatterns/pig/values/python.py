"""Pig's values in Python, for the work that goes one value at a time.

A tuple is a `tuple`, a bag a `list` of tuples, and a map a `dict`. A bigdecimal is a `Decimal`.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore import plan
from mrpatterns.pig.values import arrays, times
from mrpatterns.pig.values.types import BYTEARRAY, Type

BOX = b"\n"
"""Begins a bytearray that holds a typed value. No field of a line of text can begin so."""


class Float(float):
    """A number of 32 bits, which prints with fewer digits than a double."""


_READERS: dict[str, Callable[[Any], Any]] = {
    "float": Float,
    "biginteger": int,
    "bigdecimal": Decimal,
    "datetime": times.unpacked,
}
_DTYPES = {
    "boolean": np.bool_,
    "int": np.int32,
    "long": np.int64,
    "float": np.float32,
    "double": np.float64,
    "datetime": np.int64,
}


def to_values(column: pa.Array, type: Type) -> list[Any]:
    """A column as Python values."""
    if type.kind == "tuple" and type.fields:
        fields = zip(column.flatten(), type.fields, strict=True)
        rows = zip(*(to_values(child, field.type) for child, field in fields), strict=True)
        return [row if ok else None for row, ok in zip(rows, plan.present(column), strict=True)]
    if type.kind == "tuple":
        return _cut(to_values(column.flatten(), BYTEARRAY), column, tuple)
    if type.kind == "bag":
        return _cut(to_values(column.flatten(), type.item), column, list)
    if type.kind == "map":
        keys, values = (lists := arrays.entries(column)).flatten().flatten()
        pairs = zip(keys.to_pylist(), to_values(values, type.item), strict=True)
        return _cut(list(pairs), lists, dict)
    read = unboxed if type == BYTEARRAY and has_boxes(column) else _READERS.get(type.kind)
    plain: list[Any] = column.to_pylist()
    return plain if read is None else [None if value is None else read(value) for value in plain]


def _cut(items: list[Any], lists: pa.Array, make: Callable[[list[Any]], Any]) -> list[Any]:
    sizes = arrays.sizes(lists)
    spans = zip(sizes.tolist(), np.cumsum(sizes).tolist(), plan.present(lists), strict=True)
    return [make(items[stop - size : stop]) if ok else None for size, stop, ok in spans]


def to_column(values: Sequence[Any], type: Type) -> pa.Array:
    """Python values, which are already of the type, as a column."""
    valid = np.array([value is not None for value in values], np.bool_)
    if type.kind == "tuple" and type.fields:
        columns = [
            to_column([None if value is None else value[at] for value in values], field.type)
            for at, field in enumerate(type.fields)
        ]
        return arrays.structs_of(columns, type.columns, valid)
    if type.is_complex:
        counts = np.array([len(value or ()) for value in values], np.int64)
        items = [item for value in values for item in value or ()]
        if type.kind != "map":
            item_type = type.item if type.kind == "bag" else BYTEARRAY
            return arrays.lists_of(to_column(items, item_type), counts, valid)
        keys = plan.binary([key.encode() for key in items]).view(pa.string())
        held = to_column([v for value in values if value for v in value.values()], type.item)
        offsets = arrays.lists_of(keys, counts).offsets
        return pa.MapArray.from_arrays(offsets, keys, held, mask=plan.array(~valid))
    if type.kind == "datetime":
        values = [None if value is None else times.packed(value) for value in values]
    if type.kind in _DTYPES:
        numbers = [0 if value is None else value for value in values]
        return arrays.only(valid, np.array(numbers, _DTYPES[type.kind]))
    write = boxed if type.arrow == pa.binary() else _encoded
    texts = plan.binary([b"" if value is None else write(value) for value in values])
    return arrays.only(valid, texts.view(type.arrow))


def _encoded(value: Any) -> bytes:
    return str(value).encode(errors="replace")  # half of a surrogate pair is ?, as in Java


def boxed(value: Any) -> bytes:
    """Any value as a bytearray, which is also Pig's word for "the type is not known".

    Bytes and text stay as they are, so that the usual bytearray needs no work.

    >>> boxed("ale"), unboxed(boxed((1, [(2.5,)], {"a": None})))
    (b'ale', (1, [(2.5,)], {'a': None}))
    """
    value = _encoded(value) if isinstance(value, str) else value
    if isinstance(value, bytes) and not value.startswith(BOX):
        return value
    return BOX + json.dumps(_tagged(value), sort_keys=True).encode()


def unboxed(data: bytes) -> Any:
    return _untagged(json.loads(data)) if data.startswith(BOX) else data


def has_boxes(column: pa.Array) -> bool:
    may_have = (plan.texts.unpacked(column)[0] == ord(BOX)).any()  # far quicker than the exact test
    return bool(may_have and pc.starts_with(column, BOX).true_count)


def _tagged(value: Any) -> Any:
    """A value as JSON. Each list begins with the name of the Pig type that the list encodes."""
    match value:
        case Float():
            return ["float", float(value)]
        case Decimal():
            return ["bigdecimal", str(value)]
        case datetime():
            return ["datetime", times.packed(value)]
        case bytes():
            return ["bytearray", value.hex()]
        case tuple() | list():
            return ["tuple" if isinstance(value, tuple) else "bag", list(map(_tagged, value))]
        case dict():
            return {key: _tagged(item) for key, item in value.items()}
    return value


def _untagged(value: Any) -> Any:
    match value:
        case ["tuple", items]:
            return tuple(map(_untagged, items))
        case ["bag", items]:
            return list(map(_untagged, items))
        case ["bytearray", digits]:
            return bytes.fromhex(digits)
        case [kind, held]:
            return _READERS[kind](held)
        case dict():
            return {key: _untagged(item) for key, item in value.items()}
    return value


def as_records(tuples: pa.Array, type: Type) -> plan.Batch:
    """A column of tuples as a batch, laid out as a relation of that type is."""
    columns = tuples.flatten() if type.fields else [tuples]
    return plan.batch_of(dict(zip(type.columns, columns, strict=True)))


def as_tuples(type: Type, *columns: pa.Array) -> pa.Array:
    """The columns of a relation as one column of tuples."""
    return arrays.structs_of(columns, type.columns) if type.fields else columns[0]
