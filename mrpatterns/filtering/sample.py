"""A random sample that is the same however it is run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from numbers import Real

import numpy as np
import numpy.typing as npt

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Groups
from mrpatterns._common import check_names, check_whole, draws
from mrpatterns.filtering.top_k import MOST_COMBINED

POSITION, PRIORITY = plan.temporary("position"), plan.temporary("priority")


@dataclass(frozen=True)
class Sample(mr.Pattern):
    """A random `fraction` of the records, or exactly `n`, drawn without replacement.

    Each record gets a random priority, and those with the least are drawn.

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
        keyed = dataset if self.key is not None else plan.with_position(dataset, POSITION)
        if self._is_ranked:
            sample = self._least_of_each_group(keyed)
        elif self.weight is None:
            sample = self._under_the_fraction(keyed, mean_weight=1)
        else:
            planned = partial(self._under_the_fraction, keyed)
            sample = plan.after_averaging(
                planned, dataset, self._weights, reads=[self.weight], name="Sample.weigh"
            )
        return sample if self.key is not None else sample.drop(POSITION)

    @np.errstate(divide="ignore", over="ignore")
    def map(self, batch: Batch, mean_weight: float = 1) -> npt.NDArray[np.float64]:
        """The priority of each record. A heavier record tends to get a smaller priority."""
        uniform, weights = draws(batch, self._key, "Sample", self.seed), self._weights(batch)
        if self._is_ranked:
            # Exponential, with the weights as rates. As logarithms, priorities fit any weight.
            return np.log(-np.log1p(-uniform)) - np.log(weights)
        return uniform if self.weight is None else uniform / (weights / mean_weight)

    def combine(self, groups: Groups) -> Batch:
        """A record that is not among the least `n` of one mapper is not among the least of all."""
        return groups.head(self.n or 0)

    def reduce(self, groups: Groups) -> Batches:
        """The least of each group: `n` records, or the group's share, rounded at random."""
        if self.n is not None:
            return groups.heads(self.n)
        shares = groups.sizes * float(self.fraction or 0)
        rounding = draws(groups.keys, plan.field_names(self.by), "Sample.share", self.seed)
        return groups.heads(shares.astype(np.int64) + (rounding < shares % 1))

    def _under_the_fraction(self, keyed: mr.Dataset, mean_weight: float) -> mr.Dataset:
        """A plain fraction needs no shuffle: mappers keep the priorities below the fraction."""

        def is_drawn(batch: Batch) -> npt.NDArray[np.bool_]:
            return self.map(batch, mean_weight or 1) < float(self.fraction or 0)

        return plan.keep(keyed, is_drawn, reads=self._reads, name="Sample.map")

    def _least_of_each_group(self, keyed: mr.Dataset) -> mr.Dataset:
        by = plan.field_names(self.by)
        if self.weight is not None:
            keyed = plan.keep(keyed, self._has_weight, reads=self.weight, name="Sample.weighted")
        ranked = plan.add_fields(keyed, {PRIORITY: self.map}, reads=self._reads, name="Sample.map")
        combine = self.combine if self.n is not None and self.n <= MOST_COMBINED else None
        groups = plan.shuffle(
            ranked, by, order_by=PRIORITY, combine=combine, reads=(), python=False
        )
        drawn = plan.reduce_groups(groups, by, self.reduce, name="Sample.reduce", passes=True)
        return drawn.drop(PRIORITY)

    @property
    def _is_ranked(self) -> bool:
        """Whether records compete for a number of places, and so meet in a reducer."""
        return self.n is not None or bool(plan.field_names(self.by))

    @property
    def _key(self) -> tuple[str, ...]:
        return plan.field_names(self.key) or (POSITION,)

    @property
    def _reads(self) -> list[str]:
        return [*self._key, *plan.field_names(self.weight)]

    def _weights(self, batch: Batch) -> npt.NDArray[np.float64]:
        return plan.measures.weights(batch, self.weight)

    def _has_weight(self, batch: Batch) -> npt.NDArray[np.bool_]:
        return self._weights(batch) > 0
