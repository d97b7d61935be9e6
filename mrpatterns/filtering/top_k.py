"""The best few records, without sorting them all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Groups
from mrpatterns._common import check_names, check_whole

MOST_COMBINED = 100_000
"""A combiner holds `k` records of a group in memory, so a larger `k` runs with no combiner."""


@dataclass(frozen=True)
class TopK(mr.Pattern):
    """The `k` whole records of each group with the largest values of a field, or the `smallest`.

    The result comes group by group, best first. NaN is above all numbers, and nulls come last in
    either direction, so they only fill a group that is short.

    >>> posts = mr.from_records([{"Id": n, "Score": s} for n, s in enumerate([3, 9, None, 3])])
    >>> (posts | TopK(2, "Score")).collect()
    [{'Id': 1, 'Score': 9}, {'Id': 0, 'Score': 3}]

    Args:
        k: The number of records to keep from each group.
        field: The field to rank by. With a list of fields, the later ones break ties. Other ties go
            to the earlier record.
        by: The field to group by, or a list of them. By default, all records are one group.
        smallest: Whether to keep the smallest values instead of the largest.

    Cost: each mapper keeps its own best, and so shuffles at most `k` records a group. Without
    `by`, one reducer picks among them. A task holds several times `k` records of a group. For a `k`
    over 100,000, all the records are shuffled instead, and memory follows the budget.

    See also: `TotalOrderSort` sorts all the records, and `Rank` numbers them.

    SQL: `SELECT * FROM posts ORDER BY Score DESC NULLS LAST LIMIT 2`

    Pig: `LIMIT (ORDER posts BY Score DESC) 2`
    """

    k: int
    field: str | Sequence[str]
    _: KW_ONLY
    by: str | Sequence[str] | None = None
    smallest: bool = False

    def __post_init__(self) -> None:
        check_whole("k", self.k, least=0)
        check_names("field", self.field)
        check_names("by", self.by, required=False)
        if isinstance(self.smallest, list | tuple):  # which would pass for True
            raise TypeError(
                "smallest is one flag for all the fields. For a direction each, filter on the "
                "RowNumber of a Window, which takes a list as descending."
            )

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        by, fields = plan.field_names(self.by), plan.field_names(self.field)
        best_first = plan.shuffle(
            dataset,
            by,
            order_by=fields,
            descending=[False] * len(by) + [not self.smallest] * len(fields),
            combine=self.combine if self.k <= MOST_COMBINED else None,
            reads=(),
            python=False,
        )
        return plan.reduce_groups(best_first, by, self.reduce, name="TopK.reduce", passes=True)

    def combine(self, groups: Groups) -> Batch:
        """A record that is not among the best `k` of one mapper cannot be among the best of all."""
        return groups.head(self.k)

    def reduce(self, groups: Groups) -> Batches:
        """The shuffle has sorted each group, so its first `k` are the best of all."""
        return groups.heads(self.k)
