"""A shortcut through `to_batches`, for as long as the records are plain and all alike.

It exists only in C. Its twin is `to_batches` itself, which takes over at the first other record.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batches, array, batch_of, only
from mrcore.arrays.objects import tuple_members
from mrcore.arrays.pairs import loops
from mrcore.arrays.python import Record, to_batches, to_records

_NUMBERS = {"q": np.int64, "d": np.float64, "T": np.bool_}


def to_batches_quickly(
    records: Iterable[Record], size: int, types: pa.Schema | None, made_by: Callable[..., Any]
) -> Batches:
    """As `to_batches`. The first batches are small, in case only a few records are wanted."""
    records, has_yielded, limit = iter(records), False, min(size, 256)
    while types is None and (take_records := getattr(loops, "take_records", None)):
        names, count, (_, _, columns), unlike = take_records(records, limit)
        limit = min(limit * 8, size)
        arrays = (_array(column, count) for column in columns)
        batch = batch_of(dict(zip(names, arrays, strict=True)) if count else {})
        if unlike:  # that record may have changed the columns' types, so the batch is made again
            records = itertools.chain(to_records(batch), unlike, records)
            break
        if count or not has_yielded:
            has_yielded = True
            yield batch
        if not count:
            return
    yield from to_batches(records, size, types, made_by=made_by)


def _array(column: Any, length: int) -> pa.Array:
    """The first values of a column that `records.h` has described."""
    kind, (valid, offsets, data), children = column
    if kind == "N":
        return pa.nulls(length)
    if kind == "(":
        members = [_array(child, length) for child in children]
        return pa.StructArray.from_arrays(members, tuple_members(len(members)))
    if kind == "[":
        ends = np.frombuffer(offsets, np.int32, length + 1)
        return pa.ListArray.from_arrays(array(ends), _array(children[0], int(ends[-1])))
    if kind == "s":
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
        values = pa.Array.from_buffers(pa.string(), length, buffers)
    else:
        values = array(np.frombuffer(data, _NUMBERS[kind], length))
    return only(np.frombuffer(valid.ljust(length, b"\1"), np.bool_, length), values)
