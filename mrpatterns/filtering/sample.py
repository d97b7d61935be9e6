"""A random sample that is the same however it is run."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from numbers import Real

import numpy as np
import numpy.typing as npt

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Task
from mrpatterns._common import check_names, check_whole, draws
from mrpatterns.filtering.top_k import TopK

POSITION, PRIORITY = plan.temporary("position"), plan.temporary("priority")


@dataclass(frozen=True)
class Sample(mr.Pattern):
    """A random `fraction` of the records, or exactly `n`, drawn without replacement.

    >>> posts = mr.from_records({"Id": n} for n in range(100))
    >>> (posts | Sample(n=3, seed=1)).collect()
    [{'Id': 98}, {'Id': 89}, {'Id': 1}]

    Args:
        fraction: The share to keep, from 0 to 1. Each record is kept or not by its own draw, and
            the result is in input order.
        n: The number to keep, in place of a fraction. The result is in the order drawn, and is the
            whole input if that is smaller.
        by: A field to stratify by, or a list of them. Each group gives `n` records, or its
            `fraction` rounded up or down at random. The result then comes group by group, in the
            order drawn.
        weight: A field that a record's chance is in proportion to. A record with 0 or null there is
            never drawn.
        key: A field to draw by, or a list of them, in place of the record's position. Tables that
            are sampled with one `seed` and `fraction` then keep the same keys, and still join.
        seed: A whole number. The same seed always draws the same sample.

    Cost: without `key`, a first pass counts the records. `fraction` then needs only mappers,
    unless `by` makes it shuffle all records. `n` is a top-k by random priority: each mapper
    shuffles at most `n` records a group.

    See also: `Shuffle` puts all the records in random order.

    SQL: `SELECT * FROM posts ORDER BY random() LIMIT 3`

    Pig: `SAMPLE posts 0.03`
    """

    fraction: float | None = None
    _: KW_ONLY
    n: int | None = None
    by: str | Sequence[str] | None = None
    weight: str | None = None
    key: str | Sequence[str] | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if (self.fraction is None) == (self.n is None):
            raise ValueError("Sample takes either fraction= or n=.")
        if self.n is not None:
            check_whole("n", self.n, least=0)
        elif not isinstance(self.fraction, Real) or not 0 <= float(self.fraction) <= 1:
            raise ValueError(f"fraction is from 0 to 1, not {self.fraction!r}. For a size, use n=.")
        check_whole("seed", self.seed)
        check_names("by", self.by, required=False)
        check_names("key", self.key, required=self.key is not None)
        if self.weight is not None:
            plan.field_names([self.weight])

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        by = plan.field_names(self.by)
        keyed = dataset if self.key is not None else plan.with_position(dataset, POSITION)
        if self.n is not None:
            least = TopK(self.n, PRIORITY, by=by, smallest=True)
            sample = least(self._ranked(keyed)).drop(PRIORITY)
        elif by:
            strata = plan.shuffle(self._ranked(keyed), by, order_by=PRIORITY)
            sample = plan.take_first(strata, by, self.shares, name="Sample.reduce").drop(PRIORITY)
        elif self.weight is None:
            sample = self._tossed(keyed, 1)
        else:
            sums = plan.map_partitions(
                self.weigh, dataset, name="Sample.weigh", python=False, reads=[self.weight]
            )
            like = self._tossed(keyed, 1)
            sample = plan.defer(lambda sums: self._tossed(keyed, _mean(sums)), sums, like=like)
        return sample if self.key is not None else sample.drop(POSITION)

    def weigh(self, task: Task, batches: Batches) -> Batches:
        """The first pass of a weighted fraction: the total weight, and the number of records."""
        totals = np.sum([(self._weights(batch).sum(), len(batch)) for batch in batches], axis=0)
        yield plan.batch_of({"weight": totals[:1], "records": totals[1:]})

    def toss(self, mean: float, batch: Batch) -> npt.NDArray[np.bool_]:
        """The mapper of a fraction: a coin for each record, biased by its weight."""
        return self._draws(batch) < self._weights(batch) / mean * float(self.fraction or 0)

    def rank(self, batch: Batch) -> npt.NDArray[np.float64]:
        """The mapper of an exact size: a random priority for each record. The least are drawn.

        Priorities are exponential, with the weights as rates. As logarithms, they hold any weight.
        """
        with np.errstate(divide="ignore"):
            return np.log(-np.log1p(-self._draws(batch))) - np.log(self._weights(batch))

    def shares(self, keys: Batch, sizes: npt.NDArray[np.int64]) -> npt.NDArray[np.int64]:
        """How many records each group gives to a stratified fraction."""
        shares = sizes * float(self.fraction or 0)
        rounding = draws(keys, plan.field_names(self.by), "Sample.share", self.seed)
        return shares.astype(np.int64) + (rounding < shares % 1)

    def _tossed(self, keyed: mr.Dataset, mean: float) -> mr.Dataset:
        return plan.keep(keyed, partial(self.toss, mean), reads=self._reads(), name="Sample.toss")

    def _ranked(self, keyed: mr.Dataset) -> mr.Dataset:
        if self.weight is not None:
            keyed = plan.keep(keyed, self._has_weight, reads=self.weight, name="Sample.weighted")
        priority = {PRIORITY: self.rank}
        return plan.add_fields(keyed, priority, reads=self._reads(), name="Sample.rank")

    def _reads(self) -> list[str]:
        return [*self._key(), *plan.field_names(self.weight)]

    def _key(self) -> tuple[str, ...]:
        return plan.field_names(self.key) or (POSITION,)

    def _draws(self, batch: Batch) -> npt.NDArray[np.float64]:
        return draws(batch, self._key(), "Sample", self.seed)

    def _weights(self, batch: Batch) -> npt.NDArray[np.float64]:
        return plan.measures.weights(batch, self.weight)

    def _has_weight(self, batch: Batch) -> npt.NDArray[np.bool_]:
        return self._weights(batch) > 0


def _mean(sums: mr.Dataset) -> float:
    parts = sums.collect()
    total = math.fsum(part["weight"] for part in parts)
    return total / sum(part["records"] for part in parts) if total else 1
