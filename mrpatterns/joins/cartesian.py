"""Every left record with every right one."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batches, Task
from mrpatterns._common import check_condition

HUGE = 10**9
"""The number of pairs from which a product gets a warning."""


@dataclass(frozen=True)
class CartesianProduct(mr.Pattern):
    """Every pair of a left and a right record, or those for which the condition `where` holds.

    The order of the pairs follows the splits. Both sides are counted first, and a billion pairs or
    more are announced by a warning.

    >>> users = mr.from_records([{"Id": 1}, {"Id": 2}, {"Id": 3}])
    >>> pairs = CartesianProduct(where=mr.field("Id") < mr.field("Id_right"))(users, users)
    >>> [(pair["Id"], pair["Id_right"]) for pair in pairs]
    [(1, 2), (1, 3), (2, 3)]

    Args:
        where: An `Expression`, or a function, of a pair's fields. By default, every pair is kept.
        suffix: What is added to the name of a right field that the left side has too.

    Cost: nothing is shuffled. Each pair of splits is a map task, which applies `where` a batch at
    a time. Memory follows the budget, but time follows the product of the two sizes.

    See also: `Join` is far faster if the records must agree on a field.

    SQL: `SELECT * FROM users a CROSS JOIN users b WHERE a.Id < b.Id`

    Pig: `FILTER (CROSS a, b) BY a::Id < b::Id`
    """

    where: mr.Expression | Callable[[dict[str, Any]], Any] | None = None
    _: KW_ONLY
    suffix: str = "_right"

    def __post_init__(self) -> None:
        self._matcher()  # making the matcher checks the suffix
        if self.where is not None:
            check_condition(self.where)

    def expand(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        pairs = self._matcher().step(self.map, left, right, name="cartesian product")
        if self.where is not None:
            pairs = pairs.filter(self.where)

        def announced(lefts: list[int], rights: list[int]) -> mr.Dataset:
            n, m = sum(lefts), sum(rights)
            if n * m >= HUGE:
                logging.getLogger("mrcore").warning(
                    f"A Cartesian product of {n:,} and {m:,} records has {n * m:,} pairs. "
                    "If they must agree on a field, Join finds them far sooner."
                )
            return pairs

        return plan.after_counting(announced, left, right, like=pairs)

    def map(self, task: Task, left: Batches, right: Batches) -> Batches:
        """Nested loops over one split of each side."""
        rights, matcher = plan.Spool(right), self._matcher()
        for ours in left:
            for theirs in rights:
                yield from matcher.cross(ours, theirs)

    def _matcher(self) -> plan.Matcher:
        return plan.Matcher(((), ()), suffix=self.suffix)
