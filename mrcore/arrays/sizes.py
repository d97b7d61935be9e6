"""The size of records as they decode, measured so that it does not matter how they are batched.

`Batch.nbytes` does not serve: it counts bitmaps and padding, which differ from split to split.
A size here is the records' number times their `width`, plus their `variable_bytes`.
"""

from __future__ import annotations

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.to_python import map_entries

_OFFSET_BYTES, _VALUE_BYTES = 4, 8


def width(fields: Iterable[pa.Field]) -> int:
    """The bytes that every record takes for these fields, whatever their values are."""
    return sum(_width(field.type) for field in fields)


def variable_bytes(batch: pa.RecordBatch) -> int:
    """The bytes of a batch's text, and of the items of its lists."""
    return sum(_contents(column, in_list=False) for column in batch.columns)


def _width(kind: pa.DataType) -> int:
    if pa.types.is_null(kind):
        return 0
    if pa.types.is_struct(kind):
        return width(kind)
    if pa.types.is_dictionary(kind):
        return _width(kind.value_type)
    try:
        return max(int(kind.bit_width) // 8, 1)
    except ValueError:  # text and lists
        return _OFFSET_BYTES


def _contents(column: pa.Array, in_list: bool) -> int:
    """An item counts by its values and not by its type, which another batch may yet widen."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _contents(column.dictionary_decode(), in_list)
    if pa.types.is_struct(kind):
        return sum(_contents(member, in_list) for member in column.flatten())
    if pa.types.is_map(kind):
        return _contents(map_entries(column), in_list)
    size = _VALUE_BYTES * (len(column) - column.null_count) if in_list else 0
    if pa.types.is_list(kind):
        if pc.max(pc.list_value_length(column)).as_py():  # for some types, Arrow needs an item
            size += _contents(column.flatten(), in_list=True)
    elif pa.types.is_string(kind) or pa.types.is_binary(kind):
        size += pc.sum(pc.binary_length(column)).as_py() or 0
    return int(size)
