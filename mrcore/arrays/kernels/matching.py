"""Matching: for each record on the left of a join, the records on the right with an equal key.

A key with a null in any field matches nothing.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import (
    Batch,
    Indices,
    Numbers,
    array,
    batch_of,
    decoded,
    numbers,
    present,
)
from mrcore.arrays.kernels.gather import take, take_values
from mrcore.arrays.kernels.numbering import number_texts
from mrcore.arrays.kernels.pairs import Side, cut_by_size
from mrcore.arrays.kernels.sorting import joint_codes
from mrcore.arrays.loops import loops
from mrcore.arrays.values.casts import cast
from mrcore.arrays.values.keys import as_texts, as_words, encoded, has_key, in_one_type


class Matches(NamedTuple):
    """Each left record matches `counts` consecutive right records, from the row `firsts`."""

    firsts: Indices
    counts: Indices


def match_sorted(left: Batch, right: Batch, on: Sequence[Sequence[str]]) -> Matches:
    """The matches of two batches that are sorted by their keys, which `on` names for each.

    For a left record with no match, `firsts` says how many right records have a lesser key.
    """
    firsts, counts = loops.match_sorted(*joint_codes([left, right], on))
    if any(left[name].null_count for name in on[0]):
        counts *= has_key(left, on[0])
    return Matches(firsts, counts)


class Index(Side):
    """A hash index: `records` with equal keys side by side, and a table that finds them.

    >>> users = Index(pa.record_batch({"Id": [4, 7, 4, None]}), ["Id"])
    >>> users.records["Id"].to_pylist()
    [4, 4, 7]
    >>> users.find(pa.record_batch({"Owner": [7, 5, 4]}), ["Owner"]).counts.tolist()
    [1, 0, 2]
    """

    def __init__(self, records: Batch, on: Sequence[str]) -> None:
        self._on = tuple(on)
        if any(records[name].null_count for name in on):
            records = records.filter(array(has_key(records, on)))
        self._keys = records.select(on)
        """Each key once, at the row of its number."""
        kinds = tuple(self._keys.schema.types)
        self._tables = {kinds: (table := _KeyTable())}
        ids, count = table.fill(self._keys.columns, kinds)
        self.unique = count == len(records)
        """Whether no two records have one key."""
        if not self.unique:
            rows, ends = loops.order_by_group(ids.astype(np.int64), count)
            # A key that is not found has the number -1, which picks the 0 at the end.
            self._counts = np.append(np.diff(ends, prepend=0), 0)
            self._firsts = np.append(ends, 0) - self._counts
            records = take(records, rows)
            self._keys = take(records.select(on), self._firsts[:-1])
        super().__init__(records)

    def find(self, batch: Batch, on: Sequence[str]) -> Matches:
        """The records that match each of a batch, whose key fields are `on`."""
        ids = self._numbers(batch, on)
        if self.unique:
            return Matches(np.maximum(ids, 0), (ids >= 0).astype(np.int64))
        return Matches(self._firsts[ids], self._counts[ids])

    def beside(
        self, batch: Batch, on: Sequence[str], unmatched: bool, size: int
    ) -> Iterator[tuple[Batch, Batch]]:
        """For a `unique` index: a batch's records that match, and the record that each matches.

        With `unmatched`, the others come too, beside nulls. A piece adds about `size` bytes.
        """
        rows = self._numbers(batch, on)
        if not unmatched and rows.min(initial=0) < 0:
            matched = np.flatnonzero(rows >= 0)
            batch, rows = take(batch, matched), loops.take_words(rows, matched)
        fits = len(rows) * self._largest <= size
        cuts = [0, len(rows)] if fits else cut_by_size(self._sizes_at(rows), size)
        for start, stop in itertools.pairwise(cuts):
            yield batch[start:stop], self._take(rows[start:stop])

    def _numbers(self, batch: Batch, on: Sequence[str]) -> Indices:
        """The number of each record's key, or -1. In a `unique` index, that is the row."""
        keys = batch.select(on)
        if len(on) == 1 and pa.types.is_dictionary(keys[0].type) and not keys[0].null_count:
            entries = batch_of({on[0]: keys[0].dictionary})
            return np.take(self._numbers(entries, on), numbers(keys[0].indices))
        probes = decoded(keys).columns
        for at, names in enumerate(zip(on, self._on, strict=True)):
            if probes[at].type != self._keys[at].type:
                # Only the types are compared here, so that the work follows the batch's size alone.
                probes[at] = in_one_type([probes[at], self._keys[at][:0]], names)[0]
        kinds = tuple(probe.type for probe in probes)
        if kinds not in self._tables:
            table = _KeyTable()
            table.fill(self._keys.columns, kinds)
            self._tables[kinds] = table
        return self._tables[kinds].find(probes)

    def __reduce__(self) -> tuple[Any, ...]:
        return Index, (self.records, self._on)


class _KeyTable:
    """Numbers keys as they first come, a field at a time, and then finds their numbers, or -1."""

    def fill(self, keys: Sequence[pa.Array], kinds: Sequence[pa.DataType]) -> tuple[Numbers, int]:
        """Take in the keys, for probes of these types. Gives their numbers, and how many differ."""
        self._fields = [_FieldTable() for _ in keys]
        self._prefixes = []
        """For the first two fields, the first three and so on: an index of their codes."""
        ids, count = self._fields[0].fill(keys[0], kinds[0]), self._fields[0].size
        for field, column, kind in zip(self._fields[1:], keys[1:], kinds[1:], strict=True):
            more = field.fill(column, kind)
            index, ids, count = loops.index_words(_codes(ids, more, field))
            self._prefixes.append(index)
        return ids, count

    def find(self, probes: Sequence[pa.Array]) -> Indices:
        ids = self._fields[0].find(probes[0])
        for field, probe, index in zip(self._fields[1:], probes[1:], self._prefixes, strict=True):
            more = field.find(probe)
            found = loops.find_words(index, _codes(ids, more, field))
            ids = np.where((ids >= 0) & (more >= 0), found, -1)
        return ids


class _FieldTable:
    """As `_KeyTable`, for the values of one key field."""

    def fill(self, column: pa.Array, kind: pa.DataType) -> Numbers:
        self._by_value = kind == pa.large_binary()
        try:
            column = column if self._by_value else cast(column, kind, rounding=False)
        except ValueError:  # such as an integer that no float equals
            self._by_value = True
        column = self._comparable(column)
        if (words := as_words(column)) is not None:
            self._table, ids, self.size = loops.index_words(words)
            return ids
        ids, firsts = number_texts(as_texts(column))
        self._texts, self.size = take_values(as_texts(column), firsts), len(firsts)
        index, _, distinct = loops.index_words(_hashes(self._texts))
        self._table = index if distinct == self.size else None
        return ids

    def find(self, probe: pa.Array) -> Indices:
        if probe.null_count == len(probe) or not self.size:
            return np.full(len(probe), -1)
        if probe.null_count:
            ids = np.full(len(probe), -1)
            ids[present(probe)] = self.find(probe.drop_null())
            return ids
        probe = self._comparable(probe)
        if (words := as_words(probe)) is not None:
            return loops.find_words(self._table, words)
        texts = as_texts(probe)
        if self._table is None:  # two texts share a hash, so Arrow's slower table is used
            rows = pc.index_in(texts, self._texts)
            return np.where(present(rows), numbers(rows), np.int64(-1))
        ids = loops.find_words(self._table, _hashes(texts))
        return np.where(loops.same_texts(texts, self._texts, ids), ids, -1)

    def _comparable(self, column: pa.Array) -> pa.Array:
        done = column.type == pa.large_binary()
        return encoded(column) if self._by_value and not done else column


def _hashes(texts: pa.Array) -> Indices:
    hashes: Indices = loops.hash_texts(texts, 0, 1)[0].view(np.int64)
    return hashes


def _codes(ids: Numbers, more: Numbers, field: _FieldTable) -> Indices:
    codes: Indices = np.multiply(ids, field.size, dtype=np.int64) + more
    return codes
