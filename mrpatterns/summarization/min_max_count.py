"""The least value, the greatest value and the number of values."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import mrcore as mr
from mrcore.plan import Batch, Groups
from mrpatterns._common import counted


@dataclass(frozen=True)
class MinMaxCount(mr.Aggregator):
    """The `min`, `max` and `count` of a field in each group.

    >>> posts = mr.from_records([{"user": 1, "year": 2019}, {"user": 1, "year": 2014}])
    >>> (posts | MinMaxCount("year", by="user")).collect()
    [{'user': 1, 'min': 2014, 'max': 2019, 'count': 2}]

    Args:
        field: A field of values that have an order, such as numbers, times or text. Nulls are
            skipped.
        by: The field to group by, or a list of them. By default, all records are one group.

    Cost: each mapper shuffles one record a group. Memory follows the budget.

    See also: `TopK` gives the whole record that has the least or the greatest value.

    SQL: `SELECT user, MIN(year), MAX(year), COUNT(year) FROM posts GROUP BY user`

    Pig: `FOREACH (GROUP posts BY user) GENERATE group, MIN(posts.year), MAX(posts.year),
    COUNT(posts.year)`
    """

    field: str

    python = False

    def reads(self) -> list[str]:
        return [self.field]

    def compares(self) -> list[str]:
        return [self.field]

    def map(self, batch: Batch) -> dict[str, Any]:
        values = batch[self.field]
        return {"min": values, "max": values, "count": counted(values)}

    def combine(self, groups: Groups) -> dict[str, Any]:
        return {"min": groups.min("min"), "max": groups.max("max"), "count": groups.total("count")}
