"""One record for each distinct key."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Groups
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
        if self.fields is not None:
            return plan.shuffle(dataset, self.fields, combine=self.combine, reads=(), python=False)
        # A shuffle must name its key, and the fields may not be known yet. A hash stands for them.
        marked = plan.add_fields(
            dataset, {FINGERPRINT: self.fingerprint}, reads=None, name="Distinct.map"
        )
        unique = plan.shuffle(marked, FINGERPRINT, combine=self.combine_whole, python=False)
        return unique.drop(FINGERPRINT)

    def fingerprint(self, batch: Batch) -> npt.NDArray[np.uint64]:
        hashes: npt.NDArray[np.uint64] = plan.hash_keys(batch, sorted(batch.schema.names))[0]
        return hashes

    def combine(self, groups: Groups) -> Batch:
        return groups.head(1)

    def combine_whole(self, groups: Groups) -> Batch:
        """Records that share a hash may still differ, so those are compared field by field."""
        keep = groups.sizes[groups.ids] == 1
        if keep.all():
            return groups.records
        rows = np.flatnonzero(~keep)
        codes = plan.key_codes(plan.take(groups.records, rows), groups.records.schema.names)
        keep[rows[np.unique(codes, return_index=True)[1]]] = True
        return groups.records.filter(plan.array(keep))
