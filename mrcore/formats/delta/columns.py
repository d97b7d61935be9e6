"""From the columns of a data file to the fields of its table.

A file keeps the columns that the table had when it was written. Under column mapping it knows
them, at every depth, by a made-up name or a number, so that fields can be renamed and dropped.
"""

from __future__ import annotations

from collections.abc import Sequence

import pyarrow as pa

from mrcore.arrays.types import plain


def stored_name(field: pa.Field, mapping: str) -> str:
    """What files and statistics call a field. `mapping` is "none", "name" or "id"."""
    if mapping == "none":
        return str(field.name)
    return str(field.metadata[b"delta.columnMapping.physicalName"].decode())


def field_ids(stored: Sequence[pa.Field]) -> list[bytes | None]:
    return [(column.metadata or {}).get(b"PARQUET:field_id") for column in stored]


def find(field: pa.Field, stored: Sequence[pa.Field], mapping: str) -> int | None:
    """The index of the stored column that holds a field. None if the field was added later."""
    if mapping == "id":
        ids, wanted = field_ids(stored), field.metadata[b"delta.columnMapping.id"]
        if any(ids):  # a file must have them, but some writers leave them out of nested fields
            return ids.index(wanted) if wanted in ids else None
    names = [column.name.lower() for column in stored]  # Delta's names ignore letter case
    name = stored_name(field, mapping).lower()
    return names.index(name) if name in names else None


def as_field(column: pa.Array, kind: pa.DataType, mapping: str) -> pa.Array:
    """A stored column with the table's names and types."""
    if column.type == plain(kind) and mapping == "none":
        return column
    if not pa.types.is_nested(column.type):
        return column.cast(plain(kind))
    if column.offset:  # Arrow cannot put a mask on the offsets of a slice
        column = pa.concat_arrays([column])
    nulls = column.is_null()
    if pa.types.is_struct(kind):
        stored, children = list(column.type), []
        for field in kind:
            if (at := find(field, stored, mapping)) is None:
                children.append(pa.nulls(len(column), plain(field.type)))
            else:
                children.append(as_field(column.field(at), field.type, mapping))
        return pa.StructArray.from_arrays(children, [field.name for field in kind], mask=nulls)
    if pa.types.is_map(kind):
        keys = as_field(column.keys, kind.key_type, mapping)
        items = as_field(column.items, kind.item_type, mapping)
        return pa.MapArray.from_arrays(column.offsets, keys, items, mask=nulls)
    column = column.cast(pa.list_(column.type.value_field))
    values = as_field(column.values, kind.value_type, mapping)
    return pa.ListArray.from_arrays(column.offsets, values, mask=nulls)
