"""The exact number of different values."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

import mrcore as mr
from mrcore.plan import Batch, Groups, field_names, numbers
from mrpatterns._common import counted


@dataclass(frozen=True)
class CountDistinct(mr.Aggregator):
    """The `count` of different values in each group. Null is not one of them.

    A set of values could outgrow memory. So each value is a state of its own: the shuffle brings
    equal ones together, the combiner keeps one, and the reducer counts what is left.

    >>> posts = mr.from_records({"user": user} for user in [7, 8, None, 7])
    >>> (posts | CountDistinct("user", name="users")).collect()
    [{'users': 2}]

    Args:
        field: The field whose values are counted.
        by: The field to group by, or a list of them. By default, all records are one group.
        name: The name of the result's field.

    Cost: each mapper shuffles one record for each distinct value of a group. Memory follows the
    budget.

    See also: `ApproxCountDistinct` shuffles less, and `Distinct` gives the records themselves.

    SQL: `SELECT COUNT(DISTINCT user) AS users FROM posts`

    Pig: `FOREACH (GROUP posts ALL) { users = DISTINCT posts.user; GENERATE COUNT(users); }`
    """

    field: str
    _: KW_ONLY
    name: str = "count"

    within = ("value",)
    python = False

    def __post_init__(self) -> None:
        super().__post_init__()
        field_names([self.name])

    def reads(self) -> list[str]:
        return [self.field]

    def map(self, batch: Batch) -> dict[str, Any]:
        values = batch[self.field]
        return {"value": values, "count": counted(values)}

    def combine(self, groups: Groups) -> dict[str, Any]:
        return {"count": groups.max("count")}

    def reduce(self, groups: Groups) -> dict[str, Any]:
        counts = np.zeros(len(groups), np.int64)
        for piece in groups.pieces():
            counts += numbers(piece.total("count"))
        return {self.name: counts}
