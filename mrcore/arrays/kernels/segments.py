"""Segmented scans: running sums and the like, which start afresh in each segment of rows."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import (
    Batch,
    Flags,
    Indices,
    Numbers,
    array,
    batch_of,
    filled,
    only,
    present,
)
from mrcore.arrays.kernels import measures, totals
from mrcore.arrays.kernels.gather import take_values
from mrcore.arrays.kernels.runs import run_starts
from mrcore.arrays.kernels.sorting import sort_rows
from mrcore.arrays.lazy import cached_property
from mrcore.arrays.values import decimals

Window = int | Indices | None
"""How many rows to cover, ending with each row: one number, one for each row, or None for all."""


class Segments:
    """Rows cut into consecutive segments of these `sizes`. Each method gives a value a row.

    `sum`, `min` and `max` cover the segment up to the row, or only the last `rows` of that. They
    skip nulls, and are null where there is nothing else.

    >>> segments, values = Segments(np.array([3, 2])), pa.array([1, None, 2, 10, 20])
    >>> segments.sum(values).to_pylist(), segments.shift(values, 1).to_pylist()
    ([1, 1, 3, 10, 30], [None, 1, None, None, 10])
    """

    def __init__(self, sizes: Indices) -> None:
        self.sizes = sizes[sizes > 0]
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.length = int(self.sizes.sum())

    @cached_property
    def places(self) -> Indices:
        """Each row's place in its segment, from 0."""
        return np.arange(self.length) - np.repeat(self.starts, self.sizes)

    def changes(self, keys: Batch) -> Flags:
        """Whether each row's key differs from the one before it. False for a segment's first."""
        changed = run_starts(keys, keys.schema.names)
        changed[self.starts] = False
        return changed

    def shift(self, values: pa.Array, n: int) -> pa.Array:
        """The value `n` rows earlier, or later if `n` is negative. Null beyond the segment."""
        n = min(max(n, -self.length), self.length)
        inside = (self.places >= n) & (self.places - n < np.repeat(self.sizes, self.sizes))
        return values.take(only(inside, np.arange(self.length) - n))

    def last(self, values: pa.Array) -> pa.Array:
        """The last value of the row's segment."""
        return take_values(values, np.repeat(self.starts + self.sizes - 1, self.sizes))

    def sum(self, values: pa.Array, rows: Window = None) -> pa.Array:
        """The sum of numbers or of `totals`. One that does not fit is an error."""
        if pa.types.is_null(values.type):
            return values
        if totals.is_total(values):
            return self._add_totals(values, rows)
        if pa.types.is_decimal(values.type):
            sums = self._add_decimals(values, rows)
        elif pa.types.is_floating(values.type):
            sums = array(self._scan(np.add, filled(values).astype(np.float64), rows))
        elif _may_wrap(filled(values)):
            exact = self._add_totals(totals.of(batch_of({"values": values}), "values"), rows)
            return totals.value(exact, "values")
        else:
            sums = array(self._add_integers(filled(values).astype(np.int64, copy=False), rows))
        return self._null_if_no_value(sums, values, rows)

    def min(self, values: pa.Array, rows: Window = None) -> pa.Array:
        return self._extreme(values, rows, descending=False)

    def max(self, values: pa.Array, rows: Window = None) -> pa.Array:
        return self._extreme(values, rows, descending=True)

    def _extreme(self, values: pa.Array, rows: Window, descending: bool) -> pa.Array:
        """Scans ranks in place of values, so any type works. Nulls rank last in both directions."""
        order = sort_rows(batch_of({"values": values}), ["values"], [descending])
        ranks = np.empty(self.length, np.int64)
        ranks[order] = np.arange(self.length)
        return take_values(values, order[self._scan(np.minimum, ranks, rows)])

    def _null_if_no_value(self, sums: pa.Array, values: pa.Array, rows: Window) -> pa.Array:
        if not values.null_count:
            return sums
        return only(self._add_integers(present(values).astype(np.int64), rows) > 0, sums)

    def _add_totals(self, values: pa.Array, rows: Window) -> pa.Array:
        """Each half is added up apart, and then what `low` has over 32 bits is carried."""
        high, low = values.flatten()
        if not (pa.types.is_integer(low.type) or measures.is_time(low)):
            halves = [self.sum(high, rows), self.sum(low, rows)]
            return pa.StructArray.from_arrays(halves, values.type.names)
        if high.null_count == len(high) and not _may_wrap(filled(low)):
            highs, lows = measures.halves(self._add_integers(filled(low), rows))
        else:
            tops, lows = measures.halves(filled(low))
            carries, lows = measures.halves(self._add_integers(lows, rows))
            highs = self._add_integers(filled(high) + tops, rows) + carries
        low = self._null_if_no_value(array(lows).view(low.type), low, rows)
        return pa.StructArray.from_arrays([array(highs).view(low.type), low], values.type.names)

    def _add_integers(self, values: Numbers, rows: Window) -> Numbers:
        """With no rounding to fear, each sum is the difference of two in one long running sum."""
        upto: Numbers = np.cumsum(values)
        if rows is None or (np.ndim(rows) == 0 and rows >= self.length):
            upto -= np.repeat(upto[self.starts] - values[self.starts], self.sizes)
        else:
            firsts = np.arange(self.length) - np.minimum(self.places, rows - 1)
            upto -= (upto - values)[firsts]
        return upto

    def _add_decimals(self, values: pa.Array, rows: Window) -> pa.Array:
        return decimals.sums(values, lambda integers: self._add_integers(integers, rows))

    def _scan(self, operation: np.ufunc, values: Numbers, rows: Window) -> Numbers:
        """The operation over each row's window, with no subtraction.

        For a moving window this is van Herk's method. Cut each segment into blocks of `rows`.
        A window is then the end of one block and the start of the next, so two scans give it.
        """
        if isinstance(rows, np.ndarray):
            return _by_doubling(operation, values, np.minimum(rows, self.places + 1))
        if rows is None or rows >= self.length:
            return _accumulate(operation, values, self.sizes)
        place_in_block = self.places % rows
        sizes = np.diff(np.flatnonzero(place_in_block == 0), append=self.length)
        from_start = _accumulate(operation, values, sizes)
        to_end = _accumulate(operation, values[::-1], sizes[::-1])[::-1]
        astride = np.flatnonzero((self.places >= rows) & (place_in_block != rows - 1))
        with np.errstate(all="ignore"):
            from_start[astride] = operation(to_end[astride - rows + 1], from_start[astride])
        return from_start


@np.errstate(all="ignore")
def _accumulate(operation: np.ufunc, values: Numbers, sizes: Indices) -> Numbers:
    """A scan that starts afresh in each segment.

    Segments of about one size become the rows of a matrix, which NumPy scans in one call. A short
    one is padded with what follows it, and that part of the result is dropped.
    """
    result, starts = np.empty_like(values), np.cumsum(sizes) - sizes
    size_classes = np.frexp(sizes)[1]
    for size_class in np.unique(size_classes):
        chosen = size_classes == size_class
        columns = np.arange(sizes[chosen].max())
        places, wanted = starts[chosen, None] + columns, columns < sizes[chosen, None]
        scanned = operation.accumulate(values.take(places, mode="clip"), axis=1)
        result[places[wanted]] = scanned[wanted]
    return result


@np.errstate(all="ignore")
def _by_doubling(operation: np.ufunc, values: Numbers, sizes: Indices) -> Numbers:
    """The operation over windows of any sizes. Each is its last row, and blocks of 1, 2, 4, ..."""
    result, blocks = values.copy(), values.copy()
    missing, width = sizes - 1, 1
    while width <= missing.max(initial=0):
        # Each of `blocks` now covers the `width` rows that end with it.
        rows = np.flatnonzero(missing & width)
        covered = 1 + missing[rows] % width
        result[rows] = operation(blocks[rows - covered], result[rows])
        blocks[width:] = operation(blocks[:-width], blocks[width:])
        width *= 2
    return result


def _may_wrap(integers: Numbers) -> bool:
    """Whether some sum of these might not fit in 64 bits."""
    return decimals.largest(integers) * len(integers) >= 2**63
