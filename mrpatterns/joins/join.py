"""The join that picks its own strategy."""

from __future__ import annotations

from dataclasses import dataclass

import mrcore as mr
from mrcore import plan
from mrpatterns.joins._equi_join import LEFT, RIGHT, EquiJoin
from mrpatterns.joins.bloom import BloomJoin
from mrpatterns.joins.bucket import buckets_of
from mrpatterns.joins.composite import CompositeJoin
from mrpatterns.joins.reduce_side import ReduceSideJoin
from mrpatterns.joins.replicated import ReplicatedJoin

SMALL = 16 << 20
"""The most bytes of sources that are replicated. It leaves room for compressed ones to expand."""

LOPSIDED = 16
"""The least ratio of sizes at which a Bloom filter is worth its extra passes."""


@dataclass(frozen=True)
class Join(EquiJoin):
    """Joins by the strategy that suits the sources. `explain()` says which, and why.

    The pick follows `how`, the buckets of each side and the size of its sources. It never follows
    the machine or the memory budget, so the order of the result does not either. It cannot see
    that a filter or a `TopK` has left little of a large source: name `BloomJoin` for that.

    >>> posts = mr.from_records([{"Id": 7, "Owner": 1}, {"Id": 8, "Owner": 3}])
    >>> users = mr.from_records([{"Id": 1, "Karma": 40}, {"Id": 2, "Karma": 5}])
    >>> Join("Owner", "Id")(posts, users).collect()
    [{'Id': 7, 'Owner': 1, 'Id_right': 1, 'Karma': 40}]

    Cost: that of the first strategy that applies. `CompositeJoin`, if both sides are bucketed
    alike. `ReplicatedJoin`, if it can do `how` and the right sources are at most 16 MB: the side is
    then held even if the budget is less. `CompositeJoin`, if the larger side is bucketed.
    `BloomJoin`, if the larger side is over 16 MB and 16 times the other, and its unmatched records
    are not kept. Otherwise `ReduceSideJoin`.

    SQL: `SELECT * FROM posts JOIN users ON posts.Owner = users.Id`

    Pig: `JOIN posts BY Owner, users BY Id`
    """

    def expand(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        strategy, reason = self._pick(left, right)
        joined = strategy(*self._on, how=self.how, suffix=self.suffix)(left, right)
        name = strategy.__name__.removeprefix("_Small")
        return plan.annotate(joined, note=f"Join picked {name}: {reason}")

    def _pick(self, *sides: mr.Dataset) -> tuple[type[EquiJoin], str]:
        buckets = list(map(buckets_of, sides, self._on))
        sizes = list(map(plan.source_size, sides))
        larger = LEFT if sizes[LEFT] >= sizes[RIGHT] else RIGHT
        shown = "the sources are {} on the left and {} on the right".format(
            *map(plan.format_size, sizes)
        )
        if buckets[LEFT] == buckets[RIGHT] > 0:
            return CompositeJoin, f"both sides are in {buckets[LEFT]} buckets on the key"
        # A source that does not know its size gives 0.
        if 0 < sizes[RIGHT] <= SMALL and not self._matcher.unmatched[RIGHT]:
            return _SmallReplicatedJoin, f"{shown}, so every worker can hold the right side"
        if buckets[larger]:
            return CompositeJoin, f"{shown}, and the larger side is bucketed on the key"
        lopsided = 0 < sizes[1 - larger] * LOPSIDED <= sizes[larger] > SMALL
        if lopsided and not self._matcher.unmatched[larger]:
            return BloomJoin, f"{shown}, so a filter may keep most of the larger from the shuffle"
        if self._matcher.unmatched[RIGHT]:
            return ReduceSideJoin, f"how={self.how!r} rules out replicating the right side"
        return ReduceSideJoin, f"{shown}, so the right side may be too large to replicate"


class _SmallReplicatedJoin(ReplicatedJoin):
    """The pick ignores the budget, so the budget must not refuse it."""

    _allowance = 64 * SMALL
