"""The arithmetic mean."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import mrcore as mr
from mrcore.plan import Batch, Groups, totals
from mrpatterns._common import counted


@dataclass(frozen=True)
class Average(mr.Aggregator):
    """The `mean` and `count` of a field in each group. The mean of times is a time.

    A mean of means is wrong unless the parts are of one size, so the combiner passes on a total
    and a count, and only the reducer divides.

    >>> posts = mr.from_records([{"score": 1}, {"score": 2}, {"score": None}, {"score": 6}])
    >>> (posts | Average("score")).collect()
    [{'mean': 3.0, 'count': 3}]

    Args:
        field: A field of numbers or times. Nulls are skipped.
        by: The field to group by, or a list of them. By default, all records are one group.

    Cost: each mapper shuffles one record a group. Memory follows the budget.

    See also: `Variance` adds the standard deviation, and `Median` is not swayed by outliers.

    SQL: `SELECT AVG(score), COUNT(score) FROM posts`

    Pig: `FOREACH (GROUP posts ALL) GENERATE AVG(posts.score), COUNT(posts.score)`
    """

    field: str

    python = False

    def reads(self) -> list[str]:
        return [self.field]

    def map(self, batch: Batch) -> dict[str, Any]:
        return {"total": totals.of(batch, self.field), "count": counted(batch[self.field])}

    def combine(self, groups: Groups) -> dict[str, Any]:
        return {"total": groups.sum("total"), "count": groups.total("count")}

    def reduce(self, groups: Groups) -> dict[str, Any]:
        total, count = groups.sum("total"), groups.total("count")
        return {"mean": totals.mean(total, count), "count": count}
