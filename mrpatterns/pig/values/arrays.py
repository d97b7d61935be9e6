"""Small tools for Arrow arrays. They avoid `pa.array`, which spends 0.2 s importing pandas."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from mrcore import plan

Numbers = npt.NDArray[Any]


def only(valid: Numbers, values: pa.Array | Numbers) -> pa.Array:
    """The values where `valid`, and null elsewhere."""
    column = plan.array(values) if isinstance(values, np.ndarray) else values
    if valid.all():
        return column
    if column.type.num_fields or column.null_count or column.offset:
        return column.take(only(valid, np.arange(len(column))))
    buffers = [plan.array(valid).buffers()[1], *column.buffers()[1:]]
    return pa.Array.from_buffers(column.type, len(column), buffers)


def constant(text: str, like: pa.Array) -> pa.Scalar:
    """Text as a scalar, in the type of a column of text or bytes."""
    return plan.binary([text.encode()]).view(like.type)[0]


def sizes(lists: pa.Array) -> Numbers:
    """The length of each list, or 0 for null."""
    lengths = plan.numbers(pc.list_value_length(lists))
    return np.where(plan.present(lists), lengths, 0).astype(np.int64)


def owners(lists: pa.Array) -> Numbers:
    """For each item of `lists.flatten()`, the row of its list."""
    return np.repeat(np.arange(len(lists)), sizes(lists))


def places(counts: Numbers) -> Numbers:
    """For lists of these lengths, the place of each item within its own list.

    >>> places(np.array([2, 0, 3])).tolist()
    [0, 1, 0, 1, 2]
    """
    return np.asarray(np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts))


def lists_of(items: pa.Array, counts: Numbers, valid: Numbers | None = None) -> pa.Array:
    """The items, cut into lists of these lengths. A list that is not `valid` is null."""
    offsets = plan.array(np.append(0, np.cumsum(counts)).astype(np.int32))
    nulls = None if valid is None else plan.array(~valid)
    return pa.ListArray.from_arrays(offsets, items, mask=nulls)


def structs_of(
    columns: Sequence[pa.Array], names: Sequence[str], valid: Numbers | None = None
) -> pa.Array:
    nulls = None if valid is None else plan.array(~valid)
    return pa.StructArray.from_arrays(columns, names=names, mask=nulls)


def item_at(position: int, lists: pa.Array) -> pa.Array:
    """One item of each list, or null where the list is too short."""
    starts = plan.numbers(lists.offsets)[:-1]
    return lists.values.take(only(sizes(lists) > position, starts.astype(np.int64) + position))


def entries(maps: pa.Array) -> pa.Array:
    """Maps as lists of structs of `key` and `value`."""
    entry = pa.struct({"key": maps.type.key_type, "value": maps.type.item_type})
    return maps.cast(pa.list_(entry))


def sliced(lists: pa.Array, start: int) -> pa.Array:
    """Each list without its first items."""
    return pc.list_slice(lists, start) if start else lists


def singletons(column: pa.Array) -> pa.Array:
    """Each value as a list of one."""
    return lists_of(column, np.ones(len(column), np.int64))
