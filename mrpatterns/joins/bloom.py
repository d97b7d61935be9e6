"""The reduce-side join that does not shuffle what cannot match."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Task
from mrpatterns.joins._count import after_counting
from mrpatterns.joins._meaning import LEFT, RIGHT, EquiJoin, has_key
from mrpatterns.joins._merge import join_sorted
from mrpatterns.joins.reduce_side import ReduceSideJoin

if TYPE_CHECKING:
    from mrpatterns._bloom_shape import Shape

ERROR_RATE = 0.01
MOST_KEYS = 50_000_000
"""Every worker holds the filter, 60 MB at most. More keys only let more records through."""


@dataclass(frozen=True)
class BloomJoin(EquiJoin):
    """Trains a Bloom filter on the side with fewer records, and sifts the other side with it.

    What the filter lets through goes to a `ReduceSideJoin`, which finds the false positives. The
    rest surely has no match. It is dropped or, if `how` keeps it, comes last in the result.

    >>> comments = mr.from_records({"Id": n, "User": n % 50} for n in range(100))
    >>> experts = mr.from_records([{"User": 7, "Karma": 900}])
    >>> BloomJoin("User")(comments, experts).collect()
    [{'Id': 7, 'User': 7, 'Karma': 900}, {'Id': 57, 'User': 7, 'Karma': 900}]

    Cost: a pass counts both sides, and another trains the filter, of 10 bits a key. Only the
    smaller side, its matches and 1% of the other records are shuffled. If the larger side's
    unmatched records are kept, it is read once more for them.

    SQL: `SELECT * FROM comments JOIN experts USING (User)`, with a runtime filter

    Pig: `JOIN comments BY User, experts BY User USING 'bloom'`
    """

    def expand(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        planned = partial(self._plan, left, self._needed(right))
        return after_counting(planned, left, right, like=planned(1, 0))

    def sift(
        self, shape: Shape, side: int, found: bool, task: Task, batches: Batches, bits: Any
    ) -> Batches:
        """The records that may have a match or, unless `found`, those that cannot."""
        on = self._on[side]
        for batch in batches:
            maybe = shape.test(bits, batch, on) & has_key(batch, on)
            yield batch.filter(plan.array(maybe == found))

    def unmatched(self, side: int, task: Task, batches: Batches, fields: list[Batch]) -> Batches:
        """What the records that cannot match become: their join with no records."""
        for batch in batches:
            pair = (batch, fields[0]) if side == LEFT else (fields[0], batch)
            yield from join_sorted(self, *pair)

    def _plan(self, left: mr.Dataset, right: mr.Dataset, *counts: int) -> mr.Dataset:
        from mrpatterns._bloom_shape import Shape

        sides = [left, right]
        small, large = (RIGHT, LEFT) if counts[RIGHT] <= counts[LEFT] else (LEFT, RIGHT)
        shape = Shape.holding(min(max(counts[small], 1), MOST_KEYS), ERROR_RATE)
        bits = shape.train(sides[small], self._on[small])
        maybe, never = (
            plan.map_partitions(
                partial(self.sift, shape, large, found),
                sides[large],
                name=f"Bloom filter({'may' if found else 'cannot'} match)",
                sides=[bits],
                prepare=shape.assemble,
                python=False,
                reads=[self._on[large], None],
                passes=True,
                filters=[0],
            )
            for found in (True, False)
        )
        sides[large] = maybe
        shuffling = ReduceSideJoin(*self._on, how=self.how, suffix=self.suffix)
        joined = shuffling._join(*sides, sized_by=[left, right])
        if not self._keeps.unmatched[large]:
            return joined
        fields = plan.map_partitions(
            _fields, sides[small], name="fields", uniform=True, python=False, reads=(), passes=True
        )
        padding, reads = partial(self.unmatched, large), [self._on[large], self._on[small]]
        return joined.union(
            self._step(padding, never, name="unmatched", sides=[fields], reads=reads, filters=[])
        )


def _fields(task: Task, batches: Batches) -> Batches:
    yield next(batches)[:0]
