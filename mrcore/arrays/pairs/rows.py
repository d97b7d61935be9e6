"""The rows that carry a job's pairs through the shuffle. A row is a key and a run of its values.

| Field | Holds |
|---|---|
| `group` | Bytes that are equal, and sort, as the keys do |
| `key` | The packed key that the reducer gets |
| `values`, `count` | Some packed values, one after another, and how many they are |
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import (
    Batch,
    Indices,
    Numbers,
    array,
    batch_of,
    columns_of,
    numbers,
    text_buffers,
    with_columns,
)
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.kernels.numbering import number_texts
from mrcore.arrays.pairs import loops
from mrcore.arrays.pairs.pickling import Pickling
from mrcore.arrays.values.python_keys import sort_code

if TYPE_CHECKING:
    from mrcore.arrays.pairs.twin import Buffer, Calls, Piece


def take_rows(buffer: Buffer) -> Batch:
    """Empty a buffer. The keys come in the order in which they were first seen."""
    *parts, counts = buffer.empty()
    group, key, values = _binary(*parts[:2]), _binary(*parts[2:4]), _binary(*parts[4:])
    count = np.frombuffer(counts, np.int32)
    return batch_of({"group": group, "key": key, "values": values, "count": count})


def distinct_runs(rows: Batch) -> tuple[Batch, Indices | None]:
    """The first row with each distinct run of values, and each row's place among those rows.

    A pickled value may bring code of its own, so if there may be one, all rows count as distinct.
    """
    if not len(rows) or b"P" in _data(rows["values"]):
        return rows, None
    places, firsts = number_texts(rows["values"])
    return take(rows, firsts), places


def with_values(rows: Batch, calls: Calls, places: Indices | None, pickling: Pickling) -> Batch:
    """The rows, each with what a call yields for its values. A row with no values is dropped.

    `places` has the number of each row's call. If it is None, each row has a call of its own.
    """
    offsets, data, counts = loops.pack_runs(calls, pickling.dumps)
    runs = batch_of({"values": _binary(offsets, data), "count": np.frombuffer(counts, np.int32)})
    rows = with_columns(rows, columns_of(runs if places is None else take(runs, places)))
    count = numbers(rows["count"])
    return rows if count.all() else rows.filter(array(count > 0))


def count_pairs(rows: Batch) -> int:
    return int(numbers(rows["count"]).sum(dtype=np.int64))


def bytes_of_pairs(rows: Batch) -> int:
    """What the pairs would take if each value had its own copy of the key."""
    key_sizes = np.diff(_offsets(rows["key"])).astype(np.int64)
    return int((key_sizes * numbers(rows["count"])).sum()) + int(np.ptp(_offsets(rows["values"])))


def sort_codes(keys: list[Any]) -> pa.Array:
    return _binary(*loops.code_each(keys, sort_code))


def packed(values: list[Any], pickling: Pickling) -> pa.Array:
    return _binary(*loops.pack_each(values, pickling.dumps))


def unpacked(column: pa.Array, pickling: Pickling) -> list[Any]:
    return loops.unpack_all(_data(column), pickling.loads)


def joined(first: pa.Array, second: pa.Array) -> pa.Array:
    """Each row's bytes, one column's after the other's."""
    nothing = _binary(bytes(4 * len(first) + 4), b"")
    return pc.binary_join_element_wise(first, second, nothing)


def within_groups(codes: pa.Array, groups: pa.Array) -> pa.Array:
    """Shorter codes, which give the same order to the rows of any one group."""
    code_sizes, group_sizes = (np.diff(_offsets(each)).tobytes() for each in (codes, groups))
    return _binary(*loops.within_groups(code_sizes, _data(codes), group_sizes, _data(groups)))


def first_rows(groups: pa.Array) -> Indices:
    """Where each run of equal groups begins, in a column that is not empty."""
    return np.append(0, np.flatnonzero(numbers(pc.not_equal(groups[1:], groups[:-1]))) + 1)


def by_row(rows: Batch) -> Piece:
    """For `Groups`: each row as a key of its own."""
    offsets = _offsets(rows["values"])
    return _data(rows["key"]), _data(rows["values"]), (offsets - offsets[0]).tobytes()


def by_group(rows: Batch, starts: Indices) -> Piece:
    """For `Groups`: a key for each of the `starts`. Earlier rows continue the previous key."""
    keys = rows["key"] if len(starts) == len(rows) else rows["key"].take(array(starts))
    offsets = _offsets(rows["values"])
    bounds = offsets[np.append(starts, len(rows))] - offsets[0]
    return _data(keys), _data(rows["values"]), bounds.tobytes()


def each_row(rows: Batch, pickling: Pickling) -> Iterator[tuple[Any, list[Any]]]:
    """Each row's key and values, for a look at a few."""
    for at, key in enumerate(unpacked(rows["key"], pickling)):
        yield key, unpacked(rows["values"][at : at + 1], pickling)


def last_pair(rows: Batch, pickling: Pickling) -> tuple[Any, Any]:
    """The last row's key, and its first value."""
    groups = loops.Groups([by_row(rows[-1:])], pickling.loads, None, False)  # type: ignore[arg-type]
    key, values = next(groups)
    return key, next(values)


def _binary(offsets: bytes, data: bytes) -> pa.Array:
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.binary(), len(offsets) // 4 - 1, buffers)


def _offsets(column: pa.Array) -> Numbers:
    return text_buffers(column)[0]


def _data(column: pa.Array) -> bytes:
    """The bytes of all the rows, one after another."""
    offsets, data = text_buffers(column)
    return bytes(memoryview(data)[offsets[0] : offsets[-1]])
