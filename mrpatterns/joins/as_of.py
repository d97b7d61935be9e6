"""The secondary sort of two inputs: each record with what was last known at its time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial

import numpy as np
import numpy.typing as npt

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Task
from mrpatterns._common import check_names
from mrpatterns.joins._equi_join import LEFT, RIGHT

RANGE = plan.temporary("range")
SAMPLE_STEP = 4096
Rows = npt.NDArray[np.int64]


@dataclass(frozen=True)
class AsOfJoin(mr.Pattern):
    """Each left record with the last right record at or before it in `on`, or with nulls.

    Both sides are partitioned on `by` and sorted on `on` too, so a reducer reads them in step and
    need only remember the latest right record. Of right records that tie, the last in input order
    counts. A null in `on` or `by` matches nothing. Each partition of the result is sorted.

    >>> sales = mr.from_records({"ale": "IPA", "day": day} for day in [5, 1])
    >>> prices = mr.from_records({"ale": "IPA", "day": d, "price": p} for d, p in [(2, 4), (6, 5)])
    >>> AsOfJoin("day", by="ale")(sales, prices).collect()
    [{'ale': 'IPA', 'day': 1, 'day_right': None, 'price': None},
     {'ale': 'IPA', 'day': 5, 'day_right': 2, 'price': 4}]

    Args:
        on: The field that orders both sides, such as a time. Neither side need be sorted.
        by: A field that must be equal on both sides, or a list of them.
        suffix: What ends the name of a right field that the left side has too, as `on` does.

    Cost: both sides are shuffled. Memory follows the budget, even for one huge group. One reducer
    gets all of a group. With no `by`, a first pass samples `on`, and each reducer gets a range.

    See also: `Join` matches equal keys, and `Lag` looks back within one dataset.

    SQL: `FROM sales ASOF LEFT JOIN prices ON sales.ale = prices.ale AND sales.day >= prices.day`

    Pig: no built-in operator. `COGROUP` both by `ale`, and walk the ordered bags in a UDF.
    """

    on: str
    _: KW_ONLY
    by: str | Sequence[str] | None = None
    suffix: str = "_right"

    def __post_init__(self) -> None:
        check_names("by with on", self._key)
        self._matcher(self._key)  # making a matcher checks `suffix`

    def expand(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        usable = plan.keep(right, self.map, reads=self._key, name="AsOfJoin.map")
        if not self.by:
            sample = plan.map_partitions(_sample, left.select(self.on), name="sample", python=False)
            planned = partial(self._in_ranges, left, usable)
            return plan.defer(planned, sample, like=self._in_groups(left, usable))
        return self._in_groups(left, usable)

    def map(self, batch: Batch) -> npt.NDArray[np.bool_]:
        """Which right records to send: those with no null in `by` or `on`."""
        return self._matcher(self._key).can_match(RIGHT, batch)

    def reduce(self, task: Task, left: Batches, right: Batches) -> Batches:
        """Read both sides in step, and carry the latest right record from range to range."""
        latest: list[Batch] = []
        for lefts, rights in plan.cogrouped([left, right], [self._key, self._key]):
            # A range comes in several batches only if all its records tie, so the last will do.
            for batch in rights:
                known = plan.concat([*latest, batch])
                latest = [known[-1:]]
            for batch in lefts:
                yield from self._joined(batch, known)

    def _joined(self, lefts: Batch, rights: Batch) -> Batches:
        by_group, by_time = self._matcher(plan.field_names(self.by)), self._matcher(self._key)
        ties = by_time.partners(LEFT, lefts, rights)
        rows = ties.firsts + ties.counts - 1  # the last right record that sorts no later
        group = by_group.partners(LEFT, lefts, rights)
        found = (rows >= group.firsts) & by_time.can_match(LEFT, lefts)
        partners = group._replace(firsts=np.maximum(rows, 0), counts=found.astype(np.int64))
        return by_group.records(lefts, rights, by_group.pairs(partners).with_lefts_alone(~found))

    def _in_groups(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        # Both sides get the same number of reducers, so equal groups reach the same one.
        send = partial(plan.shuffle, by=self.by, order_by=self.on, sized_by=[left, right])
        return self._reducers(send(left), send(right))

    def _in_ranges(self, left: mr.Dataset, right: mr.Dataset, sample: mr.Dataset) -> mr.Dataset:
        """With no `by`, each reducer gets a range of `on`, between bounds from a sample."""
        count, times = plan.reducers_for(left, right), sample.to_arrow()
        if not len(times):
            return self._in_groups(left, right)
        times = plan.concat(times.to_batches())
        in_order = plan.sort_order(plan.key_codes(times, self._key))
        bounds = plan.take(times, in_order[np.arange(1, count) * len(times) // count])
        ranges = plan.RangePartitioner(self._key, bounds)
        copies = plan.tag(right, RANGE, partial(_copies, ranges), reads=self.on, name="ranges")
        send = partial(plan.shuffle, by=self.on, partitions=count, python=False)
        rights = send(copies, partitioner=_tagged_range, reads=[RANGE]).drop(RANGE)
        return self._reducers(send(left, partitioner=ranges), rights)

    def _reducers(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        return plan.map_partitions(
            self.reduce,
            left,
            right,
            name="AsOfJoin.reduce",
            uniform=True,
            python=False,
            reads=[self._key, self._key],
            passes=True,
            suffix=self.suffix,
            filters=[LEFT],
        )

    @property
    def _key(self) -> tuple[str, ...]:
        return plan.field_names(self.by) + plan.field_names([self.on])

    def _matcher(self, key: Sequence[str]) -> plan.Matcher:
        return plan.Matcher((key, key), "left", self.suffix)


def _sample(task: Task, batches: Batches) -> Batches:
    for batch in batches:
        yield plan.take(batch, np.arange(0, len(batch), SAMPLE_STEP))


def _copies(ranges: plan.RangePartitioner, batch: Batch) -> tuple[Rows, Rows]:
    """Each right record goes to its range. A range also gets the last record from before it."""
    count = len(ranges.bounds) + 1
    own = ranges(batch, count) if len(batch) else np.zeros(0, np.int64)
    in_order = plan.sort_order(plan.key_codes(batch, ranges.fields))
    earlier = np.searchsorted(own[in_order], np.arange(count))
    later_ranges = np.flatnonzero(earlier)
    lasts = in_order[earlier[later_ranges] - 1]
    return np.insert(np.arange(len(batch)), lasts, lasts), np.insert(own, lasts, later_ranges)


def _tagged_range(batch: Batch, partitions: int) -> Rows:
    return np.asarray(plan.numbers(batch[RANGE]), np.int64)
