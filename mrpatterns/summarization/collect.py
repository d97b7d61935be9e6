"""A group's values, as one list."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import mrcore as mr
from mrcore.plan import Batch, Groups, array, field_names, numbers


@dataclass(frozen=True)
class Collect(mr.Aggregator):
    """The `values` of a field in each group, as a list in input order.

    Nulls are kept, so that the lists of two fields line up.

    >>> posts = mr.from_records({"user": 7, "score": n} for n in [5, None, 2])
    >>> (posts | Collect("score", by="user")).collect()
    [{'user': 7, 'values': [5, None, 2]}]

    Args:
        field: The field whose values are listed.
        by: The field to group by, or a list of them. By default, all records are one group.
        name: The name of the result's field.

    Cost: every value is shuffled. A group's list is one record, so it must fit in memory.

    See also: `Hierarchy` lists whole records, and `InvertedIndex` lists the records with each word.

    SQL: `SELECT user, ARRAY_AGG(score) FROM posts GROUP BY user`

    Pig: `FOREACH (GROUP posts BY user) GENERATE group, posts.score`
    """

    field: str
    _: KW_ONLY
    name: str = "values"

    python = False

    def __post_init__(self) -> None:
        super().__post_init__()
        field_names([self.name])

    def reads(self) -> list[str]:
        return [self.field]

    def map(self, batch: Batch) -> dict[str, Any]:
        offsets = array(np.arange(len(batch) + 1, dtype=np.int32))
        return {"values": pa.ListArray.from_arrays(offsets, batch[self.field])}

    def combine(self, groups: Groups) -> dict[str, Any]:
        """Each group's lists, end to end. The shuffle is stable, so they come in input order."""
        nested = groups.lists("values")
        lists = nested.flatten()
        if pa.types.is_null(lists.type):  # there were no records to show the field
            return {"values": nested}
        starts = np.append(0, np.cumsum(numbers(pc.list_value_length(lists))))
        offsets = starts[numbers(nested.offsets)].astype(np.int32)
        return {"values": pa.ListArray.from_arrays(array(offsets), lists.flatten())}

    def reduce(self, groups: Groups) -> dict[str, Any]:
        return {self.name: self.combine(groups)["values"]}
