"""Exact quantiles, from sorted runs: each distinct value of a group, with its count."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Indices, array, numbers, only
from mrcore.arrays.kernels.groups import Groups
from mrcore.arrays.kernels.measures import between


def quantiles(groups: Groups, q: Sequence[float]) -> tuple[pa.Array, Indices]:
    """The quantiles of one group after another, and how many values each group has.

    The records are each group's `value`s in order, each with its `count`. A group that is too
    large for memory is read twice.
    """
    counts = np.sum([numbers(piece.total("count")) for piece in groups.pieces()], axis=0)
    valid = np.repeat(counts > 0, len(q))
    # A quantile's place in its group may fall between two values, and then both are wanted.
    places = np.outer(counts - 1, q).ravel()
    below, above = np.floor(places), np.ceil(places)
    in_earlier_groups = np.repeat(np.cumsum(counts) - counts, len(q))
    ranks = np.where(valid, in_earlier_groups + np.array([below, above], np.int64), -1)
    wanted = np.unique(ranks[:, valid])
    values = _at_ranks(groups, wanted)
    low, high = (values.take(only(valid, np.searchsorted(wanted, side))) for side in ranks)
    return only(valid, between(low, high, places - below)), counts


def _at_ranks(groups: Groups, ranks: Indices) -> pa.Array:
    """The values at these ascending places, were every run written out in full."""
    found, seen = [], 0
    for piece in groups.pieces():
        starts = np.cumsum(np.append(seen, numbers(piece["count"])))
        here = ranks[(ranks >= seen) & (ranks < starts[-1])]
        found.append(piece["value"].take(array(np.searchsorted(starts, here, "right") - 1)))
        seen = starts[-1]
    return pa.concat_arrays(found)
