"""Shuffle once, so that later joins need not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import mrcore as mr
from mrcore import plan
from mrpatterns._common import check_names, check_whole

VERSION = 1
"""The stored layout's version, which covers the hash, the choice of bucket and the key order."""

MAX_BUCKETS = 10_000


@dataclass(frozen=True)
class Bucket(mr.Pattern):
    """The records in a fixed number of partitions, hashed and sorted by the key `on`.

    A Parquet folder keeps the layout when it is written and read back, as do filters and changes
    to other fields. `CompositeJoin` and `Join` then join on that key with no shuffle.

    >>> posts = mr.from_records([{"Owner": 3}, {"Owner": 1}, {"Owner": 3}, {"Owner": 2}])
    >>> [post["Owner"] for post in posts | Bucket("Owner", 2)]
    [1, 2, 3, 3]

    Args:
        on: The field that later joins will match on, or a list of them.
        buckets: The number of partitions, up to 10,000. Give both sides of a join the same.

    Cost: every record is shuffled. Memory follows the budget. A join runs one task for each bucket.

    See also: `CompositeJoin` joins buckets, and `Partition` divides records by value or range.

    SQL: `CREATE TABLE posts (...) CLUSTERED BY (Owner) SORTED BY (Owner) INTO 2 BUCKETS`

    Pig: no equivalent. Its merge join takes input that `ORDER posts BY Owner` has sorted.
    """

    on: str | Sequence[str]
    buckets: int

    def __post_init__(self) -> None:
        check_names("on", self.on)
        check_whole("buckets", self.buckets, least=1)
        if self.buckets > MAX_BUCKETS:
            raise ValueError(f"buckets must be at most {MAX_BUCKETS:,}, not {self.buckets:,}.")

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        hashed = plan.shuffle(dataset, self.on, partitions=self.buckets)
        return plan.annotate(hashed, layout=layout(plan.field_names(self.on), int(self.buckets)))


def layout(on: Sequence[str], buckets: int) -> dict[str, Any]:
    return {"version": VERSION, "keys": list(on), "buckets": buckets}


def buckets_of(dataset: mr.Dataset, on: Sequence[str]) -> int:
    """The number of buckets that a dataset claims to have on this key, or 0."""
    claim = plan.layout_of(dataset) or {}
    buckets = claim.get("buckets")
    if isinstance(buckets, int) and 1 <= buckets <= MAX_BUCKETS and claim == layout(on, buckets):
        return buckets
    return 0
