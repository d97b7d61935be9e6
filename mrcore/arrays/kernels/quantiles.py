"""Exact quantiles, by selection among runs: values of a group, each with a count."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Indices, array, batch_of, filled, numbers, only
from mrcore.arrays.kernels.groups import Groups, Members
from mrcore.arrays.kernels.measures import between, is_time
from mrcore.arrays.kernels.sorting import sort_rows
from mrcore.arrays.long_integers import from_short
from mrcore.arrays.loops import loops
from mrcore.arrays.types import is_exact
from mrcore.arrays.values.decimals import short_digits


def quantiles(groups: Groups, q: Sequence[float]) -> tuple[pa.Array, Indices]:
    """The quantiles of one group after another, and how many values each group has.

    The records are each group's `value`s, each with its `count`, in any order. Only a group that is
    too large for memory must be in the order of its values. That one is read twice.
    """
    each_piece = [numbers(piece.total("count")) for piece in groups.pieces()]
    counts = np.sum(each_piece, axis=0)
    valid = np.repeat(counts > 0, len(q))
    # A quantile's place in its group may fall between two values, and then both are wanted.
    places = np.outer(counts - 1, q)
    below = np.floor(places)
    ranks = np.hstack([below, np.ceil(places)]).astype(np.int64)
    order = np.argsort(ranks, axis=1)
    rising = np.take_along_axis(ranks, order, axis=1)
    if each_piece[1:] and counts.any():
        values = _at_ranks(groups, rising[0])
    else:
        values = _selected(next(groups.pieces()).members, rising)
    rows = np.empty_like(ranks)  # where in `values` each of the ranks is
    np.put_along_axis(rows, order, np.arange(ranks.size).reshape(ranks.shape), axis=1)
    low, high = (values.take(only(valid, side.ravel())) for side in np.hsplit(rows, 2))
    return only(valid, between(low, high, (places - below).ravel())), counts


def _selected(groups: Members, ranks: Indices) -> pa.Array:
    """The values at each group's rising ranks, one group after another."""
    batches = groups._batches_of(["value", "count"])
    parts = [(batch["value"], ids) for batch, ids in batches]
    kind = parts[0][0].type
    if pa.types.is_null(kind) or not len(parts[0][0]):
        return pa.nulls(ranks.size, kind)
    if kind in (pa.int64(), pa.float64()) or is_time(parts[0][0]):
        counts = [filled(batch["count"]) for batch, _ in batches]
        return array(loops.select_ranks(parts, counts, ranks).ravel()).view(kind)
    values, counts = groups["value"], [filled(groups["count"])]
    if is_exact(kind) and (digits := short_digits(values)) is not None:
        found = loops.select_ranks([(array(digits), groups.ids)], counts, ranks).ravel()
        return from_short(found, kind) if pa.types.is_decimal(kind) else array(found)
    # Any other values are sorted, and their places stand for them.
    order = sort_rows(batch_of({"value": values}), ["value"])
    found = loops.select_ranks([(array(np.argsort(order)), groups.ids)], counts, ranks)
    return values.take(array(order[found.ravel()]))


def _at_ranks(groups: Groups, ranks: Indices) -> pa.Array:
    """The values at these rising ranks, in one sorted group that comes in pieces."""
    found, seen = [], 0
    for piece in groups.pieces():
        starts = np.cumsum(np.append(seen, numbers(piece["count"])))
        here = ranks[(ranks >= seen) & (ranks < starts[-1])]
        found.append(piece["value"].take(array(np.searchsorted(starts, here, "right") - 1)))
        seen = starts[-1]
    return pa.concat_arrays(found)
