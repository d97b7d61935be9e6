"""What the functions of `Window` have in common."""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np
import pyarrow as pa

from mrcore.plan import Batch, Groups, Segments, concat, take


class WindowFunction(ABC):
    """A value for each record, from the records around it in its group.

    `map` gives each record a state, and `scan` works out the values from the states of whole
    groups. A group may be too large for that. Then it is scanned a piece at a time, and `combine`
    makes a few states that stand in for all that comes before the piece, or after it.
    """

    looks_ahead: ClassVar[bool] = False
    """Whether a record's value depends on later records."""

    needs_order: ClassVar[bool] = False
    """Whether the function has no meaning without `order_by`."""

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
        """A few states that stand in for these, which are one or more neighbours in a group."""

    @abstractmethod
    def scan(self, states: Batch, groups: Segments) -> pa.Array:
        """The value for each state."""

    def finish(self, values: pa.Array) -> pa.Array:
        """The new field, from what `scan` gave for the records and not for their stand-ins."""
        return values

    def stand_in(self, states: list[Batch]) -> list[Batch]:
        """`combine` for any number of batches, even none."""
        states = [batch for batch in states if len(batch)]
        return [self.combine(concat(states))] if states else []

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
            of_each_piece = [self.combine(self.map(piece.records, order_by)) for piece in rest]
            following.append(self.stand_in(after))
            for states in reversed(of_each_piece):
                following.append(self.stand_in([states, *following[-1]]))
        for piece in groups.pieces():
            before = self.stand_in(before)
            after = following.pop() if self.looks_ahead else []
            own = self.map(piece.records, order_by)
            states = concat([*before, own, *after])
            segments = one_group(states) if before or after else Segments(piece.sizes)
            values = self.scan(states, segments).slice(sum(map(len, before)), len(own))
            yield self.finish(values)
            before = [*before, own]


def first(states: Batch, n: int) -> Batch:
    """A copy of the first `n`. A slice would keep all the states in memory."""
    return take(states, np.arange(min(n, len(states))))


def last(states: Batch, n: int) -> Batch:
    return take(states, np.arange(max(len(states) - n, 0), len(states)))


def one_group(states: Batch) -> Segments:
    return Segments(np.array([len(states)]))
