"""Window functions that number the records of a group."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import pyarrow as pa

import mrcore as mr
from mrcore.plan import Batch, Segments, array, batch_of, numbers, take, with_columns
from mrpatterns.organization._window_function import (
    Distance,
    WindowFunction,
    check_distance,
    one_group,
    times_of,
)

Flags = npt.NDArray[np.bool_]


@dataclass(frozen=True)
class RowNumber(WindowFunction):
    """For `Window`: the record's place in its group, from 1.

    >>> from mrpatterns.organization import Window
    >>> posts = mr.from_records({"user": user} for user in "aba")
    >>> [(post["user"], post["n"]) for post in posts | Window({"n": RowNumber()}, by="user")]
    [('a', 1), ('a', 2), ('b', 1)]

    Cost: a count is carried from one piece of a large group to the next.

    See also: `Rank` gives ties the same number.

    SQL: `ROW_NUMBER() OVER w`

    Pig: `Over(bag, 'row_number')`
    """

    def map(self, records: Batch, order_by: Sequence[str]) -> Batch:
        return batch_of({"count": np.ones(len(records), np.int64)})

    def combine(self, states: Batch) -> Batch:
        return batch_of({"count": numbers(states["count"]).sum(keepdims=True)})

    def scan(self, states: Batch, groups: Segments) -> pa.Array:
        return groups.sum(states["count"])


@dataclass(frozen=True)
class Rank(WindowFunction):
    """For `Window`: 1 more than the number of records that sort before this one. Ties share it.

    >>> from mrpatterns.organization import Window
    >>> posts = mr.from_records({"Score": n} for n in [9, 9, 2])
    >>> functions = {"rank": Rank(), "dense": Rank(dense=True)}
    >>> ranks = Window(functions, order_by="Score", descending=True)
    >>> [(post["rank"], post["dense"]) for post in posts | ranks]
    [(1, 1), (1, 1), (3, 2)]

    Args:
        dense: Whether to count the distinct values of `order_by` instead, which leaves no gaps.

    Cost: two keys are carried from one piece of a large group to the next.

    See also: `RowNumber` breaks ties, and `TopK` finds the best few without sorting them all.

    SQL: `RANK() OVER w`, `DENSE_RANK() OVER w`

    Pig: `RANK posts BY Score DESC`, with `DENSE`
    """

    dense: bool = False

    def map(self, records: Batch, order_by: Sequence[str]) -> Batch:
        keys = {f"key {name}": records[name] for name in order_by}
        if self.dense:
            return batch_of(keys | {"skipped": np.zeros(len(records), np.int64)})
        return batch_of(keys | {"count": np.ones(len(records), np.int64)})

    def combine(self, states: Batch) -> Batch:
        if self.dense:
            return _both_ends(states, _differs)
        # The records that tie with the last must be counted apart: the next record may join them.
        counts = numbers(states["count"])
        last_tie = np.flatnonzero(_differs(states, one_group(states))).max(initial=0)
        rows = np.unique([0, last_tie])
        return with_columns(take(states, rows), {"count": np.add.reduceat(counts, rows)})

    def scan(self, states: Batch, groups: Segments) -> pa.Array:
        differs = _differs(states, groups)
        if self.dense:
            return _count_steps(states, groups, differs)
        earlier = numbers(groups.sum(states["count"])) - numbers(states["count"])
        first_of_tie = np.where(differs | (groups.places == 0), np.arange(len(states)), 0)
        return array(earlier[np.maximum.accumulate(first_of_tie)] + 1)


@dataclass(frozen=True)
class Session(WindowFunction):
    """For `Window`: a number from 1, which rises where `order_by` jumps by more than `gap`.

    Only the first field of `order_by` counts. Records in which it is null come last, and stay in
    the last session.

    >>> from mrpatterns.organization import Window
    >>> visits = mr.from_records({"minute": n} for n in [0, 30, 61])
    >>> [visit["n"] for visit in visits | Window({"n": Session(30)}, order_by="minute")]
    [1, 1, 2]

    Args:
        gap: The longest pause within a session: a `timedelta` for times, or a number for numbers.

    Cost: two times are carried from one piece of a large group to the next.

    See also: `Lag` gives the time before, and `MinMaxCount` finds each session's start and end.

    SQL: `1 + COUNT(*) FILTER (minute - previous > 30) OVER w`, after `LAG(minute) AS previous`

    Pig: DataFu's `Sessionize`
    """

    gap: Distance

    needs_order = True

    def __post_init__(self) -> None:
        check_distance("gap", self.gap)

    def map(self, records: Batch, order_by: Sequence[str]) -> Batch:
        times = times_of(records, order_by[0], self.gap, "Session")
        return batch_of({"time": times, "skipped": np.zeros(len(records), np.int64)})

    def combine(self, states: Batch) -> Batch:
        return _both_ends(states, self._jumps)

    def scan(self, states: Batch, groups: Segments) -> pa.Array:
        return _count_steps(states, groups, self._jumps(states, groups))

    def _jumps(self, states: Batch, groups: Segments) -> Flags:
        pairs = batch_of({"time": states["time"], "previous": groups.shift(states["time"], 1)})
        return numbers((abs(mr.field("time") - mr.field("previous")) > self.gap).mask(pairs))


def _differs(states: Batch, groups: Segments) -> Flags:
    return groups.changes(states.select([n for n in states.schema.names if n.startswith("key ")]))


def _count_steps(states: Batch, groups: Segments, steps: Flags) -> pa.Array:
    """A number that rises by 1 at each step. `skipped` counts the steps that `combine` hid."""
    return array(numbers(groups.sum(array(steps + numbers(states["skipped"])))) + 1)


def _both_ends(states: Batch, find_steps: Callable[[Batch, Segments], Flags]) -> Batch:
    """The first state and the last, which is all that their neighbours are compared with."""
    ends = take(states, np.array([0, len(states) - 1]))
    steps = find_steps(states, one_group(states)).sum() + numbers(states["skipped"]).sum()
    still_seen = find_steps(ends, one_group(ends)).sum()
    return with_columns(ends, {"skipped": np.array([0, steps - still_seen])})
