"""The exact middle value."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Groups
from mrpatterns._common import counted


@dataclass(frozen=True)
class Median(mr.Aggregator):
    """The `median` and `count` of numbers or times in each group.

    Medians do not merge, but counts of equal values do. So the combiner sends (value, count) runs,
    and the values below travel as (1, 1) (2, 4) (3, 3) (4, 1) (5, 1). The reducer finds the middle
    by selection, as quickselect does, and so sorts nothing.

    >>> posts = mr.from_records({"score": n} for n in [2, 3, 3, 3, 2, 4, 5, 2, 1, 2])
    >>> (posts | Median("score")).collect()
    [{'median': 2.5, 'count': 10}]

    Args:
        field: A field of numbers or times. Nulls are skipped, and NaN is above all numbers.
        by: The field to group by, or a list of them. By default, all records are one group.

    Cost: each mapper shuffles one record for each distinct value of a group. Memory follows the
    budget: a group that outgrows it is read twice from disk.

    See also: `Quantiles` gives any percentile, and `ApproxQuantiles` shuffles less.

    SQL: `SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY score), COUNT(score) FROM posts`

    Pig: no built-in function. `ORDER` each group's bag, and pick its middle in a UDF.
    """

    field: str

    within = ("value",)
    sorts_within = False
    python = False

    def reads(self) -> list[str]:
        return [self.field]

    def map(self, batch: Batch) -> dict[str, Any]:
        values = plan.measures.exact(batch, self.field)
        return {"value": values, "count": counted(values)}

    def combine(self, groups: Groups) -> dict[str, Any]:
        return {"count": groups.total("count")}

    def reduce(self, groups: Groups) -> dict[str, Any]:
        median, count = plan.quantiles(groups, [0.5])
        return {"median": median, "count": count}
