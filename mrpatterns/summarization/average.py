"""The arithmetic mean."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

import mrcore as mr
from mrcore.plan import Batch, Groups, array, numbers
from mrpatterns.summarization import _totals
from mrpatterns.summarization._values import filled, is_time, measurable, only, present


@dataclass(frozen=True)
class Average(mr.Aggregator):
    """The `mean` and `count` of a field in each group. The mean of times is a time.

    A mean of means is wrong unless the parts are of one size, so the combiner passes on a total
    and a count, and only the reducer divides.

    >>> posts = mr.from_records([{"score": 1}, {"score": 2}, {"score": None}, {"score": 6}])
    >>> (posts | Average("score")).collect()
    [{'mean': 3.0, 'count': 3}]

    Cost: each mapper shuffles one record a group. Memory follows the budget.

    SQL: `SELECT AVG(score), COUNT(score) FROM posts`

    Pig: `FOREACH (GROUP posts ALL) GENERATE AVG(posts.score), COUNT(posts.score)`
    """

    field: str

    python = False

    def reads(self) -> list[str]:
        return [self.field]

    def map(self, batch: Batch) -> dict[str, Any]:
        values = measurable(batch, self.field)
        # A total of timestamps is a duration, so a column of nulls takes their type to the reducer.
        like = pa.nulls(len(values), values.type if is_time(values) else pa.null())
        return {**_totals.start(values), "count": present(values).astype(np.int64), "like": like}

    def combine(self, groups: Groups) -> dict[str, Any]:
        like = pa.nulls(len(groups), groups["like"].type)
        return {**_totals.merge(groups), "count": groups.total("count"), "like": like}

    def reduce(self, groups: Groups) -> dict[str, Any]:
        high, low, count, like = self.combine(groups).values()
        divisor = np.maximum(numbers(count), 1)
        if is_time(like):
            # Long division, as a float cannot hold a timestamp to the tick.
            upper, rest = np.divmod(filled(high), divisor)
            lower = np.rint((rest * 2.0**32 + filled(low)) / divisor).astype(np.int64)
            mean = array((upper << 32) + lower).view(like.type)
        else:
            mean = array(_totals.as_floats(high, low) / divisor)
        return {"mean": only(present(low), mean), "count": count}
