"""A random sample that is the same however it is run."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real

import numpy as np
import numpy.typing as npt
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Task
from mrpatterns._common import check_names, check_whole, draws, temporary
from mrpatterns.filtering._heads import Counts, Heads, cut

POSITION, PRIORITY = temporary("position"), temporary("priority")


@dataclass(frozen=True)
class Sample(mr.Pattern):
    """A `fraction` of the records, or exactly `n`, drawn without replacement.

    With `fraction`, each record is kept or not by its own draw, and the result is in input order.
    With `n`, the result is in the order drawn, and is the whole input if that is smaller.

    `by` stratifies: each group gives `n` records, or its `fraction` rounded up or down at random.
    The result then comes group by group, in the order drawn. `weight` is a field that a record's
    chance is in proportion to, and a record with 0 or null there is never drawn. `key` draws by
    the value of a field instead of the position, so tables that are sampled with one `seed` and
    `fraction` keep the same keys, and still join.

    >>> posts = mr.from_records({"Id": n} for n in range(100))
    >>> (posts | Sample(n=3, seed=1)).collect()
    [{'Id': 98}, {'Id': 89}, {'Id': 1}]

    Cost: without `key`, a first pass counts the records. `fraction` then needs only mappers,
    unless `by` makes it shuffle all records. `n` is a top-k by random priority: each mapper
    shuffles at most `n` records a group.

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
        plan.field_names(None if self.weight is None else [self.weight])

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        by = plan.field_names(self.by)
        keyed = dataset if self.key is not None else plan.with_position(dataset, POSITION)
        if self.n is not None:
            return Heads("Sample", self.n, by, PRIORITY)(self._map(self.rank, keyed)).drop(PRIORITY)
        if by:
            ranked = plan.shuffle(self._map(self.rank, keyed), by, order_by=PRIORITY)
            return cut(ranked, by, self._shares, "Sample").drop(PRIORITY)

        def tossed(mean: float) -> mr.Dataset:
            return self._map(functools.partial(self.toss, mean), keyed)

        if self.weight is None:
            return tossed(1)
        sums = plan.map_partitions(
            self.weigh, dataset, name="Sample.weigh", python=False, reads=[self.weight]
        )
        return plan.defer(lambda sums: tossed(_mean(sums)), sums, like=tossed(1))

    def weigh(self, task: Task, batches: Batches) -> Batches:
        totals = np.sum([(self._weights(batch).sum(), len(batch)) for batch in batches], axis=0)
        yield plan.batch_of({"weight": totals[:1], "records": totals[1:]})

    def toss(self, mean: float, batch: Batch) -> Batch:
        chances = self._weights(batch) / mean * float(self.fraction or 0)
        return plan.take(batch, np.flatnonzero(self._draws(batch) < chances))

    def rank(self, batch: Batch) -> Batch:
        """Exponential priorities with the weights as rates: the least is a weighted draw."""
        weights = self._weights(batch)
        with np.errstate(divide="ignore"):  # as logarithms, they hold any weight
            priorities = np.log(-np.log1p(-self._draws(batch))) - np.log(weights)
        batch = plan.with_columns(batch, {PRIORITY: priorities})
        return batch if weights.all() else batch.filter(plan.array(weights > 0))

    def _map(self, step: Callable[[Batch], Batch], keyed: mr.Dataset) -> mr.Dataset:
        sampled = plan.map_partitions(
            lambda task, batches: map(step, batches),
            keyed,
            name="Sample.draw",
            python=False,
            reads=[*self._key(), *plan.field_names(self.weight)],
            passes=True,
            adds=[PRIORITY],
        )
        return sampled if self.key is not None else sampled.drop(POSITION)

    def _key(self) -> tuple[str, ...]:
        return plan.field_names(self.key) or (POSITION,)

    def _draws(self, batch: Batch) -> npt.NDArray[np.float64]:
        return draws(batch, self._key(), "Sample", self.seed)

    def _shares(self, keys: Batch, sizes: Counts) -> Counts:
        rounding = draws(keys, plan.field_names(self.by), "Sample.share", self.seed)
        shares = sizes * float(self.fraction or 0)
        return shares.astype(np.int64) + (rounding < shares % 1)

    def _weights(self, batch: Batch) -> npt.NDArray[np.float64]:
        if self.weight is None:
            return np.ones(len(batch))
        column = batch[self.weight]
        kinds = pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_null
        if not any(is_kind(column.type) for is_kind in kinds):
            raise mr.Error(f"A weight is a number, and field {self.weight!r} is {column.type}.")
        column = column.cast(pa.float64(), safe=False)
        weights = np.where(plan.numbers(column.is_valid()), plan.numbers(column), 0)
        if len(bad := weights[~np.isfinite(weights) | (weights < 0)]):
            raise mr.Error(
                f"A weight must be finite and at least 0, and field {self.weight!r} has "
                f"{bad[0]:g}. Filter such records out, or derive a weight with `with_fields`."
            )
        return weights


def _mean(sums: mr.Dataset) -> float:
    parts = sums.collect()
    total = math.fsum(part["weight"] for part in parts)
    return total / sum(part["records"] for part in parts) if total else 1
