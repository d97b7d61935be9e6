"""A cross table: a record for each group, and a field for each value."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial

import numpy as np
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Groups, Task
from mrpatterns._common import check_names
from mrpatterns.summarization.count import Count

MOST_VALUES = 1000
"""Each value becomes a field. A field with more values is most likely an id or a time."""

VALUE, NAME = "pivot value", "pivot name"
SAMPLE = 8 * MOST_VALUES
"""The most records of a batch whose values a mapper checks against that limit."""

CELLS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Pivot(mr.Pattern):
    """A record for each group, with a summary for each value of a field, in a field of that name.

    The fields come in the order of the values. A field is null where the group lacks its value.
    The value null has the name `null`. A summary of several fields gives each as `value_field`.

    >>> pairs = [(1, 2020), (1, 2021), (2, 2021)]
    >>> posts = mr.from_records({"user": user, "year": year} for user, year in pairs)
    >>> (posts | Pivot("year", Count(), by="user")).collect()
    [{'user': 1, '2020': 1, '2021': 1}, {'user': 2, '2020': None, '2021': 1}]

    Args:
        field: The field whose values become fields. More than 1,000 values are an error.
        summary: An aggregator, such as `Count()` or `Sum("score")`.
        by: The field to group by, or a list of them. By default, all records are one group.

    Cost: the input is read once, to work out the summary of each cell: a group and a value. A
    second shuffle brings each group's cells together. Memory follows the budget.

    See also: `Summarize` with the field in `by` gives the same cells as records, for any number.

    SQL: `PIVOT posts ON year USING COUNT(*) GROUP BY user`

    Pig: no built-in operator. `FILTER` each group's bag once for each value, and `COUNT` it.
    """

    field: str
    summary: mr.Aggregator
    _: KW_ONLY
    by: str | Sequence[str] | None = None

    def __post_init__(self) -> None:
        keys = check_names("by", self.by, required=False)
        if plan.field_names([self.field])[0] in keys:
            raise ValueError(f"{self.field!r} cannot be both the field to pivot and in `by`.")
        if not isinstance(self.summary, mr.Aggregator):
            raise TypeError(f"summary must be an aggregator, such as Count(): {self.summary!r}.")
        if plan.field_names(self.summary.by) not in ((), keys):
            raise ValueError("Give `by` to Pivot, and not to its summary.")

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        by = plan.field_names(self.by)
        records = dataset.with_fields(**{VALUE: mr.field(self.field)})
        records = plan.map_partitions(
            self.map, records, name="Pivot.map", python=False, reads=[VALUE], passes=True
        )
        cells = records | self.summary.grouped_by([*by, VALUE])
        values = (cells | Count(by=VALUE)).with_fields(**{NAME: mr.field(VALUE).cast(str)})

        def with_known_values(cells: mr.Dataset, values: mr.Dataset) -> mr.Dataset:
            self._check(values.count())
            reduce = partial(self.reduce, _in_order(values))
            return plan.reduce_groups(plan.shuffle(cells, by), by, reduce, name="Pivot.reduce")

        return plan.defer(with_known_values, cells, values)

    def map(self, task: Task, batches: Batches) -> Batches:
        """Pass the records on. Stop at once if even a sample of them has too many values."""
        seen = np.zeros(0, np.uint64)
        for batch in batches:
            if pa.types.is_nested(kind := batch[VALUE].type):
                raise mr.Error(
                    f"Field {self.field!r} is {kind}, and Pivot needs single values to name its "
                    f"fields. For a list, write dataset.explode({self.field!r}) first."
                )
            rows = np.arange(0, len(batch), len(batch) // SAMPLE + 1)
            sample = plan.take(batch.select([VALUE]), rows)
            seen = np.union1d(seen, plan.hash_keys(sample, [VALUE])[0])
            self._check(len(seen))
            yield batch

    def reduce(self, values: Batch, groups: Groups) -> Batches:
        """Lay out each group's cells side by side, with a field for each of the sorted `values`."""
        cells, keys = groups.records, groups.keys
        known, of_cells = plan.joint_codes([values, cells], [[VALUE], [VALUE]])
        places = np.searchsorted(known, of_cells)
        results = [name for name in cells.schema.names if name not in (*groups.by, VALUE)]
        names = self._names(values, results)

        # Most cells may be missing, so the table can be far larger than the records.
        step = max(CELLS_AT_ONCE // max(len(names), 1), 1)
        for first in range(0, max(len(groups), 1), step):
            some_keys = keys[first : first + step]
            here = np.arange(*np.searchsorted(groups.ids, [first, first + step]))
            rows = np.full((len(values), len(some_keys)), -1)
            rows[places[here], groups.ids[here] - first] = here
            rows_or_nulls = [plan.measures.only(row >= 0, row) for row in rows]
            columns = [cells[result].take(row) for row in rows_or_nulls for result in results]
            yield plan.with_columns(some_keys, dict(zip(names, columns, strict=True)))

    def _names(self, values: Batch, results: list[str]) -> list[str]:
        names = ["null" if name is None else name for name in values[NAME].to_pylist()]
        if len(results) != 1:
            names = [f"{name}_{result}" for name in names for result in results]
        taken = set(plan.field_names(self.by))
        for name in names:
            if name in taken:
                raise mr.Error(
                    f"Pivot makes a second field {name!r}, from a value of {self.field!r}. "
                    "Rename the field in `by`, or change that value with `with_fields`."
                )
            taken.add(name)
        return names

    def _check(self, count: int) -> None:
        if count > MOST_VALUES:
            raise mr.Error(
                f"Field {self.field!r} has over {MOST_VALUES:,} values, and Pivot makes a field of "
                "each. Filter or bin the values first, or add the field to the `by` of the summary."
            )


def _in_order(values: mr.Dataset) -> Batch:
    table = values.select(VALUE, NAME).to_arrow()
    batch = plan.batch_of({name: table[name] for name in (VALUE, NAME)})
    return plan.take(batch, plan.sort_order(plan.key_codes(batch, [VALUE])))
