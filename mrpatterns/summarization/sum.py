"""The total of a field."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

import mrcore as mr
from mrcore.plan import Batch, Groups, array
from mrpatterns.summarization import _totals
from mrpatterns.summarization._values import filled, is_time, measurable, only, present


@dataclass(frozen=True)
class Sum(mr.Aggregator):
    """The `sum` of numbers, flags or durations in each group, or null if it has none.

    Integers, decimals and durations are summed exactly. A total that does not fit in its type is
    an error, but the partial totals on the way to it may be far larger.

    >>> posts = mr.from_records([{"user": 1, "score": 5}, {"user": 1, "score": -2}])
    >>> (posts | Sum("score", by="user")).collect()
    [{'user': 1, 'sum': 3}]

    Cost: each mapper shuffles one record a group. Memory follows the budget.

    SQL: `SELECT user, SUM(score) FROM posts GROUP BY user`

    Pig: `FOREACH (GROUP posts BY user) GENERATE group, SUM(posts.score)`
    """

    field: str

    python = False

    def reads(self) -> list[str]:
        return [self.field]

    def map(self, batch: Batch) -> dict[str, Any]:
        values = batch[self.field]
        if pa.types.is_decimal(values.type):
            return _totals.start(values.cast(pa.decimal256(76, values.type.scale)))
        if pa.types.is_duration(values.type):
            return _totals.start(values)
        if is_time(values):
            raise mr.Error(f"Field {self.field!r} is {values.type}, and only durations add up.")
        return _totals.start(measurable(batch, self.field))

    def combine(self, groups: Groups) -> dict[str, Any]:
        return _totals.merge(groups)

    def reduce(self, groups: Groups) -> dict[str, Any]:
        high, low = _totals.merge(groups).values()
        if pa.types.is_decimal(low.type):
            return {"sum": self._narrowed(low)}
        if not _totals.is_whole(low):
            return {"sum": only(present(low), _totals.as_floats(high, low))}
        if ((filled(high) < -(2**31)) | (filled(high) >= 2**31)).any():
            raise self._overflow("64 bits")
        total = array((filled(high) << 32) + filled(low)).view(low.type)
        return {"sum": only(present(low), total)}

    def _narrowed(self, sums: pa.Array) -> pa.Array:
        try:
            return sums.cast(pa.decimal128(38, sums.type.scale))
        except pa.ArrowInvalid:
            raise self._overflow("38 digits") from None

    def _overflow(self, room: str) -> mr.Error:
        return mr.Error(f"The sum of {self.field!r} does not fit in {room}. Cast it to float.")
