"""Counting a few known values on the way past, with no shuffle."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import mrcore as mr
from mrcore.plan import Batches, Task, field_names, key_codes, map_partitions, take
from mrpatterns._common import check_names


@dataclass(frozen=True, kw_only=True)
class Counters(mr.Pattern):
    """The records unchanged, and one counter for each value of `by` in `run.counters[group]`.

    >>> from mrpatterns.stackexchange import us_state
    >>> places = ["Portland, OR", "Salem, Oregon", "here or near me"]
    >>> users = mr.from_records({"Location": place} for place in places)
    >>> states = users.with_fields(state=lambda user: us_state(user["Location"]))
    >>> mr.Engine(backend="inline").run(states | Counters(by="state")).counters["state"]
    {'OR': 2, 'null': 1}

    Args:
        by: The field whose values name the counters. Null is counted as "null". With a list of
            fields, their values are joined by ", ". By default, the one counter is "records".
        group: The name of the group of counters. By default, it is the name of the field.

    Cost: no shuffle and no reducer. Every counter goes to the driver, so more than the engine's
    `max_counters` is an error: use `Count` for many values.

    See also: `Count` gives a dataset, and `mr.increment` counts from inside your own function.

    SQL: `SELECT state, COUNT(*) FROM users GROUP BY state`

    Pig: no statement for it. A UDF increments the counters.
    """

    by: str | Sequence[str] | None = None
    group: str | None = None

    def __post_init__(self) -> None:
        check_names("by", self.by, required=False)
        if not isinstance(self.group, str | None):
            raise TypeError(f"group is the name of a group of counters, not {self.group!r}.")
        if self._group() == "mrcore":
            raise ValueError("The group 'mrcore' holds the engine's own counters. Name another.")

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        by = field_names(self.by)
        name = f"Counters({', '.join(by)})"
        return map_partitions(
            self.map, dataset, name=name, python=False, counts=True, reads=by, passes=True
        )

    def map(self, task: Task, batches: Batches) -> Batches:
        by = field_names(self.by)
        for batch in batches:
            _, rows, counts = np.unique(key_codes(batch, by), return_index=True, return_counts=True)
            for key, count in zip(take(batch.select(by), rows).to_pylist(), counts, strict=True):
                name = ", ".join(map(_counter_name, key.values())) if by else "records"
                mr.increment(self._group(), name, count)
            yield batch

    def _group(self) -> str:
        return self.group or ", ".join(field_names(self.by)) or "Counters"


def _counter_name(value: Any) -> str:
    """One name for keys that are equal, such as 1 and 1.0."""
    whole = isinstance(value, float) and value.is_integer()
    return "null" if value is None else str(int(value) if whole else value)
