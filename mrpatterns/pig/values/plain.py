"""Between Pig's columns and plain Arrow, which Parquet and the rest of the library use."""

from __future__ import annotations

from collections.abc import Callable

import pyarrow as pa

from mrcore import plan
from mrpatterns.pig.values import arrays, times, types
from mrpatterns.pig.values.python import has_boxes, to_column
from mrpatterns.pig.values.types import BYTEARRAY, DATETIME, Field, Type
from mrpatterns.pig.values.writing import as_text

_SIMPLE: list[tuple[Callable[[pa.DataType], bool], Type]] = [
    (pa.types.is_boolean, types.BOOLEAN),
    (pa.types.is_uint64, types.BIGINTEGER),
    (lambda arrow: arrow in (pa.int64(), pa.uint32()), types.LONG),
    (pa.types.is_integer, types.INT),
    (pa.types.is_float64, types.DOUBLE),
    (pa.types.is_floating, types.FLOAT),
    (pa.types.is_decimal, types.BIGDECIMAL),
    (lambda arrow: pa.types.is_timestamp(arrow) or pa.types.is_date(arrow), DATETIME),
    (lambda arrow: pa.types.is_binary(arrow) or pa.types.is_fixed_size_binary(arrow), BYTEARRAY),
]
"""The first test that an Arrow type passes gives its Pig type. Any other becomes a chararray."""


def names(type: Type) -> list[str]:
    """The names of a relation's fields in Parquet."""
    return [name.replace("$", "field_") for name in type.columns]


def type_for(arrow: pa.DataType) -> Type:
    """A list is a bag. Its items, unless they are structs, become tuples of one field.

    >>> print(type_for(pa.struct({"tags": pa.list_(pa.string()), "day": pa.date32()})))
    (tags: {(item: chararray)},day: datetime)
    """
    if pa.types.is_struct(arrow):
        return types.tuple_of(Field(each.name, type_for(each.type)) for each in arrow)
    if pa.types.is_map(arrow):
        return types.map_of(type_for(arrow.item_type))
    if pa.types.is_nested(arrow):
        item = type_for(arrow.value_type)
        return types.bag_of(item.fields or [Field("item", item)])
    return next((type for passes, type in _SIMPLE if passes(arrow)), types.CHARARRAY)


def differs(type: Type) -> bool:
    """Whether `to_plain` changes a column of this type."""
    if type.kind == "tuple":
        return not type.fields or any(differs(field.type) for field in type.fields)
    return differs(type.item) if type.is_complex else type in (DATETIME, BYTEARRAY)


def to_plain(type: Type, column: pa.Array) -> pa.Array:
    """A datetime becomes a timestamp in UTC, and a bytearray the bytes that STORE would write."""
    if type.is_complex:
        return _with_parts(to_plain, type, column)
    if type == DATETIME:
        instants = arrays.only(plan.present(column), times.instants(column))
        return instants.view(pa.timestamp("ms", "UTC"))
    return as_text(type, column) if type == BYTEARRAY else column


def from_plain(type: Type, column: pa.Array) -> pa.Array:
    """`type` is what `type_for` gives for the column."""
    if type.kind == "tuple" and not pa.types.is_struct(column.type):
        column = arrays.structs_of([column], type.columns)
    if type.is_complex:
        return _with_parts(from_plain, type, column)
    if type == DATETIME:
        return times.from_milliseconds(column.cast(pa.timestamp("ms"), safe=False).view(pa.int64()))
    column = column.cast(type.arrow)
    must_box = type == BYTEARRAY and has_boxes(column)  # bytes that only look like a box
    return to_column(column.to_pylist(), type) if must_box else column


def _with_parts(
    change: Callable[[Type, pa.Array], pa.Array], type: Type, column: pa.Array
) -> pa.Array:
    """A tuple, a bag or a map, with `change` applied to each column inside it."""
    valid = plan.present(column)
    if type.kind == "map":
        keys, values = (entries := arrays.entries(column)).flatten().flatten()
        offsets = arrays.lists_of(keys, arrays.sizes(entries)).offsets
        keys, values = keys.cast(pa.string()), change(type.item, values)
        return pa.MapArray.from_arrays(offsets, keys, values, mask=plan.array(~valid))
    if type.kind == "tuple" and type.fields:
        fields = zip(type.fields, column.flatten(), strict=True)
        children = [change(field.type, child) for field, child in fields]
        return arrays.structs_of(children, type.columns, valid)
    items = change(type.item if type.kind == "bag" else BYTEARRAY, column.flatten())
    return arrays.lists_of(items, arrays.sizes(column), valid)
