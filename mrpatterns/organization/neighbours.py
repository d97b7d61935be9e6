"""Window functions that fetch a value from a nearby record."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from mrcore.plan import Batch, Segments, batch_of, field_names
from mrpatterns._common import check_whole
from mrpatterns.organization._window_function import WindowFunction, first, last


@dataclass(frozen=True)
class _Neighbour(WindowFunction):
    field: str
    n: int = 1

    def __post_init__(self) -> None:
        field_names([self.field])
        check_whole("n", self.n, least=0)

    def reads(self) -> list[str]:
        return [self.field]

    def map(self, records: Batch, order_by: Sequence[str]) -> Batch:
        return batch_of({"value": records[self.field]})


@dataclass(frozen=True)
class Lag(_Neighbour):
    """For `Window`: the field's value `n` records earlier in the group, or null if there is none.

    >>> import mrcore as mr
    >>> from mrpatterns.organization import Window
    >>> days = mr.from_records({"day": n} for n in [1, 4, 9])
    >>> [record["before"] for record in days | Window({"before": Lag("day")})]
    [None, 1, 4]

    Args:
        field: The field whose value is fetched.
        n: How many records to look back.

    Cost: `n` values are carried from one piece of a large group to the next.

    See also: `Lead` looks ahead, and `Session` numbers runs of records that are close in time.

    SQL: `LAG(day, 1) OVER w`

    Pig: `Over(bag.day, 'lag')`
    """

    def combine(self, states: Batch) -> Batch:
        return last(states, self.n)

    def scan(self, states: Batch, groups: Segments) -> pa.Array:
        return groups.shift(states["value"], self.n)


@dataclass(frozen=True)
class Lead(_Neighbour):
    """For `Window`: the field's value `n` records later in the group, or null if there is none.

    >>> import mrcore as mr
    >>> from mrpatterns.organization import Window
    >>> days = mr.from_records({"day": n} for n in [1, 4, 9])
    >>> [record["next"] for record in days | Window({"next": Lead("day")})]
    [4, 9, None]

    Args:
        field: The field whose value is fetched.
        n: How many records to look ahead.

    Cost: a group that outgrows memory is read twice, and `n` values are held for each piece.

    See also: `Lag` looks back.

    SQL: `LEAD(day, 1) OVER w`

    Pig: `Over(bag.day, 'lead')`
    """

    looks_ahead = True

    def combine(self, states: Batch) -> Batch:
        return first(states, self.n)

    def scan(self, states: Batch, groups: Segments) -> pa.Array:
        return groups.shift(states["value"], -self.n)
