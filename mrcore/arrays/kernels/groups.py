"""Records grouped by key, as combiners and reducers see them."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Flags, Indices, Numbers, array, batch_of, decoded, filled
from mrcore.arrays.kernels import folds, totals
from mrcore.arrays.kernels.gather import take, take_values
from mrcore.arrays.kernels.numbering import number_keys
from mrcore.arrays.kernels.runs import run_starts
from mrcore.arrays.kernels.sorting import Ranks, ranks_of, sort_ranks
from mrcore.arrays.loops import loops

Column: TypeAlias = str | pa.Array | Numbers
"""The name of a field, or a value for each record."""


class Members:
    """Records that each belong to a numbered group, with sums and the like by group.

    Each summary gives an Arrow array with one value a group. It skips nulls, and is null for a
    group with no values.
    """

    def __init__(self, records: Batch, ids: Indices, firsts: Indices) -> None:
        self.records, self.ids, self._firsts = records, ids, firsts

    def __len__(self) -> int:
        return len(self._firsts)

    def __getitem__(self, column: Column) -> pa.Array:
        if isinstance(column, np.ndarray):
            return array(column)
        if not isinstance(column, str):
            return column
        # With no records at all, there may have been no telling what their fields would be.
        if not len(self.records) and column not in self.records.schema.names:
            return pa.nulls(0)
        values = self.records[column]
        return values.dictionary_decode() if pa.types.is_dictionary(values.type) else values

    def of_each(self, per_group: pa.Array | Numbers) -> pa.Array:
        """For each record, the value of its group."""
        return take_values(self[per_group], self.ids)

    def count(self, column: Column) -> pa.Array:
        """The number of values that are not null."""
        return array(folds.count(*self._to_fold(column)))

    def first(self, column: Column) -> pa.Array:
        values = self[column]
        if len(values) and not values.null_count:
            return take_values(values, self._first_rows())
        return folds.first(values, self.ids, len(self))

    def min(self, column: Column) -> pa.Array:
        return folds.extreme(*self._to_fold(column), greatest=False)

    def max(self, column: Column) -> pa.Array:
        return folds.extreme(*self._to_fold(column), greatest=True)

    def sum(self, column: Column) -> pa.Array:
        """The sum of numbers, flags, durations or `totals`. One that does not fit is an error."""
        values, ids, groups = self._to_fold(column)
        add = totals.add if totals.is_total(values) else folds.add
        return add(values, ids, groups)

    def total(self, column: Column) -> pa.Array:
        """The sum of counts: like `sum`, but 0 for a group with no values."""
        values, ids, groups = self._to_fold(column)
        sums = folds.add(values if values.type == pa.int64() else values.cast("int64"), ids, groups)
        return array(filled(sums)) if sums.null_count else sums

    def _first_rows(self) -> Indices:
        return self._firsts

    def _to_fold(self, column: Column) -> tuple[pa.Array, Indices, int]:
        """The arguments of a fold for which the order of the values does not matter."""
        return self[column], self.ids, len(self)


class Groups(Members):
    """A batch in which records with equal keys are neighbours, with sums and the like by group.

    It has the summaries of `Members`: `count`, `first`, `min`, `max`, `sum` and `total`.
    With no key, there is exactly one group, even of no records.

    >>> groups = Groups(pa.record_batch({"tag": ["a", "a", "b"], "n": [1, 2, None]}), ["tag"])
    >>> groups.sum("n").to_pylist(), groups.sizes.tolist()
    ([3, None], [2, 1])
    """

    def __init__(self, records: Batch, by: Sequence[str]) -> None:
        self.records, self.by = records, tuple(by)

    @cached_property
    def starts(self) -> Indices:
        """The row at which each group begins."""
        if not self.by:
            return np.zeros(1, np.int64)
        return np.flatnonzero(self._begins)

    @cached_property
    def sizes(self) -> Indices:
        """The number of records in each group."""
        return np.diff(self.starts, append=len(self.records))

    @cached_property
    def ids(self) -> Indices:  # type: ignore[override]
        """The group of each record: `per_group[groups.ids]` gives each its group's value."""
        if len(self) == len(self.records):
            return np.arange(len(self))
        ids = np.cumsum(self._begins, dtype=np.int64)
        ids -= 1
        return ids

    @property
    def keys(self) -> Batch:
        """The key of each group."""
        keys = self.records.select(self.by)
        return keys if len(self) == len(keys) else take(keys, self.starts)

    @property
    def members(self) -> Members:
        """The same groups, with their records in whatever order costs nothing.

        Arithmetic on whole columns is faster on these, since no record has to be moved.
        """
        return self

    def __len__(self) -> int:
        return len(self.starts)

    def pieces(self) -> Iterator[Groups]:
        """These groups, or consecutive pieces of a single group that is too large for memory.

        A reducer that reads only `pieces`, as often as it likes, works for a key of any size.
        """
        yield self

    def head(self, count: int) -> Batch:
        """The first `count` records of each group."""
        rows = np.flatnonzero(np.arange(len(self.ids)) - self.starts[self.ids] < count)
        return self.records if len(rows) == len(self.ids) else take(self.records, rows)

    def heads(self, counts: int | Indices) -> Iterator[Batch]:
        """`head` for a reducer: in pieces, so a group may exceed memory. Each may have a count."""
        wanted = counts if np.ndim(counts) else np.full(len(self), min(int(counts), 2**62))
        for piece in self.pieces():
            places = np.arange(len(piece.records)) - piece.starts[piece.ids]
            kept = places < np.take(wanted, piece.ids)
            yield piece.records if kept.all() else take(piece.records, np.flatnonzero(kept))
            wanted = wanted - piece.sizes
            if (wanted <= 0).all():
                break

    def lists(self, column: Column) -> pa.Array:
        """All the values of each group, nulls included, as a list."""
        offsets = np.append(self.starts, self.sizes.sum()).astype(np.int32)
        return pa.ListArray.from_arrays(array(offsets), self[column])

    def select(self, names: Mapping[str, str]) -> Groups:
        """The same groups, with only their keys and these fields, renamed `{old: new}`."""
        selected = Groups(_selected(self.records, self.by, names), self.by)
        selected.starts, selected.ids = self.starts, self.ids
        return selected

    def _first_rows(self) -> Indices:
        return self.starts

    @cached_property
    def _begins(self) -> Flags:
        return run_starts(self.records, self.by)


class HashedGroups(Groups):
    """The groups of a batch in any order, numbered by a hash table as their keys first come.

    Summaries of named fields fold the records where they are. The records are moved only
    for a caller that needs each group's side by side: in the order of `order_by`, or as they came.
    """

    def __init__(
        self,
        batch: Batch,
        by: Sequence[str],
        order_by: Sequence[str] = (),
        descending: Sequence[bool] = (),
    ) -> None:
        self.by, self._order_by, self._descending = tuple(by), order_by, descending
        ids, self._firsts = number_keys(batch, by)
        self._members = Members(batch, ids, self._firsts)
        self._columns: dict[str, pa.Array] = {}

    @property
    def members(self) -> Members:
        return self._members

    @cached_property
    def records(self) -> Batch:
        return self._take(self._rows)

    @cached_property
    def starts(self) -> Indices:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def sizes(self) -> Indices:
        return np.bincount(self._members.ids, minlength=len(self))

    @property
    def keys(self) -> Batch:
        return decoded(take(self._members.records.select(self.by), self._firsts))

    def __len__(self) -> int:
        return len(self._firsts)

    def __getitem__(self, column: Column) -> pa.Array:
        if not isinstance(column, str):
            return super().__getitem__(column)
        if column not in self._columns:
            self._columns[column] = take_values(self._members[column], self._rows)
        return self._columns[column]

    def first(self, column: Column) -> pa.Array:
        if isinstance(column, str) and not self._order_by:
            return self._members.first(column)
        return super().first(column)

    def head(self, count: int) -> Batch:
        ids = self._members.ids
        if not self._order_by and count == 1:
            return self._take(self._firsts)
        keeps_few = 0 < count * len(self) <= len(ids) // 2
        if not (self._order_by and keeps_few):
            places = np.arange(len(ids)) - self.starts[self.ids]
            return self._take(self._rows[places < count])
        # A heap for each group finds the few records that can be among the group's first.
        words = next(ranks_of([self._members[self._order_by[0]]], self._descending)).words
        limits = loops.kth_least(ids, words, len(self), count)
        candidates = np.flatnonzero(words <= loops.take_words(limits, ids))
        rows = candidates[self._sorted(candidates)]
        sizes = np.bincount(ids[rows], minlength=len(self))
        places = np.arange(len(rows)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return self._take(rows[places < count])

    def select(self, names: Mapping[str, str]) -> Groups:
        if self._order_by:
            return super().select(names)
        selected, members = copy.copy(self), self._members
        selected._members = Members(
            _selected(members.records, self.by, names), members.ids, self._firsts
        )
        selected._columns = {}
        vars(selected).pop("records", None)  # the cached property
        return selected

    @cached_property
    def ids(self) -> Indices:  # type: ignore[override]
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def _rows(self) -> Indices:
        """The rows of the batch, group by group."""
        if self._order_by:
            return self._sorted(np.arange(len(self._members.ids)))
        return loops.order_by_group(self._members.ids, len(self))[0]

    def _sorted(self, rows: Indices) -> Indices:
        """The order that puts these rows group by group, and each group in its own order."""
        groups = Ranks(self._members.ids[rows].view(np.uint64), len(self))
        fields = [take_values(self._members[name], rows) for name in self._order_by]
        return sort_ranks(itertools.chain([groups], ranks_of(fields, self._descending)), len(rows))

    def _take(self, rows: Indices) -> Batch:
        return decoded(take(self._members.records, rows))

    def _to_fold(self, column: Column) -> tuple[pa.Array, Indices, int]:
        if isinstance(column, str):
            return self._members._to_fold(column)
        return super()._to_fold(column)


def _selected(batch: Batch, by: Sequence[str], names: Mapping[str, str]) -> Batch:
    keys = {name: batch[name] for name in by}
    return batch_of(keys | {new: batch[old] for old, new in names.items()}, len(batch))
