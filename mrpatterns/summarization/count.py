"""The number of records."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

import mrcore as mr
from mrcore.plan import Batch, Groups, field_names


@dataclass(frozen=True)
class Count(mr.Aggregator):
    """The `count` of records in each group.

    >>> posts = mr.from_records([{"user": 7}, {"user": None}, {"user": 7}])
    >>> (posts | Count(by="user")).collect()
    [{'user': 7, 'count': 2}, {'user': None, 'count': 1}]

    Args:
        by: The field to group by, or a list of them. By default, all records are one group.
        name: The name of the result's field.

    Cost: each mapper shuffles one record a group. Memory follows the budget.

    See also: `CountDistinct` counts different values, and `Counters` needs no shuffle.

    SQL: `SELECT user, COUNT(*) FROM posts GROUP BY user`

    Pig: `FOREACH (GROUP posts BY user) GENERATE group, COUNT_STAR(posts)`
    """

    _: KW_ONLY
    name: str = "count"

    python = False

    def __post_init__(self) -> None:
        super().__post_init__()
        field_names([self.name])

    def reads(self) -> list[str]:
        return []

    def map(self, batch: Batch) -> dict[str, Any]:
        return {self.name: np.ones(len(batch), np.int64)}

    def combine(self, groups: Groups) -> dict[str, Any]:
        return {self.name: groups.total(self.name)}
