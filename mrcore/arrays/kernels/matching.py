"""Matching: for each record on the left of a join, the records on the right with an equal key.

A key with a null in any field matches nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch, Indices, Words, array, numbers, present
from mrcore.arrays.kernels.gather import take, take_values
from mrcore.arrays.kernels.numbering import number_keys, number_texts
from mrcore.arrays.kernels.pairs import Side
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
        if not (complete := has_key(records, on)).all():
            records = records.filter(array(complete))
        ids, firsts = number_keys(records, on)
        rows, ends = loops.order_by_group(ids, len(firsts))
        super().__init__(records if len(firsts) == len(records) else take(records, rows))
        self._on, self._keys = tuple(on), take(records.select(on), firsts)
        # A key that is not found has the number -1, which picks the 0 at the end.
        self._counts = np.append(np.diff(ends, prepend=0), 0)
        self._firsts = np.append(ends, 0) - self._counts
        self._tables: dict[tuple[pa.DataType, ...], _KeyTable] = {}

    def find(self, batch: Batch, on: Sequence[str]) -> Matches:
        """The records that match each of a batch, whose key fields are `on`."""
        names = list(zip(on, self._on, strict=True))
        # Only the types are compared here, so that the work follows the batch's size alone.
        probes = [in_one_type([batch[a], self._keys[b][:0]], [a, b])[0] for a, b in names]
        kinds = tuple(probe.type for probe in probes)
        if kinds not in self._tables:
            self._tables[kinds] = _KeyTable(self._keys.columns, kinds)
        ids = self._tables[kinds].find(probes)
        if len(self._keys) == len(self.records):
            return Matches(np.maximum(ids, 0), (ids >= 0).astype(np.int64))
        return Matches(self._firsts[ids], self._counts[ids])

    def __reduce__(self) -> tuple[Any, ...]:
        return Index, (self.records, self._on)


class _KeyTable:
    """Finds keys among distinct ones, a field at a time. `find` gives each key's row, or -1."""

    def __init__(self, keys: Sequence[pa.Array], kinds: Sequence[pa.DataType]) -> None:
        self._fields = [_FieldTable(*pair) for pair in zip(keys, kinds, strict=True)]
        self._prefixes = []
        """For the first two fields, the first three and so on: a table of their codes."""
        ids = self._fields[0].ids
        for field in self._fields[1:]:
            codes = _codes(ids, field.ids, field)
            ids, firsts = loops.number_words(codes)
            self._prefixes.append(loops.fill_table(codes[firsts]))

    def find(self, probes: Sequence[pa.Array]) -> Indices:
        # Distinct keys are numbered as they come, so the number of a whole key is its row.
        ids = self._fields[0].find(probes[0])
        for field, probe, table in zip(self._fields[1:], probes[1:], self._prefixes, strict=True):
            more = field.find(probe)
            found = loops.find_words(table, _codes(ids, more, field))
            ids = np.where((ids >= 0) & (more >= 0), found, -1)
        return ids


class _FieldTable:
    """The distinct values of one key field, for probes of a type. `ids` numbers the field's own."""

    def __init__(self, column: pa.Array, kind: pa.DataType) -> None:
        self._by_value = kind == pa.large_binary()
        try:
            column = column if self._by_value else cast(column, kind, rounding=False)
        except ValueError:  # such as an integer that no float equals
            self._by_value = True
        column = self._comparable(column)
        words = as_words(column)
        self._texts = None
        if words is None:
            self.ids, firsts = number_texts(as_texts(column))
            self._texts = take_values(as_texts(column), firsts)
            distinct = loops.hash_texts(self._texts, 0, 1)[0]
        else:
            self.ids, firsts = loops.number_words(words.view(np.uint64))
            distinct = words[firsts].view(np.uint64)
        self.size = len(firsts)
        collide = self._texts is not None and len(loops.number_words(distinct)[1]) < self.size
        self._table = None if collide else loops.fill_table(distinct)

    def find(self, probe: pa.Array) -> Indices:
        if probe.null_count == len(probe) or not self.size:
            return np.full(len(probe), -1)
        if probe.null_count:
            ids = np.full(len(probe), -1)
            ids[present(probe)] = self.find(probe.drop_null())
            return ids
        probe = self._comparable(probe)
        if (words := as_words(probe)) is not None:
            return loops.find_words(self._table, words.view(np.uint64))
        texts = as_texts(probe)
        if self._table is None:  # two texts share a hash, so Arrow's slower table is used
            rows = pc.index_in(texts, self._texts)
            return np.where(present(rows), numbers(rows), np.int64(-1))
        ids = loops.find_words(self._table, loops.hash_texts(texts, 0, 1)[0])
        return np.where(loops.same_texts(texts, self._texts, ids), ids, -1)

    def _comparable(self, column: pa.Array) -> pa.Array:
        done = column.type == pa.large_binary()
        return encoded(column) if self._by_value and not done else column


def _codes(ids: Indices, more: Indices, field: _FieldTable) -> Words:
    return (ids * field.size + more).view(np.uint64)
