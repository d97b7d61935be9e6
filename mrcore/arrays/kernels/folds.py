"""Folds: the second step of grouping. Each value updates the state of its group.

Every fold takes a column in parts, and the number of groups. It makes one pass over the values
where they are, skips nulls, and gives null for a group with no values.
"""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Flags, Indices, Numbers, Parts, array, only, present
from mrcore.arrays.kernels.gather import take_values
from mrcore.arrays.kernels.sorting import ranks_of
from mrcore.arrays.long_integers import from_short, from_words, words_of
from mrcore.arrays.loops import loops
from mrcore.arrays.types import MOST_DIGITS
from mrcore.arrays.values import decimals
from mrcore.errors import Error

_NO_ROW = np.iinfo(np.int64).max


def add(parts: Parts, groups: int) -> pa.Array:
    """The sum of numbers, flags or durations. One that does not fit its type is an error."""
    kind = parts[0][0].type
    if pa.types.is_null(kind):
        return pa.nulls(groups)
    if pa.types.is_decimal(kind):
        return add_decimals(parts, groups)
    if pa.types.is_floating(kind):
        sums = array(loops.add_floats(cast(parts, pa.float64()), groups))
    elif pa.types.is_integer(kind) or pa.types.is_boolean(kind) or pa.types.is_duration(kind):
        words = exact_sums(parts, groups)
        if words.shape[1] > 1:
            raise Error("A sum does not fit in a 64-bit integer. Cast the field to float.")
        sums = array(words[:, 0]).view(kind) if pa.types.is_duration(kind) else array(words[:, 0])
    else:
        raise Error(f"Values of type {kind} have no sum.")
    return where_any(parts, sums)


def exact_sums(parts: Parts, groups: int) -> Numbers:
    """A row for each group's sum: one word if every sum fits in that, and else four, low first."""
    words = loops.add_integers([(_in_words(values), ids) for values, ids in parts], groups)
    is_short = words.shape[1] == 1 or (words[:, 1:] == words[:, :1] >> 63).all()
    return words[:, :1] if is_short else words


def add_decimals(parts: Parts, groups: int, narrow: bool = False) -> pa.Array:
    """Sums of decimals of one scale, in the widest type or, if `narrow`, their own if they fit."""
    for values, _ in parts:
        if values.type.bit_width == 256:  # the top 32 bits are room for the carries
            tops = (words_of(values)[:, 3] >> 32) * present(values)
            if ((tops != 0) & (tops != -1)).any():
                raise Error(
                    "A decimal of over 67 digits is too large to sum. Cast the field to float."
                )
    words, own = exact_sums(parts, groups), parts[-1][0].type
    widest = pa.decimal256(MOST_DIGITS, own.scale)
    if words.shape[1] > 1:
        return from_words(words, widest, _has_value(parts, groups))
    fits = narrow and decimals.largest(words[:, 0]) < 10**own.precision
    return from_short(words[:, 0], own if fits else widest, _has_value(parts, groups))


def first(values: pa.Array, ids: Indices, groups: int) -> pa.Array:
    return _first_of(values, present(values), ids, groups)


def extreme(parts: Parts, groups: int, greatest: bool) -> pa.Array:
    """The least value of each group, or the greatest."""
    kind = parts[0][0].type
    if kind in (pa.int64(), pa.float64()) or pa.types.is_timestamp(kind):
        return where_any(parts, array(loops.extremes(parts, groups, greatest)).view(kind))
    values = pa.concat_arrays([values for values, _ in parts]) if parts[1:] else parts[0][0]
    ids = np.concatenate([ids for _, ids in parts])
    ranks = (next(ranks_of([values], [greatest])).words ^ np.uint64(2**63)).view(np.int64)
    best = loops.extremes([(array(ranks), ids)], groups, False)
    return _first_of(values, loops.take_words(best, ids) == ranks, ids, groups)


def where_any(parts: Parts, results: pa.Array) -> pa.Array:
    """The result of each group that has a value, and null for the others."""
    has_value = _has_value(parts, len(results))
    return results if has_value is None else only(has_value, results)


def _has_value(parts: Parts, groups: int) -> Flags | None:
    """Which groups have a value. None if all have."""
    if len(parts[0][0]) and not any(values.null_count for values, _ in parts):
        return None
    return loops.count_values(parts, groups) > 0


def _first_of(values: pa.Array, eligible: Flags, ids: Indices, groups: int) -> pa.Array:
    rows = np.flatnonzero(eligible)
    chosen = loops.extremes([(array(rows), ids[rows])], groups, False)
    found = chosen != _NO_ROW
    return take_values(values, chosen) if found.all() else values.take(only(found, chosen))


def cast(parts: Parts, kind: pa.DataType) -> Parts:
    return [(values if values.type == kind else values.cast(kind), ids) for values, ids in parts]


def _in_words(values: pa.Array) -> pa.Array:
    """Whole numbers, times or decimals in a type of one or more signed 64-bit words."""
    kind = values.type
    if pa.types.is_uint64(kind):
        return values.cast(pa.decimal128(20, 0))
    if kind.bit_width >= 64:
        return values
    return values.cast(pa.decimal128(18, kind.scale) if pa.types.is_decimal(kind) else pa.int64())
