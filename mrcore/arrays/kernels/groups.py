"""Records grouped by key, as combiners and reducers see them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import (
    Batch,
    Flags,
    Indices,
    Numbers,
    Parts,
    array,
    batch_of,
    filled,
    with_columns,
)
from mrcore.arrays.kernels import folds, totals
from mrcore.arrays.kernels.gather import take, take_values
from mrcore.arrays.kernels.runs import run_starts
from mrcore.arrays.lazy import cached_property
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

    @property
    def fields(self) -> list[str]:
        """The names of the records' fields. Asking moves no record."""
        return list(self.records.schema.names)

    def __len__(self) -> int:
        return len(self._firsts)

    def __getitem__(self, column: Column) -> pa.Array:
        if isinstance(column, str):
            return self._field(column)
        return array(column) if isinstance(column, np.ndarray) else column

    def of_each(self, per_group: pa.Array | Numbers) -> pa.Array:
        """For each record, the value of its group."""
        return take_values(self[per_group], self.ids)

    def count(self, column: Column) -> pa.Array:
        """The number of values that are not null."""
        return array(loops.count_values(self._parts(column), len(self)))

    def first(self, column: Column) -> pa.Array:
        values = self[column]
        if len(values) and not values.null_count:
            return take_values(values, self._first_rows())
        return folds.first(values, self.ids, len(self))

    def min(self, column: Column) -> pa.Array:
        return folds.extreme(self._parts(column), len(self), greatest=False)

    def max(self, column: Column) -> pa.Array:
        return folds.extreme(self._parts(column), len(self), greatest=True)

    def sum(self, column: Column) -> pa.Array:
        """The sum of numbers, flags, durations or `totals`. One that does not fit is an error."""
        parts = self._parts(column, any_precision=True)
        add = totals.add if totals.is_total(parts[0][0]) else folds.add
        return add(parts, len(self))

    def total(self, column: Column) -> pa.Array:
        """The sum of counts: like `sum`, but 0 for a group with no values."""
        sums = folds.add(folds.cast(self._parts(column), pa.int64()), len(self))
        return array(filled(sums)) if sums.null_count else sums

    def with_values(self, columns: Mapping[str, Any]) -> Groups:
        """The same groups, whose records have these columns in place of their own fields."""
        rows, ends = loops.order_by_group(self.ids, len(self))
        groups = Groups(take(batch_of(columns, len(rows)), rows), ())
        groups.starts, groups.ids = ends - np.diff(ends, prepend=0), self.ids[rows]
        return groups

    def _field(self, name: str) -> pa.Array:
        # A batch with no records may not know its fields.
        if not len(self.records) and name not in self.records.schema.names:
            return pa.nulls(0)
        values = self.records[name]
        return values.dictionary_decode() if pa.types.is_dictionary(values.type) else values

    def _first_rows(self) -> Indices:
        return self._firsts

    def _batches_of(self, fields: Sequence[str]) -> list[tuple[Batch, Indices]]:
        """`_parts`, for several fields side by side."""
        each = [self._parts(name) for name in fields]
        if len(set(map(len, each))) > 1:
            each = [[(self[name], self.ids)] for name in fields]
        return [
            (
                batch_of({name: part[0] for name, part in zip(fields, parts, strict=True)}),
                parts[0][1],
            )
            for parts in zip(*each, strict=True)
        ]

    def _parts(self, column: Column, any_precision: bool = False) -> Parts:
        """A column for a fold in which the order of the values does not matter.

        The parts have one type. With `any_precision`, their decimals may differ in all but scale.
        """
        return [(self[column], self.ids)]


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
        """`head` in pieces, so a group may exceed memory. `counts` may differ by group."""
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
        return self.with_values({new: self.records[old] for old, new in names.items()})

    def with_values(self, columns: Mapping[str, Any]) -> Groups:
        groups = Groups(with_columns(self.records.select(self.by), columns), self.by)
        groups.starts, groups.ids = self.starts, self.ids
        return groups

    def _first_rows(self) -> Indices:
        return self.starts

    @cached_property
    def _begins(self) -> Flags:
        return run_starts(self.records, self.by)
