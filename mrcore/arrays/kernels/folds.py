"""Folds: the second step of grouping. Each value updates the state of its group.

Every fold takes the values, the group of each (`ids`) and the number of groups. It skips nulls,
and gives null for a group with no values.
"""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Flags, Indices, Numbers, array, filled, numbers, only, present
from mrcore.arrays.kernels.gather import take_values
from mrcore.arrays.kernels.sorting import ranks_of
from mrcore.arrays.loops import loops
from mrcore.arrays.values import decimals
from mrcore.errors import Error

_NO_ROW = np.iinfo(np.int64).max


def count(values: pa.Array, ids: Indices, groups: int) -> Indices:
    return loops.add_integers(ids, present(values).astype(np.int64), groups)


def add(values: pa.Array, ids: Indices, groups: int) -> pa.Array:
    """The sum of numbers, flags or durations. One that does not fit its type is an error."""
    kind = values.type
    if pa.types.is_null(kind):
        return pa.nulls(groups)
    if pa.types.is_floating(kind):
        sums = array(loops.add_floats(ids, filled(values).astype(np.float64, copy=False), groups))
    elif pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        sums = array(_add_integers(filled(values), ids, groups))
    elif pa.types.is_duration(kind):
        sums = array(_add_integers(filled(values), ids, groups)).view(kind)
    elif pa.types.is_decimal(kind):
        sums = _add_decimals(values, ids, groups)
    else:
        raise Error(f"Values of type {kind} have no sum.")
    return only(has_value(values, ids, groups), sums)


def first(values: pa.Array, ids: Indices, groups: int) -> pa.Array:
    return _first_of(values, present(values), ids, groups)


def extreme(values: pa.Array, ids: Indices, groups: int, greatest: bool) -> pa.Array:
    """The least value of each group, or the greatest."""
    kind = values.type
    if kind == pa.int64() or pa.types.is_timestamp(kind):  # their bits are already in order
        # Flipping every bit reverses the order, so the least of the flipped is the greatest.
        words = ~numbers(values) if greatest else numbers(values)
        if values.null_count:
            words = np.where(present(values), words, _NO_ROW)
        best = loops.least(ids, words, groups)
        return only(has_value(values, ids, groups), array(~best if greatest else best).view(kind))
    ranks = (next(ranks_of([values], [greatest])).words ^ np.uint64(2**63)).view(np.int64)
    is_best = loops.take_words(loops.least(ids, ranks, groups), ids) == ranks
    return _first_of(values, is_best, ids, groups)


def has_value(values: pa.Array, ids: Indices, groups: int) -> Flags:
    if values.null_count:
        return count(values, ids, groups) > 0
    return np.full(groups, len(values) > 0)


def may_wrap(integers: Numbers) -> bool:
    """Whether some sum of these might not fit in 64 bits."""
    largest = max(int(integers.max(initial=0)), -int(integers.min(initial=0)))
    return largest * len(integers) >= 2**63


def _first_of(values: pa.Array, eligible: Flags, ids: Indices, groups: int) -> pa.Array:
    rows = np.flatnonzero(eligible)
    chosen = loops.least(ids if len(rows) == len(ids) else ids[rows], rows, groups)
    found = chosen != _NO_ROW
    return take_values(values, chosen) if found.all() else values.take(only(found, chosen))


def _add_integers(values: Numbers, ids: Indices, groups: int) -> Indices:
    sums = loops.add_integers(ids, values.astype(np.int64, copy=False), groups)
    if may_wrap(values):
        # A sum that wrapped is off by a multiple of 2**64, which even floats can see.
        roughly = loops.add_floats(ids, values.astype(np.float64), groups)
        if (abs(roughly - sums) > 2.0**63).any():
            raise Error("A sum does not fit in a 64-bit integer. Cast the field to float.")
    return sums


def _add_decimals(values: pa.Array, ids: Indices, groups: int) -> pa.Array:
    return decimals.sums(values, lambda integers: loops.add_integers(ids, integers, groups))
