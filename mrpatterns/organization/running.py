"""Window functions that summarize a field: up to each record, or over its whole group."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import pyarrow as pa

from mrcore.plan import Batch, Segments, batch_of, field_names, totals
from mrpatterns._common import check_whole, counted
from mrpatterns.organization._window_function import WindowFunction, last, one_group

How = Literal["sum", "count", "mean", "min", "max"]


@dataclass(frozen=True)
class _Summary(WindowFunction):
    """The state has the field that `how` names, or for a mean both a `sum` and a `count`."""

    field: str
    how: How

    def __post_init__(self) -> None:
        field_names([self.field])
        if self.how not in get_args(How):
            raise ValueError(f"how is one of {', '.join(get_args(How))}, not {self.how!r}.")

    def reads(self) -> list[str]:
        return [self.field]

    def compares(self) -> list[str]:
        return [self.field] if self.how in ("min", "max") else []

    def map(self, records: Batch, order_by: Sequence[str]) -> Batch:
        values = records[self.field]
        if self.how in ("min", "max"):
            return batch_of({self.how: values})
        sums = {} if self.how == "count" else {"sum": totals.of(records, self.field)}
        counts = {} if self.how == "sum" else {"count": counted(values)}
        return batch_of(sums | counts)

    def combine(self, states: Batch) -> Batch:
        return last(self._so_far(states, one_group(states)), 1)

    def _so_far(self, states: Batch, groups: Segments, rows: int | None = None) -> Batch:
        """Each state merged with those before it."""
        scans = {"sum": groups.sum, "count": groups.sum, "min": groups.min, "max": groups.max}
        return batch_of({name: scans[name](states[name], rows) for name in states.schema.names})

    def finish(self, values: pa.Array) -> pa.Array:
        if self.how == "sum":
            return totals.value(values.field("sum"), self.field)
        if self.how == "mean":
            return totals.mean(values.field("sum"), values.field("count"))
        return values.field(self.how)


@dataclass(frozen=True)
class Running(_Summary):
    """For `Window`: a field's sum, count, mean, min or max, up to and including this record.

    >>> import mrcore as mr
    >>> from mrpatterns.organization import Window
    >>> votes = mr.from_records({"gain": n} for n in [10, None, 5, -2])
    >>> functions = {"total": Running("gain", "sum"), "recent": Running("gain", "mean", rows=2)}
    >>> [(vote["total"], vote["recent"]) for vote in votes | Window(functions)]
    [(10, 10.0), (10, 10.0), (15, 5.0), (13, 1.5)]

    Args:
        field: The field to summarize. Nulls are skipped.
        how: "sum", "count", "mean", "min" or "max".
        rows: How many records to cover, ending with this one, as for a moving average. By default,
            all from the start of the group.

    Cost: one state, or `rows` of them, is carried from one piece of a large group to the next.

    See also: `Overall` covers the whole group.

    SQL: `SUM(gain) OVER (w ROWS UNBOUNDED PRECEDING)`, `AVG(gain) OVER (w ROWS 1 PRECEDING)`

    Pig: `Over(bag.gain, 'sum(long)')`
    """

    rows: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rows is not None:
            check_whole("rows", self.rows, least=1)

    def combine(self, states: Batch) -> Batch:
        return super().combine(states) if self.rows is None else last(states, self.rows - 1)

    def scan(self, states: Batch, groups: Segments) -> pa.Array:
        return self._so_far(states, groups, self.rows).to_struct_array()


@dataclass(frozen=True)
class Overall(_Summary):
    """For `Window`: a field's sum, count, mean, min or max over the record's whole group.

    >>> import mrcore as mr
    >>> from mrpatterns.organization import Window
    >>> votes = mr.from_records({"gain": n} for n in [10, None, 5])
    >>> [vote["all"] for vote in votes | Window({"all": Overall("gain", "sum")})]
    [15, 15, 15]

    Args:
        field: The field to summarize. Nulls are skipped.
        how: "sum", "count", "mean", "min" or "max".

    Cost: a group that outgrows memory is read twice.

    See also: `Running` stops at each record, and `Summarize` gives one record a group.

    SQL: `SUM(gain) OVER (PARTITION BY user)`

    Pig: `FOREACH (GROUP votes BY user) GENERATE FLATTEN(votes), SUM(votes.gain)`
    """

    looks_ahead = True

    def scan(self, states: Batch, groups: Segments) -> pa.Array:
        return groups.last(self._so_far(states, groups).to_struct_array())
