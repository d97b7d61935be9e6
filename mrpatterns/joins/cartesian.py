"""Every left record with every right one."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batches, Task
from mrpatterns._common import check_condition
from mrpatterns.joins._count import after_counting
from mrpatterns.joins._pairs import Runs, Side, check_suffix, side_by_side

HUGE = 10**9


@dataclass(frozen=True)
class CartesianProduct(mr.Pattern):
    """Every pair of records, or those for which the condition `where` holds.

    A right field with the name of a left one gets the `suffix`. The order of the pairs follows the
    splits. Both sides are counted first, and a billion pairs or more are announced by a warning.

    >>> users = mr.from_records([{"Id": 1}, {"Id": 2}, {"Id": 3}])
    >>> pairs = CartesianProduct(where=mr.field("Id") < mr.field("Id_right"))(users, users)
    >>> [(pair["Id"], pair["Id_right"]) for pair in pairs]
    [(1, 2), (1, 3), (2, 3)]

    Cost: nothing is shuffled. Each pair of splits is a map task, which applies `where` a batch at
    a time. Memory follows the budget, but time follows the product of the two sizes.

    SQL: `SELECT * FROM users a CROSS JOIN users b WHERE a.Id < b.Id`

    Pig: `FILTER (CROSS a, b) BY a::Id < b::Id`
    """

    where: mr.Expression | Callable[[dict[str, Any]], Any] | None = None
    _: KW_ONLY
    suffix: str = "_right"

    def __post_init__(self) -> None:
        check_suffix(self.suffix)
        if self.where is not None:
            check_condition(self.where)

    def expand(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        pairs = plan.map_partitions(
            self.map,
            left,
            right,
            name="cartesian product",
            cross=True,
            uniform=True,
            python=False,
            reads=[(), ()],
            passes=True,
            suffix=self.suffix,
            filters=[0, 1],
        )
        if self.where is not None:
            pairs = plan.where(pairs, self.where)

        def announced(n: int, m: int) -> mr.Dataset:
            if n * m >= HUGE:
                logging.getLogger("mrcore").warning(
                    f"A Cartesian product of {n:,} and {m:,} records has {n * m:,} pairs. "
                    "If they must agree on a field, Join finds them far sooner."
                )
            return pairs

        return after_counting(announced, left, right, like=pairs)

    def map(self, task: Task, left: Batches, right: Batches) -> Batches:
        pieces = plan.Spool(right)
        for lefts in map(Side, left):
            rows = np.arange(len(lefts.records))
            for rights in map(Side, pieces):
                runs = Runs(rows, np.zeros_like(rows), np.full_like(rows, len(rights.records)))
                for ours, theirs in runs.pairs(lefts, rights):
                    yield side_by_side(lefts.take(ours), rights.take(theirs), self.suffix)
