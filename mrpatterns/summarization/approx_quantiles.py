"""DDSketch: quantiles to within a relative error, from a small state."""

from __future__ import annotations

import math
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

import mrcore as mr
from mrcore.plan import Batch, array, measures, numbers
from mrpatterns.summarization.quantiles import Quantiles


@dataclass(frozen=True)
class ApproxQuantiles(Quantiles):
    """An estimate of the `quantiles` of each group, such as its percentiles, with its `count`.

    It rounds each value to the nearest power of a base just over 1, and counts each power. That
    moves no value by more than `error` of itself, and none past another, so it moves no quantile by
    more. (One that falls between a negative value and a positive one may move by as much as they
    do.) The powers are few: at 1%, about 116 for each factor of ten that the values span.

    Counts add up the same in any order, so any split of the input gives the same answer. The
    combiner and the reducer are those of `Quantiles`.

    >>> posts = mr.from_records({"views": n} for n in range(1, 100_000))
    >>> [record] = posts | ApproxQuantiles("views", [0.5, 0.99])
    >>> [round(views) for views in record["quantiles"]]
    [50310, 98971]

    Args:
        field: A field of numbers or durations. Nulls are skipped.
        q: A list of shares from 0 to 1. The median is 0.5, and the 99th percentile is 0.99.
        by: The field to group by, or a list of them. By default, all records are one group.
        error: How far an estimate may be from the true quantile, as a share of it.

    Cost: each mapper shuffles one record for each power that a group has used.

    See also: `Quantiles` and `Median` are exact.

    SQL: `SELECT APPROX_QUANTILE(views, [0.5, 0.99]) FROM posts`

    Pig: DataFu's `StreamingQuantile`
    """

    _: KW_ONLY
    error: float = 0.01

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.error, Real) or not 1e-6 <= self.error < 1:
            raise ValueError(f"error must be at least 0.000001 and below 1, not {self.error!r}.")

    def map(self, batch: Batch) -> dict[str, Any]:
        state = super().map(batch)
        values = measures.column(batch, self.field)
        kind = values.type
        if pa.types.is_null(kind):
            return state
        if pa.types.is_duration(kind):
            ticks = self._nearest_power(numbers(values).astype(np.float64))
            longest = np.nextafter(2.0**63, 0)
            powers = array(np.rint(ticks.clip(-longest, longest)).astype(np.int64)).view(kind)
        elif pa.types.is_temporal(kind):
            raise mr.Error(
                f"Field {self.field!r} is {batch[self.field].type}, and a share of such a time "
                "means nothing. Use Quantiles, or subtract a start to make it a duration."
            )
        else:
            powers = array(self._nearest_power(numbers(values).astype(np.float64)))
        return state | {"value": measures.only(measures.present(values), powers)}

    @np.errstate(all="ignore")
    def _nearest_power(self, values: npt.NDArray[np.float64]) -> npt.NDArray[np.float64]:
        """With a base of (1 + error) squared, the nearest is within a factor of 1 + error."""
        log_base = 2 * math.log1p(self.error)
        exponents = np.rint(np.log(abs(values)) / log_base)
        powers = np.copysign(np.exp(exponents * log_base), values)
        # Zero, infinity, NaN, and values at the very ends of a float's range stay as they are.
        return np.where(np.isfinite(powers) & (abs(values) > 1e-300), powers, values)
