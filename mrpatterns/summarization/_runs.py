"""Exact ranks from sorted (value, count) runs: the state of `Median` and `Quantiles`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

import mrcore as mr
from mrcore.plan import Batch, Groups, array, numbers
from mrpatterns.summarization._values import Numbers, filled, is_time, measurable, only, present


@dataclass(frozen=True)
class Runs(mr.Aggregator):
    """A state of one row for each distinct value, which the shuffle sorts and can spill."""

    field: str

    within = ("value",)
    python = False

    def reads(self) -> list[str]:
        return [self.field]

    def map(self, batch: Batch) -> dict[str, Any]:
        values = measurable(batch, self.field)
        return {"value": values, "count": present(values).astype(np.int64)}

    def combine(self, groups: Groups) -> dict[str, Any]:
        return {"count": groups.total("count")}


def quantiles(groups: Groups, q: Sequence[float]) -> tuple[pa.Array, Numbers]:
    """The quantiles of one group after another, and each group's count. It reads them twice."""
    counts = np.sum([numbers(piece.total("count")) for piece in groups.pieces()], axis=0)
    places = np.outer(counts - 1, q).ravel()
    below, valid = np.floor(places), np.repeat(counts > 0, len(q))
    before = np.repeat(np.cumsum(counts) - counts, len(q))
    ranks = np.where(valid, before + np.array([below, np.ceil(places)], np.int64), -1)
    wanted = np.unique(ranks[:, valid])
    values = _at_ranks(groups, wanted)
    low, high = (values.take(only(valid, np.searchsorted(wanted, side))) for side in ranks)
    return only(valid, _between(low, high, places - below)), counts


def _at_ranks(groups: Groups, ranks: Numbers) -> pa.Array:
    """The values at these ascending places, were every run written out in full."""
    found, seen = [], 0
    for piece in groups.pieces():
        starts = np.cumsum(np.append(seen, numbers(piece["count"])))
        here = ranks[(ranks >= seen) & (ranks < starts[-1])]
        found.append(piece["value"].take(array(np.searchsorted(starts, here, "right") - 1)))
        seen = starts[-1]
    return pa.concat_arrays(found)


@np.errstate(all="ignore")
def _between(low: pa.Array, high: pa.Array, share: Numbers) -> pa.Array:
    a, b = filled(low), filled(high)
    if is_time(low):
        gap = (b - a).view(np.uint64)  # right even where the subtraction wraps
        return array(a + np.rint(gap * share).astype(np.uint64).view(np.int64)).view(low.type)
    a, b = a.astype(np.float64), b.astype(np.float64)
    # Measured from the nearer end, as NumPy does. That fails only where the gap is infinite.
    near = np.where(share < 0.5, a + (b - a) * share, b - (b - a) * (1 - share))
    far = np.where(share == 0, a, a * (1 - share) + b * share)
    return array(np.where(np.isfinite(b - a), near, far) + 0.0)
