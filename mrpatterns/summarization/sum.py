"""The total of a field."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import Any

import mrcore as mr
from mrcore.plan import Batch, Groups, field_names, totals


@dataclass(frozen=True)
class Sum(mr.Aggregator):
    """The `sum` of a field in each group, or null if it has no values.

    Integers, decimals and durations are summed exactly. A total that does not fit in its type is an
    error, but the partial totals on the way to it may be far larger.

    >>> posts = mr.from_records([{"user": 1, "score": 5}, {"user": 1, "score": -2}])
    >>> (posts | Sum("score", by="user")).collect()
    [{'user': 1, 'sum': 3}]

    Args:
        field: A field of numbers, flags or durations. Nulls are skipped.
        by: The field to group by, or a list of them. By default, all records are one group.
        name: The name of the result's field.

    Cost: each mapper shuffles one record a group. Memory follows the budget.

    See also: `Average` divides by the count, and `Running` gives the total up to each record.

    SQL: `SELECT user, SUM(score) FROM posts GROUP BY user`

    Pig: `FOREACH (GROUP posts BY user) GENERATE group, SUM(posts.score)`
    """

    field: str
    _: KW_ONLY
    name: str = "sum"

    python = False

    def __post_init__(self) -> None:
        super().__post_init__()
        field_names([self.name])

    def reads(self) -> list[str]:
        return [self.field]

    def map(self, batch: Batch) -> dict[str, Any]:
        return {"total": totals.of(batch, self.field)}

    def combine(self, groups: Groups) -> dict[str, Any]:
        return {"total": groups.sum("total")}

    def reduce(self, groups: Groups) -> dict[str, Any]:
        return {self.name: totals.value(groups.sum("total"), self.field)}
