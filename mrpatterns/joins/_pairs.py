"""From the row numbers of pairs to joined records, in batches of bounded size."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch

Rows = npt.NDArray[np.int64]

ABSENT = -1
"""The row number of the partner that an unmatched record lacks."""


class Side:
    """The records that one half of each pair is taken from."""

    def __init__(self, records: Batch) -> None:
        self.records = records

    @cached_property
    def sizes(self) -> Rows:
        """The bytes of each record, and last of `ABSENT`. A mean would hide one huge record."""
        sizes = np.zeros(len(self.records) + 1, np.int64)
        for column in self.records.columns:
            sizes[:-1] += _sizes(column)
        return sizes

    def take(self, rows: Rows) -> Batch:
        present = rows != ABSENT
        if not present.all() and self.records.num_columns:
            buffers = [plan.array(values).buffers()[1] for values in (present, rows)]
            return self.records.take(pa.Array.from_buffers(pa.int64(), len(rows), buffers))
        if len(rows) and present[0] and (np.diff(rows) == 1).all():
            return self.records.slice(rows[0], len(rows))
        return plan.take(self.records, rows)


class Runs(NamedTuple):
    """Pairs in brief: each left row goes with `counts` consecutive right rows, from `firsts`."""

    lefts: Rows
    firsts: Rows
    counts: Rows

    def pairs(self, left: Side, right: Side | None = None) -> Iterator[tuple[Rows, Rows]]:
        """The left and right row of every pair, in order, as many at a time as make one batch."""
        size = min(max(plan.Task().memory // 16, 1 << 10), 8 << 20)
        ends = np.cumsum(self.counts)
        starts, total = ends - self.counts, int(self.counts.sum())
        if not total:
            yield self.lefts[:0], self.firsts[:0]
        for start in range(0, total, size // 32):
            stop = min(start + size // 32, total)
            runs = slice(np.searchsorted(ends, start, "right"), np.searchsorted(starts, stop))
            counts = np.minimum(ends[runs], stop) - np.maximum(starts[runs], start)
            lefts = np.repeat(self.lefts[runs], counts)
            rights = np.repeat(self.firsts[runs] - starts[runs], counts) + np.arange(start, stop)
            batch = np.cumsum(left.sizes[lefts] + (right.sizes[rights] if right else 0)) // size
            cuts = np.flatnonzero(np.diff(batch)) + 1
            yield from zip(np.split(lefts, cuts), np.split(rights, cuts), strict=True)


def side_by_side(left: Batch, right: Batch, suffix: str, shared: Collection[str] = ()) -> Batch:
    """The left fields, then the right ones that are not `shared`. A clash gets the suffix."""
    lefts, rights = left.schema.names, [n for n in right.schema.names if n not in shared]
    for name in rights:
        if name in lefts and name + suffix in lefts + rights:
            raise mr.Error(
                f"Both sides have a field {name!r}, and {name + suffix!r} is taken too. "
                "Give another `suffix`, or rename one of them."
            )
    return plan.with_columns(left, {n + suffix if n in lefts else n: right[n] for n in rights})


def check_suffix(suffix: str) -> None:
    if not isinstance(suffix, str) or not suffix:
        raise ValueError(f"suffix must be some text, such as '_right', not {suffix!r}.")


def _sizes(column: pa.Array) -> Rows | int:
    kind = column.type
    if not len(column):
        return 0
    if pa.types.is_string(kind) or pa.types.is_binary(kind):
        lengths = pc.binary_length(column)
        return np.where(plan.numbers(column.is_valid()), plan.numbers(lengths), np.int64(0)) + 4
    if pa.types.is_struct(kind):
        return sum(map(_sizes, column.flatten()), 0)
    if pa.types.is_list(kind):
        offsets = plan.numbers(column.offsets)
        items = column.values[offsets[0] : offsets[-1]]
        before = np.cumsum(np.append(0, np.broadcast_to(_sizes(items), len(items))))
        sizes: Rows = np.diff(before[offsets - offsets[0]]) + 4
        return sizes
    return int(column.nbytes // len(column))
