"""What the functions of `Window` have in common."""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from datetime import timedelta
from decimal import Decimal

import numpy as np
import pyarrow as pa

import mrcore as mr
from mrcore.plan import Batch, Groups, Segments, concat, take

Distance = timedelta | float | Decimal


class WindowFunction(ABC):
    """A value for each record, from the records around it in its group.

    `map` gives each record a state, and `scan` works out the values from the states of whole
    groups. A group may be too large for that. Then it is scanned a piece at a time, and `combine`
    makes a few states that stand in for all that comes before the piece, or after it.
    """

    @property
    def looks_ahead(self) -> bool:
        """Whether a record's value depends on later records."""
        return False

    @property
    def needs_order(self) -> bool:
        """Whether the function has no meaning without `order_by`."""
        return False

    def reads(self) -> Sequence[str]:
        """The fields that `map` looks at, besides those of `order_by`."""
        return []

    def compares(self) -> Sequence[str]:
        """The fields whose order matters, besides those of `order_by`."""
        return []

    @abstractmethod
    def map(self, records: Batch, order_by: Sequence[str]) -> Batch:
        """The state of each record."""

    @abstractmethod
    def combine(self, states: Batch) -> Batch:
        """A few states that stand in for a run of one or more consecutive states of a group."""

    def combine_ahead(self, states: Batch) -> Batch:
        """`combine` for states that only earlier records will look at, which may need fewer."""
        return self.combine(states)

    @abstractmethod
    def scan(self, states: Batch, groups: Segments) -> pa.Array:
        """The value for each state."""

    def finish(self, values: pa.Array) -> pa.Array:
        """The new field, from what `scan` gave for the records and not for their stand-ins."""
        return values

    def stand_in(self, states: list[Batch], ahead: bool = False) -> list[Batch]:
        """`combine` for any number of batches, even none."""
        states = [batch for batch in states if len(batch)]
        combine = self.combine_ahead if ahead else self.combine
        return [combine(concat(states))] if states else []

    def over(
        self, groups: Groups, order_by: Sequence[str], before: list[Batch], after: list[Batch]
    ) -> Iterator[pa.Array]:
        """The values for each of `groups.pieces()`.

        `before` and `after` stand in for the parts of a single group that other reducers have.
        """
        # A first pass finds what stands in for all that follows each piece, from last to first.
        following = []
        if self.looks_ahead:
            rest = itertools.islice(groups.pieces(), 1, None)
            of_each_piece = [self.combine_ahead(self.map(each.records, order_by)) for each in rest]
            following.append(self.stand_in(after, ahead=True))
            for states in reversed(of_each_piece):
                following.append(self.stand_in([states, *following[-1]], ahead=True))
        for piece in groups.pieces():
            before = self.stand_in(before)
            after = following.pop() if self.looks_ahead else []
            own = self.map(piece.records, order_by)
            states = concat([*before, own, *after])
            segments = one_group(states) if before or after else Segments(piece.sizes)
            values = self.scan(states, segments).slice(sum(map(len, before)), len(own))
            yield self.finish(values)
            before = [*before, own]


def check_distance(name: str, distance: Distance) -> None:
    if not isinstance(distance, timedelta | int | float | Decimal | np.number):
        raise TypeError(f"{name} is a number, or timedelta(minutes=30), not {distance!r}.")
    size = distance.total_seconds() if isinstance(distance, timedelta) else distance
    if not size >= 0:
        raise ValueError(f"{name} must be 0 or more, not {distance}.")


def times_of(records: Batch, field: str, distance: Distance, taker: str) -> pa.Array:
    """The values of a field, in a type whose differences can be compared with the distance."""
    times, kind = records[field], records[field].type
    if pa.types.is_date(kind):
        times = times.cast(pa.timestamp("s"))
    is_time = pa.types.is_timestamp(times.type) or pa.types.is_duration(kind)
    is_number = pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    fits = is_time if isinstance(distance, timedelta) else is_number
    if not fits and not pa.types.is_null(kind):
        raise mr.Error(
            f"Field {field!r} is {kind}, so it has no gap of {distance!r}. {taker} takes "
            "a number for numbers, and a timedelta, such as timedelta(minutes=30), for times."
        )
    return times


def first(states: Batch, n: int) -> Batch:
    """A copy of the first `n` states. A slice would keep all the states in memory."""
    return take(states, np.arange(min(n, len(states))))


def last(states: Batch, n: int) -> Batch:
    return take(states, np.arange(max(len(states) - n, 0), len(states)))


def one_group(states: Batch) -> Segments:
    return Segments(np.array([len(states)]))
