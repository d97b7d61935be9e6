"""Arrow's other layouts of the same values: dictionaries, views and large types."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.types import plain


def in_plain_type(column: pa.Array) -> pa.Array:
    """The same values in their `plain` type."""
    kind = plain(column.type)
    return column if kind == column.type else without_list_views(column).cast(kind)


def without_list_views(column: pa.Array) -> pa.Array:
    """The same values, at any depth without the layouts that Arrow's cast gets wrong or lacks.

    It makes invalid lists of list views, and cannot decode a dictionary of views or of intervals.
    """
    kind = column.type
    if pa.types.is_dictionary(kind):
        return in_plain_type(column.dictionary).take(column.indices)
    if not kind.num_fields or not any(name in str(kind) for name in ("list_view<", "dictionary<")):
        return column
    if pa.types.is_struct(kind):
        children = list(map(without_list_views, column.flatten()))
        return pa.StructArray.from_arrays(children, [f.name for f in kind], mask=column.is_null())
    if pa.types.is_map(kind):
        keys, items = without_list_views(column.keys), without_list_views(column.items)
        return pa.MapArray.from_arrays(
            column.offsets.take(np.arange(len(column) + 1)), keys, items, mask=column.is_null()
        )
    lengths = pc.list_value_length(column).fill_null(0).to_numpy()
    offsets = np.append(0, lengths.cumsum()).astype(np.int32)
    items = without_list_views(column.flatten())
    return pa.ListArray.from_arrays(offsets, items, mask=column.is_null())
