"""Records grouped by key, as combiners and reducers see them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.base.errors import Error
from mrcore.kernels.keys import is_bytes, key_codes
from mrcore.records.batches import Batch, Indices, array, numbers, take

Column: TypeAlias = str | pa.Array | npt.NDArray[Any]
"""The name of a field, or a value for each record."""


class Groups:
    """A batch in which records with equal keys are neighbours, with sums and the like by group.

    Each summary gives an Arrow array with one value a group. It skips nulls, and is null for a
    group with no values. With no key, there is exactly one group, even of no records.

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
        first = np.zeros(len(self.records), np.bool_)
        first[:1] = True
        for name in self.by if len(self.records) else ():
            column = self.records[name]
            if is_bytes(column.type) and not column.null_count:
                first[1:] |= numbers(pc.not_equal(column[1:], column[:-1]))
            else:
                first[1:] |= np.diff(key_codes(self.records, [name])) != 0
        return np.flatnonzero(first)

    @cached_property
    def sizes(self) -> Indices:
        """The number of records in each group."""
        return np.diff(self.starts, append=len(self.records))

    @cached_property
    def ids(self) -> Indices:
        """The group of each record: `per_group[groups.ids]` gives each its group's value."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @property
    def keys(self) -> Batch:
        """The key of each group."""
        return take(self.records.select(self.by), self.starts)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, column: Column) -> pa.Array:
        if isinstance(column, str):
            # With no records at all, there may have been no telling what their fields would be.
            unknown = not len(self.records) and column not in self.records.schema.names
            return pa.nulls(0) if unknown else self.records[column]
        return array(column) if isinstance(column, np.ndarray) else column

    def pieces(self) -> Iterator[Groups]:
        """These groups, or consecutive pieces of a single group that is too large for memory.

        A reducer that reads only `pieces`, as often as it likes, works for a key of any size.
        """
        yield self

    def head(self, count: int) -> Batch:
        """The first `count` records of each group."""
        place = np.arange(len(self.records)) - self.starts[self.ids]
        return take(self.records, np.flatnonzero(place < count))

    def count(self, column: Column) -> pa.Array:
        """The number of values that are not null."""
        return array(self._fold(np.add, numbers(self[column].is_valid()).astype(np.int64)))

    def first(self, column: Column) -> pa.Array:
        return self._least(self[column], np.arange(len(self.records)))

    def min(self, column: Column) -> pa.Array:
        return self._extreme(self[column], descending=False)

    def max(self, column: Column) -> pa.Array:
        return self._extreme(self[column], descending=True)

    def sum(self, column: Column) -> pa.Array:
        """The sum of numbers, flags or durations. One that does not fit its type is an error."""
        values = self[column]
        kind = values.type
        if pa.types.is_null(kind):
            return pa.nulls(len(self))
        if kind == pa.int64() and len(values) and not values.null_count:
            return array(self._exact_sum(numbers(values)))
        valid = numbers(values.is_valid())
        if pa.types.is_floating(kind):
            with np.errstate(all="ignore"):
                sums = array(self._fold(np.add, np.where(valid, numbers(values), np.float64(0))))
        elif pa.types.is_integer(kind) or pa.types.is_boolean(kind) or pa.types.is_duration(kind):
            sums = array(self._exact_sum(np.where(valid, numbers(values), 0)))
            sums = sums.view(kind) if pa.types.is_duration(kind) else sums
        elif pa.types.is_decimal(kind):
            sums = self._decimal_sum(values, valid)
        else:
            raise Error(f"Values of type {kind} have no sum.")
        return _where(self._fold(np.logical_or, valid), sums)

    def total(self, column: Column) -> pa.Array:
        """The sum of counts: like `sum`, but 0 for a group with no values."""
        sums = self.sum(self[column].cast(pa.int64()))
        return (
            array(np.where(numbers(sums.is_valid()), numbers(sums), 0)) if sums.null_count else sums
        )

    def lists(self, column: Column) -> pa.Array:
        """All the values of each group, nulls included, as a list."""
        offsets = np.append(self.starts, len(self.records)).astype(np.int32)
        return pa.ListArray.from_arrays(array(offsets), self[column])

    def _fold(self, operation: np.ufunc, values: npt.NDArray[Any]) -> npt.NDArray[Any]:
        if not len(values):
            return np.zeros(len(self), values.dtype)
        return operation.reduceat(values, self.starts)

    def _exact_sum(self, values: npt.NDArray[Any]) -> Indices:
        sums = self._fold(np.add, values.astype(np.int64, copy=False))
        if not len(values) or max(int(values.max()), -int(values.min())) * len(values) < 2**63:
            return sums
        # A sum that wrapped is off by a multiple of 2**64, which even floats can see.
        if (abs(self._fold(np.add, values.astype(np.float64)) - sums) > 2.0**63).any():
            raise Error("A sum does not fit in a 64-bit integer. Cast the field to float.")
        return sums

    def _decimal_sum(self, values: pa.Array, valid: npt.NDArray[np.bool_]) -> pa.Array:
        """Long addition, in eight digits of 32 bits. The sums have 76 decimal digits."""
        wide = pa.concat_arrays([values.cast(pa.decimal256(76, values.type.scale))])
        digits = np.frombuffer(wide.buffers()[1], np.uint32, 8 * len(wide)).reshape(-1, 8)
        if (digits[valid, 7] + np.uint32(1) > 1).any():  # the top digit is room for the carries
            raise Error("A decimal of over 67 digits is too large to sum. Cast the field to float.")
        sums, carry = np.empty((len(self), 8), np.uint32), np.zeros(len(self), np.int64)
        for place in range(8):
            carry += self._fold(np.add, digits[:, place].astype(np.int64) * valid)
            sums[:, place], carry = carry & 0xFFFFFFFF, carry >> 32
        return pa.Array.from_buffers(wide.type, len(self), [None, pa.py_buffer(sums)])

    def _extreme(self, values: pa.Array, descending: bool) -> pa.Array:
        kind = values.type
        whole = pa.types.is_integer(kind) or pa.types.is_timestamp(kind)
        if whole and len(values) and not values.null_count:  # their bits are already in order
            fold = np.maximum if descending else np.minimum
            return array(self._fold(fold, numbers(values))).view(kind)
        codes = key_codes(pa.record_batch([values], ["value"]), ["value"], [descending])
        best = self._fold(np.minimum, codes)[self.ids] == codes
        return self._least(values, np.where(best, np.arange(len(values)), len(values)))

    def _least(self, values: pa.Array, rows: Indices) -> pa.Array:
        """In each group, the value at the least of `rows` that is not null."""
        if not len(values):
            return pa.nulls(len(self), values.type)
        chosen = self._fold(np.minimum, np.where(numbers(values.is_valid()), rows, len(values)))
        return values.take(_where(chosen < len(values), array(chosen)))


def _where(valid: npt.NDArray[np.bool_], values: pa.Array) -> pa.Array:
    buffers = [array(valid).buffers()[1], values.buffers()[1]]
    return values if valid.all() else pa.Array.from_buffers(values.type, len(values), buffers)
