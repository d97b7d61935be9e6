"""The join that picks its own strategy."""

from __future__ import annotations

import functools
from dataclasses import dataclass

import mrcore as mr
from mrcore import plan
from mrpatterns.joins._equi_join import LEFT, RIGHT, EquiJoin
from mrpatterns.joins.bloom import BloomJoin
from mrpatterns.joins.bucket import buckets_of
from mrpatterns.joins.composite import CompositeJoin
from mrpatterns.joins.reduce_side import ReduceSideJoin
from mrpatterns.joins.replicated import ReplicatedJoin

SMALL = 32 << 20
"""The most bytes that a right side may decode to, and be replicated."""

LOPSIDED = 16
"""The least ratio of sizes at which a Bloom filter is worth its extra passes."""


@dataclass(frozen=True)
class Join(EquiJoin):
    """Joins two datasets on equal keys, by the strategy that suits the data.

    Left fields come first in the result, and a key that is named alike on both sides comes once. A
    null key matches nothing.

    `explain()` says which strategy is picked, and why. It runs nothing, so it goes by the sizes of
    the sources. The pick itself follows `how`, the buckets of each side, and what the right side
    decodes to, in all its fields and after its filters. It never follows the machine or the memory
    budget, so the order of the result does not either.

    >>> posts = mr.from_records([{"Id": 7, "Owner": 1}, {"Id": 8, "Owner": 3}])
    >>> users = mr.from_records([{"Id": 1, "Karma": 40}, {"Id": 2, "Karma": 5}])
    >>> Join("Owner", "Id")(posts, users).collect()
    [{'Id': 7, 'Owner': 1, 'Id_right': 1, 'Karma': 40}]

    Args:
        left_on: The key field of the left dataset, or a list of them.
        right_on: The key field or fields of the right dataset. By default, they have the same names
            as on the left.
        how: Which records to keep. "inner" keeps the pairs that match. "left", "right" and "full"
            also keep the unmatched records of that side or of both, with nulls for the other side.
            "semi" keeps the left records that have a match, "anti" those that have none, and
            "exclusive" the unmatched records of both sides.
        suffix: What is added to the name of a right field that the left side has too.

    Cost: that of the first strategy that applies. `CompositeJoin`, if both sides are bucketed
    alike, or if the larger is bucketed and the right sources are over 32 MB. `ReplicatedJoin`, if
    it can do `how` and the right side is at most 32 MB: it is then held even if the budget is
    less. `CompositeJoin`, if the larger side is bucketed. `BloomJoin`, if the larger side is over
    32 MB and 16 times the other, and its unmatched records are not kept. Otherwise
    `ReduceSideJoin`. A first pass measures the right side. It stops at 32 MB, but stores all of a
    side that comes from a shuffle or from your Python, so `select` the fields that you need.

    See also: `SkewJoin` is for skewed keys, and `Hierarchy` nests the matches in a list.

    SQL: `SELECT * FROM posts JOIN users ON posts.Owner = users.Id`

    Pig: `JOIN posts BY Owner, users BY Id`
    """

    def expand(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        right = self._needed(right)
        buckets = [buckets_of(left, self._on[LEFT]), buckets_of(right, self._on[RIGHT])]
        sizes = [plan.source_size(left), plan.source_size(right)]

        @functools.cache
        def joined(strategy: type[EquiJoin]) -> mr.Dataset:
            return strategy(*self._on, how=self.how, suffix=self.suffix)(left, right)

        def picked(strategy: type[EquiJoin], reason: str) -> mr.Dataset:
            name = strategy.__name__.removeprefix("_Small")
            return plan.annotate(joined(strategy), note=f"Join picked {name}: {reason}")

        def by_measured(size: int | None) -> mr.Dataset:
            right_size = max(sizes[RIGHT], SMALL + 1) if size is None else max(size, 1)
            return picked(*self._pick(buckets, [sizes[LEFT], right_size]))

        # Later steps rely on a composite join's buckets, so that pick cannot be taken back.
        strategy, reason = self._pick(buckets, sizes)
        if strategy is CompositeJoin or self._matcher.unmatched[RIGHT]:
            return picked(strategy, reason)
        guess = picked(strategy, f"{reason}. It picks again once that side is measured")
        return plan.measure(by_measured, right, at_most=SMALL, like=guess)

    def _pick(self, buckets: list[int], sizes: list[int]) -> tuple[type[EquiJoin], str]:
        """The strategy for sides of these sizes, and why. A size of 0 is one that is not known."""
        keeps_unmatched = self._matcher.unmatched
        larger, smaller = (LEFT, RIGHT) if sizes[LEFT] >= sizes[RIGHT] else (RIGHT, LEFT)
        left_size, right_size = map(plan.format_size, sizes)
        shown = f"there is {left_size} on the left and {right_size} on the right"
        if buckets[LEFT] == buckets[RIGHT] > 0:
            return CompositeJoin, f"both sides are in {buckets[LEFT]} buckets on the key"
        if 0 < sizes[RIGHT] <= SMALL and not keeps_unmatched[RIGHT]:
            return _SmallReplicatedJoin, f"{shown}, so every worker can hold the right side"
        if buckets[larger]:
            return CompositeJoin, f"{shown}, and the larger side is bucketed on the key"
        lopsided = 0 < sizes[smaller] * LOPSIDED <= sizes[larger]
        if lopsided and sizes[larger] > SMALL and not keeps_unmatched[larger]:
            return BloomJoin, f"{shown}, so a filter may keep most of the larger from the shuffle"
        if keeps_unmatched[RIGHT]:
            return ReduceSideJoin, f"how={self.how!r} rules out replicating the right side"
        return ReduceSideJoin, f"{shown}, so the right side may be too large to replicate"


class _SmallReplicatedJoin(ReplicatedJoin):
    """The pick ignores the budget, so a small budget must not make the picked join fail."""

    _allowance = 64 * SMALL
