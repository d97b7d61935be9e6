"""Grouping by hashing: records stay where they are, and each gets the number of its group."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Indices, Parts, batch_of, concat, conform, decoded
from mrcore.arrays.kernels.gather import take, take_values
from mrcore.arrays.kernels.groups import Column, Groups, Members
from mrcore.arrays.kernels.numbering import KeyTable
from mrcore.arrays.kernels.sorting import Ranks, ranks_of, sort_ranks
from mrcore.arrays.lazy import cached_property
from mrcore.arrays.loops import loops
from mrcore.arrays.types import unify

SMALL_BATCH = 1 << 18
"""Batches of fewer bytes are better joined first, as each costs a call of every fold."""


class GroupTable:
    """Batches that are held as they come, and one hash table that numbers all their keys.

    `keep_only` replaces the batches with a combiner's result, and the table goes on. So a key is
    put in once, however often its group is combined.
    """

    def __init__(
        self, by: Sequence[str], order_by: Sequence[str] = (), descending: Sequence[bool] = ()
    ) -> None:
        self.by, self.order_by, self.descending = tuple(by), order_by, descending
        self.clear()

    def clear(self) -> None:
        self._table = KeyTable(self.by)
        self._batches: list[tuple[Batch, Indices]] = []
        self._keys: list[Batch] = []
        self._firsts: list[Indices] = []
        self.records = self._count = 0

    def __len__(self) -> int:
        """The number of groups."""
        return self._count

    @property
    def nbytes(self) -> int:
        """The memory of the hash table, without the batches."""
        return self._table.nbytes

    def add(self, batch: Batch) -> None:
        if not len(batch):  # it may still show a field that the others lack
            self._batches.append((batch, np.zeros(0, np.int64)))
            return
        keys = batch.select(self.by)
        if self._keys and _plain_types(keys) != self._keys[0].schema.types:
            batch = self._with_one_key_type(batch)
            keys = batch.select(self.by)
        ids, firsts = self._table.number(keys)
        if len(firsts):
            self._keys.append(decoded(keys if len(firsts) == len(keys) else take(keys, firsts)))
            self._firsts.append(firsts + self.records)
        self._batches.append((batch, ids))
        self.records, self._count = self.records + len(batch), self._count + len(firsts)

    def groups(self) -> HashedGroups:
        """The groups of all that is held, which must be at least one record."""
        self._keys, self._firsts = [concat(self._keys)], [np.concatenate(self._firsts)]
        members = _Scattered(list(self._batches), self._keys[0], self._firsts[0])
        return HashedGroups(members, self.order_by, self.descending)

    def keep_only(self, combined: Batch) -> None:
        """Hold these records, which stand for the `groups`, in place of all the batches."""
        (keys,) = self._keys
        if len(combined) == len(keys) and combined.select(self.by).equals(keys):
            ids = np.arange(len(keys))
            self._batches, self._firsts, self.records = [(combined, ids)], [ids], len(ids)
        else:
            self.clear()
            self.add(combined)

    def _with_one_key_type(self, batch: Batch) -> Batch:
        """The batch in the table's key types or, if those must widen, with all that was held."""
        batch, known = decoded(batch), self._keys[0].schema
        if unify([known, batch.select(self.by).schema]) == known:
            fields = [known.field(f.name) if f.name in self.by else f for f in batch.schema]
            return conform(batch, pa.schema(fields))
        everything = concat([*(held for held, _ in self._batches), batch])
        self.clear()
        return everything


def _plain_types(batch: Batch) -> list[pa.DataType]:
    return [k.value_type if pa.types.is_dictionary(k) else k for k in batch.schema.types]


class _Scattered(Members):
    """Members in several batches, which are joined only for a caller that needs them whole."""

    def __init__(
        self,
        batches: Sequence[tuple[Batch, Indices]],
        keys: Batch,
        firsts: Indices,
        stored_as: Mapping[str, str] | None = None,
    ) -> None:
        self._batches, self.keys, self._firsts = batches, keys, firsts
        if stored_as is None:
            schemas = [batch.schema for batch, _ in batches]
            others = [schema for schema in schemas[1:] if schema != schemas[0]]
            stored_as = {name: name for schema in [schemas[0], *others] for name in schema.names}
        self._stored_as = stored_as
        """The name in the batches of each field. `select` only changes this."""
        self._columns: dict[str, pa.Array] = {}

    @property
    def fields(self) -> list[str]:
        return list(self._stored_as)

    @cached_property
    def records(self) -> Batch:
        return batch_of({name: self._field(name) for name in self.fields}, len(self.ids))

    @cached_property
    def ids(self) -> Indices:  # type: ignore[override]
        each = [ids for _, ids in self._batches]
        return np.concatenate(each) if each[1:] else each[0]

    def select(self, names: Mapping[str, str]) -> _Scattered:
        stored_as = {new: self._stored_as[old] for old, new in names.items()}
        return _Scattered(self._batches, self.keys, self._firsts, stored_as)

    def with_values(self, columns: Mapping[str, Any]) -> Groups:
        arrays = {n: pa.array(c) if isinstance(c, list) else c for n, c in columns.items()}
        records = batch_of(arrays, len(self.ids))
        return HashedGroups(_Scattered([(records, self.ids)], self.keys, self._firsts))

    def _field(self, name: str) -> pa.Array:
        if name not in self._columns:
            pieces = [batch_of({name: values}) for values, _ in self._parts_of(name)]
            self._columns[name] = decoded(concat(pieces))[name]
        return self._columns[name]

    def _parts_of(self, name: str) -> Parts:
        if name not in self._stored_as:
            raise KeyError(f'Field "{name}" does not exist in schema')
        stored, parts = self._stored_as[name], []
        for batch, ids in self._batches:
            at = batch.schema.get_field_index(stored)
            parts.append((batch.column(at) if at >= 0 else pa.nulls(len(batch)), ids))
        return parts

    def _parts(self, column: Column, any_precision: bool = False) -> Parts:
        if isinstance(column, str):
            parts = self._parts_of(column)
            first, *others = dict.fromkeys(values.type for values, _ in parts)
            alike = all(any_precision and _differ_in_precision(first, kind) for kind in others)
            if alike and not pa.types.is_dictionary(first):
                return parts
        return super()._parts(column)


def _differ_in_precision(a: pa.DataType, b: pa.DataType) -> bool:
    """Whether two types differ at most in how many digits their decimals may have."""
    if pa.types.is_struct(a) and pa.types.is_struct(b) and a.names == b.names:
        return all(_differ_in_precision(x.type, y.type) for x, y in zip(a, b, strict=True))
    return bool(
        a == b or (pa.types.is_decimal(a) and pa.types.is_decimal(b) and a.scale == b.scale)
    )


class HashedGroups(Groups):
    """The groups of a `GroupTable`, in the order in which their keys first came.

    Summaries of named fields fold the records where they are. The records are moved only
    for a caller that needs each group's side by side: in the order of `order_by`, or as they came.
    """

    def __init__(
        self, members: _Scattered, order_by: Sequence[str] = (), descending: Sequence[bool] = ()
    ) -> None:
        self.by, self._members = tuple(members.keys.schema.names), members
        self._order_by, self._descending = order_by, descending
        self._columns: dict[str, pa.Array] = {}

    @property
    def members(self) -> Members:
        return self._members

    @property
    def fields(self) -> list[str]:
        return self._members.fields

    @cached_property
    def records(self) -> Batch:
        return self._take(self._rows)

    @cached_property
    def starts(self) -> Indices:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def sizes(self) -> Indices:
        return np.bincount(self._members.ids, minlength=len(self))

    @cached_property
    def ids(self) -> Indices:  # type: ignore[override]
        return np.repeat(np.arange(len(self)), self.sizes)

    @property
    def keys(self) -> Batch:
        return self._members.keys

    def __len__(self) -> int:
        return len(self._members)

    def first(self, column: Column) -> pa.Array:
        if isinstance(column, str) and not self._order_by:
            return self._members.first(column)
        return super().first(column)

    def head(self, count: int) -> Batch:
        if not self._order_by and count == 1:
            return self._take(self._members._first_rows())
        ids = self._members.ids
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
        selected, keys = copy.copy(self), {name: name for name in self.fields if name in self.by}
        selected._members = self._members.select(keys | dict(names))
        selected._columns = {}
        vars(selected).pop("records", None)  # the cached property
        return selected

    @cached_property
    def _rows(self) -> Indices:
        """The rows of the members, group by group."""
        if self._order_by:
            return self._sorted(np.arange(len(self._members.ids)))
        return loops.order_by_group(self._members.ids, len(self))[0]

    def _sorted(self, rows: Indices) -> Indices:
        """The order that puts these rows group by group, and each group in its own order."""
        groups = Ranks(self._members.ids[rows].view(np.uint64), len(self))
        fields = [take_values(self._members[name], rows) for name in self._order_by]
        return sort_ranks(itertools.chain([groups], ranks_of(fields, self._descending)), len(rows))

    def _take(self, rows: Indices) -> Batch:
        return take(self._members.records, rows)

    def _field(self, name: str) -> pa.Array:
        if name not in self._columns:
            self._columns[name] = take_values(self._members[name], self._rows)
        return self._columns[name]

    def _parts(self, column: Column, any_precision: bool = False) -> Parts:
        if isinstance(column, str):
            return self._members._parts(column, any_precision)
        return super()._parts(column)
