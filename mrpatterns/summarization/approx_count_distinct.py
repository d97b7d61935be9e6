"""HyperLogLog: about how many different values there are, from a state of fixed size."""

from __future__ import annotations

import math
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any

import numpy as np
import numpy.typing as npt

import mrcore as mr
from mrcore.plan import Batch, Groups, hash_keys, numbers

HASH_BITS = 61
"""The bits of a hash that are used: few enough that the reducer's sum fits in an int64."""


@dataclass(frozen=True)
class ApproxCountDistinct(mr.Aggregator):
    """An estimate of the number of different values in each group, as `count`.

    It works by hashing each value. One hash in 2ʳ has its lowest 1 at bit r, its rank, so a
    greatest rank of r suggests about 2ʳ different values. A repeat has the same hash, and changes
    nothing. One such guess is rough, so other bits of the hash share the values among m registers.
    Each keeps its greatest rank, and their harmonic mean has an error of 1.04 / sqrt(m).

    A maximum is the same in any order, so any split of the input gives the same answer.

    >>> posts = mr.from_records({"user": n % 5000} for n in range(20_000))
    >>> [record] = posts | ApproxCountDistinct("user")
    >>> abs(record["count"] - 5000) < 100
    True

    Args:
        field: The field whose values are counted. Null is not counted.
        by: The field to group by, or a list of them. By default, all records are one group.
        error: The relative standard error. At least two estimates in three are within `error` of
            the truth, and 99 in 100 are within three times that. By default, counts of up to a few
            dozen are nearly always exact.

    Cost: each mapper shuffles a record for each register that a group has used: at most 16,384 by
    default, and four times as many for half the error.

    See also: `CountDistinct` is exact, and `ApproxQuantiles` is a sketch for percentiles.

    SQL: `SELECT APPROX_COUNT_DISTINCT(user) FROM posts`

    Pig: DataFu's `HyperLogLogPlusPlus`
    """

    field: str
    _: KW_ONLY
    error: float = 0.01

    within = ("register",)
    python = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.error, Real) or not 0.0001 <= self.error < 1:
            raise ValueError(f"error must be at least 0.0001 and below 1, not {self.error!r}.")

    @property
    def _register_bits(self) -> int:
        """Enough for `error`, with room to spare. Under 2**7 registers, the estimate is biased."""
        return max(math.ceil(2 * math.log2(1.2 / self.error)), 7)

    def reads(self) -> list[str]:
        return [self.field]

    def map(self, batch: Batch) -> dict[str, Any]:
        hashes = hash_keys(batch, [self.field], nanoseconds=True)[0].view(np.int64)
        rank_bits = HASH_BITS - self._register_bits
        register = (hashes >> rank_bits) % 2**self._register_bits
        bits = hashes | 2**rank_bits  # a 1 above the rank's bits, in case all of them are 0
        rank = np.frexp(bits & -bits)[1]  # the place of the lowest 1, counted from 1
        present = numbers(batch[self.field].is_valid())  # a null gets rank 0, which adds nothing
        return {"register": register, "rank": (rank * present).astype(np.int64)}

    def combine(self, groups: Groups) -> dict[str, Any]:
        return {"rank": groups.max("rank")}

    def reduce(self, groups: Groups) -> dict[str, Any]:
        m, top_rank = 2**self._register_bits, HASH_BITS - self._register_bits + 1
        used, total = np.zeros(len(groups), np.int64), np.zeros(len(groups), np.int64)
        for piece in groups.pieces():
            rank = numbers(piece["rank"].cast("int64"))
            used += numbers(piece.total(rank > 0))
            # The sum of 2**-rank, scaled to integers so that the sum is the same in any order.
            total += numbers(piece.total(np.where(rank > 0, 1 << (top_rank - rank), 0)))
        inverses = total / 2**top_rank + m * _weight_of_empty(1 - used / m)
        estimate = m**2 / (2 * math.log(2) * inverses)
        return {"count": np.where(used > 0, np.rint(estimate), 0).astype(np.int64)}


def _weight_of_empty(share: npt.NDArray[np.float64]) -> npt.NDArray[np.float64]:
    """What the empty registers, a `share` of them all, add to the mean of 2**-rank.

    Counting each as 1 would bias small counts. This series, Otmar Ertl's σ, holds at any size.
    """
    weight, power = share.copy(), share.copy()
    for doublings in range(40):
        power *= power
        weight += power * 2.0**doublings
    return weight
