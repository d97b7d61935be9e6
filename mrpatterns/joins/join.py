"""The join that picks its own strategy."""

from __future__ import annotations

import math
from dataclasses import dataclass

import mrcore as mr
from mrcore import plan
from mrpatterns.joins._equi_join import LEFT, RIGHT, EquiJoin
from mrpatterns.joins.bloom import BloomJoin
from mrpatterns.joins.bucket import buckets_of
from mrpatterns.joins.composite import CompositeJoin
from mrpatterns.joins.reduce_side import ReduceSideJoin
from mrpatterns.joins.replicated import ReplicatedJoin

PLACE = plan.temporary("left place")

SMALL = 32 << 20
"""The most bytes that a side may decode to, and be replicated whatever the budget."""

LOPSIDED = 16
"""The least ratio of sizes at which a Bloom filter is worth its extra passes."""


@dataclass(frozen=True)
class Join(EquiJoin):
    """Joins two datasets on equal keys, by the strategy that suits the data.

    Left fields come first in the result, and a key that is named alike on both sides comes once. A
    null key matches nothing.

    The pick follows what the job really uses of each side: the fields that it needs, and the
    records that its filters leave, even those written after the join. The side that seems smaller
    is computed first, and its keys thin the other side at its source. So write a chain of joins in
    any order that reads well. The order of the result follows the job and its data, and never the
    machine or the budget. `explain()` says which strategy it expects, and why.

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
    alike, or if the larger is bucketed and the right sources are over 32 MB. `ReplicatedJoin` of a
    left side of up to 32 MB, or of a right side of up to about 200 MB, if `how` drops that side's
    unmatched records. Over 32 MB and beyond the budget, a `ReduceSideJoin` and a sort give the
    same result. `BloomJoin`, if one large side has 16 times the sources of the other, and its
    unmatched records are dropped. Otherwise `ReduceSideJoin`. Measuring a side stores its start,
    or all of it if it comes from a shuffle or from your Python.

    See also: `SkewJoin` is for skewed keys, and `Hierarchy` nests the matches in a list.

    SQL: `SELECT * FROM posts JOIN users ON posts.Owner = users.Id`

    Pig: `JOIN posts BY Owner, users BY Id`
    """

    def expand(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        right = self._needed(right)
        buckets = [buckets_of(left, self._on[LEFT]), buckets_of(right, self._on[RIGHT])]
        sources = [plan.source_size(left), plan.source_size(right)]
        larger = LEFT if sources[LEFT] >= sources[RIGHT] else RIGHT
        keeps_unmatched = self._matcher.unmatched
        # Later steps rely on a composite join's buckets, so that pick cannot wait for any records.
        if buckets[LEFT] == buckets[RIGHT] > 0:
            reason = f"both sides are in {buckets[LEFT]} buckets on the key"
            return self._by(CompositeJoin, reason, left, right)
        if buckets[larger] and (keeps_unmatched[RIGHT] or not 0 < sources[RIGHT] <= SMALL):
            return self._by(CompositeJoin, "the larger side is bucketed on the key", left, right)
        if all(keeps_unmatched):
            reason = f"how={self.how!r} rules out replicating either side"
            return self._by(ReduceSideJoin, reason, left, right)
        return self._matcher.planned(self.pick, left, right)

    def pick(self, left: mr.Dataset, right: mr.Dataset, sizes: plan.Sizes) -> mr.Dataset | None:
        """The plan for the sides as the job uses them, or None until another is measured."""
        keeps_unmatched = self._matcher.unmatched
        if sizes.right is not None and sizes.right < math.inf and not keeps_unmatched[RIGHT]:
            shown = f"the right side is {plan.format_size(int(sizes.right))}"
            if sizes.right <= SMALL or sizes.fits:
                return self._by(
                    _RightReplicatedJoin, f"{shown}, which every worker can hold", left, right
                )
            # The budget must not change the order, so a sort restores the left side's order.
            reason = f"{shown}, which the budget has no room for"
            return self._matcher.in_left_order(
                lambda placed: self._by(ReduceSideJoin, reason, placed, right), left, PLACE
            )

        may_be_large = sizes.right is not None or plan.source_size(right) > SMALL
        can_swap = self.how in ("inner", "right") and may_be_large and not sizes.order_matters
        if can_swap and sizes.left is not None and sizes.left <= SMALL:
            shown = f"the left side is {plan.format_size(int(sizes.left))}"
            return self._by(
                _LeftReplicatedJoin, f"{shown}, which every worker can hold", left, right
            )
        if sizes.left is None or sizes.right is None:
            return None

        sources = [plan.source_size(left), plan.source_size(right)]
        larger = LEFT if sources[LEFT] >= sources[RIGHT] else RIGHT
        lopsided = 0 < min(sources) * LOPSIDED <= max(sources)
        unthinned = (sizes.left, sizes.right)[larger] == math.inf and not sizes.thinned
        if lopsided and unthinned and not keeps_unmatched[larger]:
            reason = "a filter may keep most of the larger side from the shuffle"
            return self._by(BloomJoin, reason, left, right)
        return self._by(ReduceSideJoin, "no side that could be replicated is small", left, right)

    def _by(self, strategy: type[EquiJoin], reason: str, *sides: mr.Dataset) -> mr.Dataset:
        joined = strategy(*self._on, how=self.how, suffix=self.suffix)(*sides)
        name = "ReplicatedJoin" if issubclass(strategy, ReplicatedJoin) else strategy.__name__
        return plan.annotate(joined, note=f"Join picked {name}: {reason}")


class _RightReplicatedJoin(ReplicatedJoin):
    """`Join` replicates a small side whatever the budget, so this join may exceed the budget."""

    _allowance = 64 * SMALL


class _LeftReplicatedJoin(_RightReplicatedJoin):
    _small = LEFT
