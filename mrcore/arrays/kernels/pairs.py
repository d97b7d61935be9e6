"""From the row numbers of pairs to records, in batches of bounded size."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch, Flags, Indices, array, filled, numbers, only
from mrcore.arrays.kernels.gather import expand_ranges, take
from mrcore.arrays.lazy import cached_property

ABSENT = -1
"""The row number of the partner that an unmatched record lacks."""

_PAIR_BYTES = 32
"""About how many bytes of row numbers it takes to make one pair."""


class Side:
    """The records that one half of each pair is taken from."""

    def __init__(self, records: Batch) -> None:
        self.records = records

    @cached_property
    def _sizes(self) -> Indices | int:
        """The bytes of each record, or one number if all are alike. A mean hides huge records."""
        return sum(map(_sizes, self.records.columns), 0)

    @cached_property
    def _largest(self) -> int:
        return int(np.max(self._sizes, initial=0))

    def _sizes_at(self, rows: Indices) -> Indices:
        if isinstance(self._sizes, int):
            return np.full(len(rows), self._sizes)
        return np.where(rows == ABSENT, 0, self._sizes[rows])

    def _take(self, rows: Indices) -> Batch:
        """The records at these rows, and a record of nulls for `ABSENT`."""
        if not len(rows) or not self.records.num_columns:
            return take(self.records, rows)
        if rows.min() == ABSENT:
            return self.records.take(only(rows != ABSENT, rows))
        if rows[-1] - rows[0] == len(rows) - 1 and (np.diff(rows) == 1).all():
            return self.records.slice(rows[0], len(rows))
        return take(self.records, rows)


class Pairs(NamedTuple):
    """Pairs in brief: each of the `lefts` goes with `counts` consecutive rows, from `firsts`."""

    lefts: Indices
    firsts: Indices
    counts: Indices

    def with_lefts_alone(self, alone: Flags) -> Pairs:
        """With a pair of each of these left records and no right one."""
        return Pairs(self.lefts, np.where(alone, ABSENT, self.firsts), self.counts + alone)

    def with_rights_alone(self, alone: Flags, firsts: Indices) -> Pairs:
        """With a pair of no left record and each of these right ones, in the order of the keys.

        `firsts` says, for each left record, how many right records have a lesser key.
        """
        rows = np.flatnonzero(alone)
        added = Pairs(np.full_like(rows, ABSENT), rows, np.ones_like(rows))
        places = np.searchsorted(firsts, rows, "right")
        return Pairs(*(np.insert(old, places, new) for old, new in zip(self, added, strict=True)))

    def records(self, left: Side, right: Side, size: int) -> Iterator[tuple[Batch, Batch, Indices]]:
        """Both halves of every pair, and the left rows, about `size` bytes at a time.

        There is at least one batch, which is empty only if there are no pairs.
        """
        for lefts, rights in self._rows(max(size // _PAIR_BYTES, 1)):
            if len(lefts) * (left._largest + right._largest) <= size:
                cuts = [0, len(lefts)]
            else:
                cuts = cut_by_size(left._sizes_at(lefts) + right._sizes_at(rights), size)
            for start, stop in itertools.pairwise(cuts):
                some = lefts[start:stop]
                yield left._take(some), right._take(rights[start:stop]), some

    def _rows(self, most: int) -> Iterator[tuple[Indices, Indices]]:
        """The left and right row of every pair, in order, up to `most` at a time."""
        total = int(self.counts.sum())
        if total <= most:
            runs, rights = expand_ranges(self.firsts, self.counts)
            yield self.lefts[runs], rights
            return
        ends = np.cumsum(self.counts)
        starts = ends - self.counts
        for start in range(0, total, most):
            stop = min(start + most, total)
            some = slice(np.searchsorted(ends, start, "right"), np.searchsorted(starts, stop))
            skipped = np.maximum(start - starts[some], 0)
            counts = np.minimum(ends[some], stop) - starts[some] - skipped
            runs, rights = expand_ranges(self.firsts[some] + skipped, counts)
            yield self.lefts[some][runs], rights


def cut_by_size(sizes: Indices, size: int) -> list[int]:
    """Where to cut items of these sizes into pieces of about `size`, from 0 to the end."""
    pieces = np.cumsum(sizes) // size
    return [0, *(np.flatnonzero(np.diff(pieces)) + 1).tolist(), len(sizes)]


def nested(
    left: Batch, right: Batch, firsts: Indices, counts: Indices, size: int
) -> Iterator[tuple[Batch, pa.Array]]:
    """The left records, each with a list of its right ones, about `size` bytes at a time."""
    sizes = Side(right)._sizes_at(np.arange(len(right)))
    before = np.append(0, np.cumsum(sizes))
    # Left records that share a key each get a copy of the list, so a batch holds few of them.
    cuts = cut_by_size(before[firsts + counts] - before[firsts], min(size, before[-1] + (1 << 15)))
    for start, stop in itertools.pairwise(cuts):
        _, rows = expand_ranges(firsts[start:stop], counts[start:stop])
        offsets = np.append(0, np.cumsum(counts[start:stop])).astype(np.int32)
        items = Side(right)._take(rows).to_struct_array()
        yield left[start:stop], pa.ListArray.from_arrays(array(offsets), items)


def _sizes(column: pa.Array) -> Indices | int:
    kind = column.type
    if not len(column):
        return 0
    if pa.types.is_string(kind) or pa.types.is_binary(kind):
        return filled(pc.binary_length(column)).astype(np.int64) + 4
    if pa.types.is_struct(kind):
        return sum(map(_sizes, column.flatten()), 0)
    if pa.types.is_list(kind):
        offsets = numbers(column.offsets)
        items = column.values[offsets[0] : offsets[-1]]
        before = np.cumsum(np.append(0, np.broadcast_to(_sizes(items), len(items))))
        sizes: Indices = np.diff(before[offsets - offsets[0]]) + 4
        return sizes
    return int(column.nbytes // len(column))
