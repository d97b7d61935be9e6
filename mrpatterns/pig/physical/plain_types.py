"""A relation in the types that the rest of the library uses."""

from __future__ import annotations

import functools

import pyarrow as pa

from mrcore import plan
from mrpatterns.pig.functions.dates import since_1970
from mrpatterns.pig.terms.core import Call, Term, columns_of
from mrpatterns.pig.values import arrays
from mrpatterns.pig.values.types import BYTEARRAY, DATETIME, Type
from mrpatterns.pig.values.writing import as_text


def plain_columns(type: Type) -> dict[str, Term]:
    """A datetime becomes a timestamp in UTC, and a bytearray the bytes that STORE would write."""
    return {
        column.name: Call("plain", functools.partial(_plain, column.type), column.type, column)
        if _differs(column.type)
        else column
        for column in columns_of(type)
    }


def _differs(type: Type) -> bool:
    if type.kind == "tuple":
        return not type.fields or any(_differs(field.type) for field in type.fields)
    return _differs(type.item) if type.is_complex else type in (DATETIME, BYTEARRAY)


def _plain(type: Type, column: pa.Array) -> pa.Array:
    valid = arrays.present(column)
    if type == DATETIME:
        return since_1970(1, column).view(pa.timestamp("ms", "UTC"))
    if not type.is_complex:
        return as_text(type, column) if type == BYTEARRAY else column
    if type.kind == "map":
        keys, values = (entries := arrays.entries(column)).flatten().flatten()
        offsets = arrays.lists_of(keys, arrays.sizes(entries)).offsets
        nulls = plan.array(~valid)
        return pa.MapArray.from_arrays(offsets, keys, _plain(type.item, values), mask=nulls)
    if type.kind == "tuple" and type.fields:
        fields = zip(type.fields, column.flatten(), strict=True)
        return arrays.structs_of(
            [_plain(f.type, child) for f, child in fields], type.columns, valid
        )
    items = _plain(type.item if type.kind == "bag" else BYTEARRAY, column.flatten())
    return arrays.lists_of(items, arrays.sizes(column), valid)
