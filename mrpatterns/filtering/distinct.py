"""One record for each distinct key."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Groups, Task
from mrpatterns._common import check_names

FINGERPRINT = plan.temporary("fingerprint")


@dataclass(frozen=True)
class Distinct(mr.Pattern):
    """The first whole record with each value of `fields`, so that duplicates are removed.

    Null equals null, and NaN equals NaN. Each partition of the result is sorted by `fields` or,
    without them, by a hash of the record.

    >>> votes = mr.from_records([{"user": u, "post": p} for u, p in [(2, 7), (1, 8), (2, 9)]])
    >>> (votes | Distinct("user")).collect()
    [{'user': 1, 'post': 8}, {'user': 2, 'post': 7}]

    Args:
        fields: The field to compare, or a list of them. By default, all fields are compared.

    Cost: each mapper shuffles one record a key. Memory follows the budget.

    See also: `TopK` keeps the best record of each key, and `CountDistinct` counts the keys.

    SQL: `SELECT DISTINCT ON (user) * FROM votes`

    Pig: `FOREACH (GROUP votes BY user) { one = LIMIT votes 1; GENERATE FLATTEN(one); }`
    """

    fields: str | Sequence[str] | None = None

    def __post_init__(self) -> None:
        check_names("fields", self.fields, required=self.fields is not None)

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        fields = plan.field_names(self.fields)
        keyed = plan.map_partitions(
            self.map,
            dataset,
            name="Distinct.map",
            uniform=not fields,
            python=False,
            reads=fields or None,
            passes=True,
        )
        key, reads = (fields, ()) if fields else (FINGERPRINT, None)
        shuffled = plan.shuffle(keyed, key, combine=self.combine, reads=reads, python=False)
        unique = plan.map_partitions(
            self.reduce, shuffled, name="Distinct.reduce", python=False, reads=(), passes=True
        )
        return unique if fields else unique.drop(FINGERPRINT)

    def map(self, task: Task, batches: Batches) -> Batches:
        """Each record, under its key: its `fields` or, without them, a hash of all its fields."""
        for batch in batches:
            if self.fields is None:
                hashes, _ = plan.hash_keys(batch, sorted(batch.schema.names))
                batch = plan.with_columns(batch, {FINGERPRINT: hashes})
            yield batch

    def combine(self, groups: Groups) -> Batch:
        """The first record of each key."""
        return groups.head(1) if self.fields is not None else _different_records(groups)

    def reduce(self, task: Task, batches: Batches) -> Batches:
        """The combiner has run last over all of each key, so no duplicate is left to remove."""
        return batches


def _different_records(groups: Groups) -> Batch:
    """Records that share a hash may still differ, so those are compared field by field."""
    keep = groups.sizes[groups.ids] == 1
    if keep.all():
        return groups.records
    rows = np.flatnonzero(~keep)
    codes = plan.key_codes(plan.take(groups.records, rows), groups.records.schema.names)
    keep[rows[np.unique(codes, return_index=True)[1]]] = True
    return groups.records.filter(plan.array(keep))
