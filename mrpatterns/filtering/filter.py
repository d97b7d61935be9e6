"""The records that meet a condition."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import mrcore as mr
from mrpatterns._common import check_condition


@dataclass(frozen=True)
class Filter(mr.Pattern):
    """The records for which a condition is true, in their order. A null condition is false.

    >>> posts = mr.from_records([{"Score": 7}, {"Score": None}, {"Score": 2}])
    >>> (posts | Filter(mr.field("Score") > 5)).collect()
    [{'Score': 7}]

    Args:
        condition: An `Expression`, or a function of one record. An expression is the faster: it
            works on whole batches, and the planner can see its fields and move it toward the
            source.

    Cost: mappers only. Nothing is shuffled or held.

    See also: `Grep` searches text, and `Binning` labels records by several conditions.

    SQL: `SELECT * FROM posts WHERE Score > 5`

    Pig: `FILTER posts BY Score > 5`
    """

    condition: mr.Expression | Callable[[dict[str, Any]], Any]

    def __post_init__(self) -> None:
        check_condition(self.condition)

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        return dataset.filter(self.condition)
