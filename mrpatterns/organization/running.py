"""Window functions that summarize a field: up to each record, or over its whole group."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

import numpy as np
import numpy.typing as npt
import pyarrow as pa

import mrcore as mr
from mrcore.plan import Batch, Segments, batch_of, field_names, numbers, take, totals, with_columns
from mrpatterns._common import check_whole, counted
from mrpatterns.organization._window_function import (
    Distance,
    WindowFunction,
    check_distance,
    first,
    last,
    one_group,
    times_of,
)

How = Literal["sum", "count", "mean", "min", "max"]
Rows = npt.NDArray[np.int64]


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

    def _so_far(self, states: Batch, groups: Segments, rows: int | Rows | None = None) -> Batch:
        """Each state merged with those before it."""
        scans = {"sum": groups.sum, "count": groups.sum, "min": groups.min, "max": groups.max}
        names = [name for name in states.schema.names if name in scans]
        return batch_of({name: scans[name](states[name], rows) for name in names})

    def finish(self, values: pa.Array) -> pa.Array:
        if self.how == "sum":
            return totals.value(values.field("sum"), self.field)
        if self.how == "mean":
            return totals.mean(values.field("sum"), values.field("count"))
        return values.field(self.how)


@dataclass(frozen=True)
class Running(_Summary):
    """For `Window`: a field's sum, count, mean, min or max, up to and including this record.

    >>> from mrpatterns.organization import Window
    >>> votes = mr.from_records({"gain": n} for n in [10, None, 5, -2])
    >>> functions = {"total": Running("gain", "sum"), "recent": Running("gain", "mean", rows=2)}
    >>> [(vote["total"], vote["recent"]) for vote in votes | Window(functions)]
    [(10, 10.0), (10, 10.0), (15, 5.0), (13, 1.5)]
    >>> visits = mr.from_records({"day": day} for day in [1, 7, 7, 9])
    >>> weekly = Window({"n": Running("day", "count", within=6)}, order_by="day")
    >>> [visit["n"] for visit in visits | weekly]
    [1, 3, 3, 3]

    Args:
        field: The field to summarize. Nulls are skipped.
        how: "sum", "count", "mean", "min" or "max".
        rows: How many records to cover, ending with this one, as for a moving average. By default,
            all from the start of the group.
        within: In place of `rows`, cover the records whose first field of `order_by` is at most
            this far back: a `timedelta` for times, or a number for numbers. As in SQL, that takes
            in later records that tie in all of `order_by`, and a null is near only other nulls.

    Cost: one state, or those that `rows` or `within` covers, is carried from one piece of a large
    group to the next.

    See also: `Overall` covers the whole group.

    SQL: `SUM(gain) OVER (w ROWS UNBOUNDED PRECEDING)`, `AVG(gain) OVER (w ROWS 1 PRECEDING)`,
    `COUNT(day) OVER (w RANGE 6 PRECEDING)`

    Pig: `Over(bag.gain, 'sum(long)')`
    """

    rows: int | None = None
    _: KW_ONLY
    within: Distance | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rows is not None and self.within is not None:
            raise ValueError("Running takes rows= or within=, and not both.")
        if self.rows is not None:
            check_whole("rows", self.rows, least=1)
        if self.within is not None:
            check_distance("within", self.within)

    @property
    def looks_ahead(self) -> bool:
        return self.within is not None

    needs_order = looks_ahead

    def map(self, records: Batch, order_by: Sequence[str]) -> Batch:
        states = super().map(records, order_by)
        if self.within is None:
            return states
        times = times_of(records, order_by[0], self.within, "within=")
        others = {f"key {name}": records[name] for name in order_by[1:]}
        return with_columns(states, {"key": times} | others)

    def combine(self, states: Batch) -> Batch:
        if self.within is None:
            return super().combine(states) if self.rows is None else last(states, self.rows - 1)
        # Earlier records may tie with the first state, and later ones may cover the last few.
        states = self._ties_merged(states)
        start = self._reach(states, one_group(states), np.array([len(states) - 1]))[0]
        return take(states, np.append(0, np.arange(max(start, 1), len(states))))

    def combine_ahead(self, states: Batch) -> Batch:
        return first(self._ties_merged(states), 1)

    def scan(self, states: Batch, groups: Segments) -> pa.Array:
        if self.within is None:
            return self._so_far(states, groups, self.rows).to_struct_array()
        rows = np.arange(len(states))
        covered = rows - self._reach(states, groups, rows) + 1
        return _ties(states, groups).last(self._so_far(states, groups, covered).to_struct_array())

    def _ties_merged(self, states: Batch) -> Batch:
        """One state for each run of ties, since a window has all of such a run or none."""
        ties = _ties(states, one_group(states))
        merged = self._so_far(states, ties)
        states = with_columns(states, {name: merged[name] for name in merged.schema.names})
        return take(states, ties.starts + ties.sizes - 1)

    def _reach(self, states: Batch, groups: Segments, rows: Rows) -> Rows:
        """The first row in the window of each of these rows, by a binary search for all at once."""
        times = states.select(["key"])
        low, high = rows - groups.places[rows], rows - _ties(times, groups).places[rows]
        is_near = abs(mr.field("key") - mr.field("earlier")) <= self.within
        while len(open_rows := np.flatnonzero(low < high)):
            middle = (low[open_rows] + high[open_rows]) // 2
            earlier = {"earlier": take(times, middle)["key"]}
            near = numbers(is_near.mask(with_columns(take(times, rows[open_rows]), earlier)))
            high[open_rows[near]] = middle[near]
            low[open_rows[~near]] = middle[~near] + 1
        return low


@dataclass(frozen=True)
class Overall(_Summary):
    """For `Window`: a field's sum, count, mean, min or max over the record's whole group.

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


def _ties(states: Batch, groups: Segments) -> Segments:
    """The runs of states that have one group and one key."""
    keys = states.select([name for name in states.schema.names if name.startswith("key")])
    starts = np.flatnonzero(groups.changes(keys) | (groups.places == 0))
    return Segments(np.diff(starts, append=len(states)))
