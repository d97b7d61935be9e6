"""The best few records, without sorting them all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import mrcore as mr
from mrcore import plan
from mrpatterns._common import check_names, check_whole
from mrpatterns.filtering._heads import Heads


@dataclass(frozen=True)
class TopK(mr.Pattern):
    """The `k` whole records of each group with the largest values of a field, or the `smallest`.

    The result comes group by group, best first. Ties go to the earlier record. NaN is above all
    numbers, and nulls come last in either direction, so they only fill a group that is short.

    >>> posts = mr.from_records([{"Id": n, "Score": s} for n, s in enumerate([3, 9, None, 3])])
    >>> (posts | TopK(2, "Score")).collect()
    [{'Id': 1, 'Score': 9}, {'Id': 0, 'Score': 3}]

    Cost: each mapper keeps its own best, and so shuffles at most `k` records a group. Without
    `by`, one reducer picks among them. A task holds a few times `k` records of a group. For a `k`
    over 100,000, the records are sorted on disk instead, and the reducer cuts.

    SQL: `SELECT * FROM posts ORDER BY Score DESC NULLS LAST LIMIT 2`

    Pig: `LIMIT (ORDER posts BY Score DESC) 2`
    """

    k: int
    field: str
    _: KW_ONLY
    by: str | Sequence[str] | None = None
    smallest: bool = False

    def __post_init__(self) -> None:
        check_whole("k", self.k, least=0)
        plan.field_names([self.field])
        check_names("by", self.by, required=False)

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        by = plan.field_names(self.by)
        return Heads("TopK", self.k, by, self.field, descending=not self.smallest)(dataset)
