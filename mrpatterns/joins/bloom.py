"""The reduce-side join that does not shuffle what cannot match."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import numpy.typing as npt

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches
from mrpatterns.joins._equi_join import LEFT, RIGHT
from mrpatterns.joins.reduce_side import ReduceSideJoin

if TYPE_CHECKING:
    from mrpatterns._bloom_shape import Shape

Flags = npt.NDArray[np.bool_]
Filter = Callable[[Batch, Sequence[str]], Flags]
"""From a batch and its key fields, to which of the keys the Bloom filter may hold."""

ERROR_RATE = 0.01
MOST_KEYS = 50_000_000
"""Every worker holds the filter, 60 MB at most. More keys only let more records through."""


@dataclass(frozen=True)
class BloomJoin(ReduceSideJoin):
    """Joins two datasets of which few records match, and shuffles little besides those.

    It trains a Bloom filter on the side with fewer records, and sifts the other side with it. What
    the filter lets through goes to the reducers of `ReduceSideJoin`, which find the false
    positives. The other records surely have no match. They are dropped or, if `how` keeps them,
    come last in the result.

    >>> comments = mr.from_records({"Id": n, "User": n % 50} for n in range(100))
    >>> experts = mr.from_records([{"User": 7, "Karma": 900}])
    >>> BloomJoin("User")(comments, experts).collect()
    [{'Id': 7, 'User': 7, 'Karma': 900}, {'Id': 57, 'User': 7, 'Karma': 900}]

    The arguments are those of `Join`.

    Cost: a pass counts both sides, and another trains the filter, of 10 bits a key. Only the
    smaller side, its matches and 1% of the other records are shuffled. If the larger side's
    unmatched records are kept, it is read once more for them.

    See also: `BloomFiltering` is the sifting alone, and `ReplicatedJoin` suits a small right side.

    SQL: `SELECT * FROM comments JOIN experts USING (User)`, with a runtime filter

    Pig: `JOIN comments BY User, experts BY User USING 'bloom'`
    """

    def expand(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        planned = partial(self._plan, left, self._needed(right))
        # Until the sides are counted, the plan for a smaller right side stands in.
        return plan.after_counting(planned, left, right, like=planned([1], [0]))

    def map(self, tag: int, batch: Batch, bloom: Filter | None = None) -> Flags:
        """Which records to emit. On the larger side, only those that the filter lets through."""
        if bloom is None:
            return super().map(tag, batch)
        return bloom(batch, self._on[tag]) & self._matcher.can_match(tag, batch)

    def _held_back(self, tag: int, batch: Batch, bloom: Filter) -> Flags:
        return ~self.map(tag, batch, bloom)

    def _plan(self, left: mr.Dataset, right: mr.Dataset, *counts: list[int]) -> mr.Dataset:
        from mrpatterns._bloom_shape import Shape

        sides, sizes = [left, right], list(map(sum, counts))
        small, large = (RIGHT, LEFT) if sizes[RIGHT] <= sizes[LEFT] else (LEFT, RIGHT)
        shape = Shape.holding(min(max(sizes[small], 1), MOST_KEYS), ERROR_RATE)
        bits = shape.train(sides[small], self._on[small])
        load = partial(_load, shape)
        sift = partial(plan.keep, sides[large], reads=self._on[large], side=bits, prepare=load)
        sifted = sift(partial(self.map, large), name="Bloom filter(may match)")
        sent = {
            small: self.send(small, sides[small], sized_by=[left, right]),
            large: self._shuffled(large, sifted, sized_by=[left, right]),
        }
        joined = self._matcher.reducer(
            self.reduce, sent[LEFT], sent[RIGHT], name="reduce-side join"
        )
        if not self._matcher.unmatched[large]:
            return joined
        rest = sift(partial(self._held_back, large), name="Bloom filter(cannot match)")
        return joined.union(self._matcher.alone(large, rest, sides[small]))


def _load(shape: Shape, ranges: Batches) -> Filter:
    """The trained filter, put together once on each worker."""
    return partial(shape.test, shape.assemble(ranges))
