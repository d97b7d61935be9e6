"""Arrow's list views, which its own cast turns into invalid lists."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def without_list_views(column: pa.Array) -> pa.Array:
    """The same values, with a plain list for each list view at any depth."""
    kind = column.type
    if not kind.num_fields or "list_view<" not in str(kind):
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
