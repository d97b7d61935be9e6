"""The secondary sort: each group in order, so that a record can see its neighbours."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Task
from mrpatterns._common import check_names, directions
from mrpatterns.organization._window_function import WindowFunction
from mrpatterns.organization.total_order_sort import TotalOrderSort

Summary = dict[str, list[Batch]]
"""For each function, by its name, the few states that stand in for a range of records."""


@dataclass(frozen=True)
class Window(mr.Pattern):
    """The records with a field added for each function, and each group in order.

    The shuffle partitions on `by` but sorts on `order_by` too, so a reducer meets each group in
    order and need only scan it. With `by=None`, the records are sorted into ranges, and each range
    is scanned beside a short summary of the others.

    >>> from mrpatterns.organization import Lag, Running
    >>> votes = mr.from_records({"user": 7, "day": d, "gain": g} for d, g in [(2, 5), (1, 10)])
    >>> functions = {"total": Running("gain", "sum"), "last_day": Lag("day")}
    >>> (votes | Window(functions, by="user", order_by="day")).collect()
    [{'user': 7, 'day': 1, 'gain': 10, 'total': 10, 'last_day': None},
     {'user': 7, 'day': 2, 'gain': 5, 'total': 15, 'last_day': 1}]

    Args:
        functions: A dict from the name of each new field to its function: `RowNumber`, `Rank`,
            `Session`, `Lag`, `Lead`, `Running` or `Overall`.
        by: The field to group by, or a list of them. By default, all records are one group.
        order_by: The field to sort each group by, or a list of them. Ties keep their input order,
            and nulls come last. By default, each group is in input order.
        descending: Whether the largest come first: one flag, or one for each field of `order_by`.

    Cost: all records are shuffled once, for all the functions. Memory follows the budget, even
    for one huge group, plus the records that `Lag`, `Lead`, `rows=` or `within=` reach over.

    See also: `Summarize` gives one record a group, and `TopK` keeps the best few of each.

    SQL: `SELECT *, SUM(gain) OVER w, LAG(day) OVER w FROM votes
    WINDOW w AS (PARTITION BY user ORDER BY day ROWS UNBOUNDED PRECEDING)`

    Pig: `ORDER` each group's bag in a nested `FOREACH`, then Piggybank's `Over` and `Stitch`.
    """

    functions: Mapping[str, WindowFunction]
    _: KW_ONLY
    by: str | Sequence[str] | None = None
    order_by: str | Sequence[str] | None = None
    descending: bool | Sequence[bool] = False

    def __post_init__(self) -> None:
        if not isinstance(self.functions, Mapping) or not self.functions:
            raise ValueError('Window takes a dict of functions, such as {"n": RowNumber()}.')
        for name, function in self.functions.items():
            if not isinstance(name, str) or not isinstance(function, WindowFunction):
                raise TypeError(f"{name!r} must name a window function, such as RowNumber().")
            if function.needs_order and not self.order_by:
                raise ValueError(f"{type(function).__name__} needs the Window to have order_by.")
        object.__setattr__(self, "functions", dict(self.functions))
        order_by = plan.field_names(self.order_by)
        check_names("by with order_by", plan.field_names(self.by) + order_by, required=False)
        flags = directions(self.descending, order_by or ["input order"])
        if any(flags) and not order_by:
            raise ValueError("descending needs order_by.")

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        by, order_by = plan.field_names(self.by), plan.field_names(self.order_by)
        reads = [*by, *order_by, *(name for f in self.functions.values() for name in f.reads())]
        adds = list(self.functions)
        if compared := [name for f in self.functions.values() for name in f.compares()]:
            dataset = plan.annotate(dataset, compares=compared)
        if not by:
            if order_by:
                dataset = TotalOrderSort(order_by, descending=self.descending)(dataset)
            return plan.scan_partitions(
                self.summarize, self.reduce, dataset, reads=reads, adds=adds, name="Window"
            )
        descending = [False] * len(by) + directions(self.descending, order_by)
        return plan.map_partitions(
            self.reduce,
            plan.shuffle(dataset, by, order_by=order_by, descending=descending),
            name="Window.reduce",
            uniform=True,
            python=False,
            reads=reads,
            passes=True,
            adds=adds,
        )

    def summarize(self, batches: Batches) -> Summary:
        """With no `by`, what the other reducers need to know of one range."""
        order_by = plan.field_names(self.order_by)
        summary: Summary = {name: [] for name in self.functions}
        for batch in batches:
            for name, function in self.functions.items():
                summary[name] = function.stand_in([*summary[name], function.map(batch, order_by)])
        return summary

    def reduce(
        self,
        task: Task,
        batches: Batches,
        before: Sequence[Summary] = (),
        after: Sequence[Summary] = (),
    ) -> Batches:
        """Scan each group in order. With no `by`, other ranges come `before` and `after`."""
        order_by = plan.field_names(self.order_by)
        for groups in plan.grouped(batches, plan.field_names(self.by)):
            columns = {
                name: function.over(groups, order_by, _states(name, before), _states(name, after))
                for name, function in self.functions.items()
            }
            for piece in groups.pieces():
                if clash := columns.keys() & piece.records.schema.names:
                    raise mr.Error(f"Window makes a field {min(clash)!r}, which the records have.")
                added = {name: next(column) for name, column in columns.items()}
                yield plan.with_columns(piece.records, added)


def _states(name: str, summaries: Sequence[Summary]) -> list[Batch]:
    """The states of one function that stand in for these ranges."""
    return [states for summary in summaries for states in summary[name]]
