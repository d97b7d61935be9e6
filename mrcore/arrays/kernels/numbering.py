"""Numbering: the first step of grouping. A hash table gives each distinct key a number.

    keys   ale  hops  ale  malt  hops
    ids      0     1    0     2     1      the number of each record's key
    firsts   0     1          3            the row where each number first comes

A key of several fields is numbered a field at a time. Another table numbers the pairs of the first
two fields' numbers, the next one the pairs of those numbers and the third field's, and so on.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Indices, array
from mrcore.arrays.loops import loops
from mrcore.arrays.values.keys import as_texts, as_words


def number_keys(batch: Batch, by: Sequence[str]) -> tuple[Indices, Indices]:
    """The `ids` and `firsts` of a batch's keys. A field may be a dictionary, and stays one."""
    return KeyTable(by).number(batch)


def number_texts(texts: pa.Array) -> tuple[Indices, Indices]:
    """The `ids` and `firsts` of a column of text or bytes."""
    return loops.Numbering().texts(texts)


class KeyTable:
    """Numbers the keys of one batch after another. A key field must keep its type.

    >>> table = KeyTable(["tag"])
    >>> for tags in ["ale", "hops", "ale"], ["hops", "malt"]:
    ...     print(*table.number(pa.record_batch({"tag": tags})))
    [0 1 0] [0 1]
    [1 2] [1]
    """

    def __init__(self, by: Sequence[str]) -> None:
        self._fields = {name: _FieldTable() for name in by or [""]}
        self._pairs = [loops.Numbering() for _ in range(len(self._fields) - 1)]
        self._has_fields = bool(by)

    def number(self, batch: Batch) -> tuple[Indices, Indices]:
        """The `ids` of a batch's keys, and the `firsts` of those that no earlier batch had."""
        fields = (
            table.number(batch[name] if self._has_fields else pa.nulls(len(batch)))
            for name, table in self._fields.items()
        )
        ids, firsts = next(fields)
        for pairs, (next_ids, _) in zip(self._pairs, fields, strict=True):
            ids, firsts = pairs.pairs(ids, next_ids)
        return ids, firsts

    @property
    def nbytes(self) -> int:
        fields = sum(table.nbytes for table in self._fields.values())
        return fields + sum(table.nbytes for table in self._pairs)


class _FieldTable:
    """Numbers one field's values, which may come plain in one batch and as a dictionary in another.

    Only a dictionary's entries are hashed. Some may be in no record, so from the first dictionary
    on, a second table numbers only the values that occur in records.
    """

    def __init__(self) -> None:
        self._values, self._count = loops.Numbering(), 0
        self._in_records: loops.Numbering | None = None

    def number(self, column: pa.Array) -> tuple[Indices, Indices]:
        if not pa.types.is_dictionary(column.type):
            ids, firsts = self._number_values(column)
            return self._in_records.words(ids, array(ids)) if self._in_records else (ids, firsts)
        if self._in_records is None:
            self._in_records, known = loops.Numbering(), np.arange(self._count)
            self._in_records.words(known, array(known))
        entries, indices = column.dictionary, column.indices
        if indices.null_count:
            entries = pa.concat_arrays([entries, pa.nulls(1, entries.type)])
        return self._in_records.entries(indices, self._number_values(entries)[0])

    @property
    def nbytes(self) -> int:
        return self._values.nbytes + (self._in_records.nbytes if self._in_records else 0)

    def _number_values(self, column: pa.Array) -> tuple[Indices, Indices]:
        if pa.types.is_null(column.type):
            ids = np.zeros(len(column), np.int64)
            firsts = ids[: 1 - self._count]
        elif (words := as_words(column)) is not None:
            ids, firsts = self._values.words(words, column)
        else:
            ids, firsts = self._values.texts(as_texts(column))
        self._count += len(firsts)
        return ids, firsts
