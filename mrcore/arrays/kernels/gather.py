"""Gathering: the records at some rows, in that order."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Indices, array, batch_of, numbers
from mrcore.arrays.loops import loops
from mrcore.arrays.values.keys import is_fixed

FEW = 4096
"""For fewer rows than this, one call of Arrow's own `take` is the fastest way."""


def take(batch: Batch, rows: Indices) -> Batch:
    """The records at these rows."""
    if not batch.num_columns:
        return batch_of({}, len(rows))
    if len(rows) < FEW:
        return batch.take(array(rows))
    return Batch.from_arrays([take_values(column, rows) for column in batch], schema=batch.schema)


def take_values(column: pa.Array, rows: Indices) -> pa.Array:
    """The values at these rows."""
    kind = column.type
    if len(rows) < FEW or rows.itemsize != 8:
        return column.take(array(rows))
    if len(column) == column.null_count > 0:
        return pa.nulls(len(rows), kind)
    if pa.types.is_struct(kind) and kind.num_fields and not column.null_count:
        members = [take_values(member, rows) for member in column.flatten()]
        return pa.StructArray.from_arrays(members, fields=list(kind))
    if kind in (pa.string(), pa.binary()):
        taken = loops.take_texts(column, rows)
    elif is_fixed(kind) and kind.bit_width == 64:
        taken = array(loops.take_words(numbers(column), rows)).view(kind)
    else:
        return column.take(array(rows))
    if not column.null_count:
        return taken
    validity = column.is_valid().take(array(rows)).buffers()[1]
    return pa.Array.from_buffers(kind, len(rows), [validity, *taken.buffers()[1:]])


def expand_ranges(firsts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Ranges of `counts` rows from `firsts`, in full: each row's range, and the row itself.

    >>> [part.tolist() for part in expand_ranges(np.array([7, 0, 3]), np.array([2, 0, 1]))]
    [[0, 0, 2], [7, 8, 3]]
    """
    if counts.max(initial=0) <= 1:
        ranges = np.flatnonzero(counts)
        return ranges, firsts if len(ranges) == len(firsts) else firsts[ranges]
    ranges = np.repeat(np.arange(len(counts)), counts)
    return ranges, (firsts + counts - np.cumsum(counts))[ranges] + np.arange(len(ranges))
