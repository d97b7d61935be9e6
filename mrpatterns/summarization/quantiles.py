"""Exact quantiles, such as quartiles or the 99th percentile."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Groups
from mrpatterns._common import counted


@dataclass(frozen=True)
class Quantiles(mr.Aggregator):
    """A list of `quantiles`, one for each share in `q`, and the `count` of values in each group.

    These are exact percentiles, interpolated linearly as in `numpy.quantile`, from the runs that
    `Median` uses.

    >>> posts = mr.from_records({"score": n} for n in [1, 2, 3, 10])
    >>> (posts | Quantiles("score", [0.25, 0.5, 1])).collect()
    [{'quantiles': [1.75, 2.5, 10.0], 'count': 4}]

    Args:
        field: A field of numbers or times. Nulls are skipped.
        q: A list of shares from 0 to 1. The median is 0.5, and the 99th percentile is 0.99.
        by: The field to group by, or a list of them. By default, all records are one group.

    Cost: each mapper shuffles one record for each distinct value of a group. Memory follows the
    budget: a group that outgrows it is read twice from disk.

    See also: `Median` gives the middle value alone, and `ApproxQuantiles` shuffles less.

    SQL: `SELECT PERCENTILE_CONT(ARRAY[0.25, 0.5, 1]) WITHIN GROUP (ORDER BY score) FROM posts`

    Pig: no built-in function. `ORDER` each group's bag, and pick the ranks in a UDF.
    """

    field: str
    q: Sequence[float]

    within = ("value",)
    sorts_within = False
    python = False

    def __post_init__(self) -> None:
        super().__post_init__()
        shares: list[Any] = list(self.q) if isinstance(self.q, Iterable) else [self.q]
        if not shares or not all(isinstance(q, Real) and 0 <= float(q) <= 1 for q in shares):
            raise ValueError(f"q takes shares from 0 to 1, such as [0.5, 0.99], not {self.q!r}.")
        object.__setattr__(self, "q", tuple(map(float, shares)))

    def reads(self) -> list[str]:
        return [self.field]

    def map(self, batch: Batch) -> dict[str, Any]:
        values = plan.measures.exact(batch, self.field)
        return {"value": values, "count": counted(values)}

    def combine(self, groups: Groups) -> dict[str, Any]:
        return {"count": groups.total("count")}

    def reduce(self, groups: Groups) -> dict[str, Any]:
        values, count = plan.quantiles(groups, self.q)
        offsets = np.arange(len(groups) + 1, dtype=np.int32) * len(self.q)
        lists = pa.ListArray.from_arrays(plan.array(offsets), values)
        return {"quantiles": plan.measures.only(count > 0, lists), "count": count}
