"""The records sorted into named bins by the mappers alone."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch
from mrpatterns._common import check_condition


@dataclass(frozen=True)
class Binning(mr.Pattern):
    """Each record once for every bin whose condition it meets, with that name in a `bin` field.

    Records keep their order, and the copies of one come in the order of the bins. Write the result
    with `partition_by="bin"` to get a folder for each bin.

    >>> posts = mr.from_records([{"Score": 12}, {"Score": 0}])
    >>> bins = {"good": mr.field("Score") > 0, "great": mr.field("Score") > 9}
    >>> [(post["Score"], post["bin"]) for post in posts | Binning(bins, default="rest")]
    [(12, 'good'), (12, 'great'), (0, 'rest')]

    Args:
        bins: A dict from the name of each bin to its condition: an `Expression`, or a function of
            one record.
        default: The name of a bin for the records that meet no condition. Without one, they are
            left out and counted in `counters["Binning"]["unmatched"]`.

    Cost: mappers only, so nothing is shuffled. The price is many files: each mapper writes one a
    bin, where `Partition` writes one a value.

    See also: `Partition` divides records by value or range, and `Filter` keeps a single bin.

    SQL: `SELECT *, 'good' AS bin FROM posts WHERE Score > 0 UNION ALL SELECT *, 'great' ...`

    Pig: `SPLIT posts INTO good IF Score > 0, great IF Score > 9, rest OTHERWISE`
    """

    bins: Mapping[str, mr.Expression | Callable[[dict[str, Any]], Any]]
    _: KW_ONLY
    default: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.bins, Mapping):
            raise TypeError(f"bins is a dict of names and conditions, not {self.bins!r}.")
        if not self.bins:
            raise ValueError("Binning needs at least one bin.")
        for name in self._names():
            if not isinstance(name, str):
                raise TypeError(f"The name of a bin must be text, not {name!r}.")
        object.__setattr__(self, "bins", dict(self.bins))  # the caller's dict may change later
        self._conditions()  # making the expressions checks them

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        conditions = self._conditions()
        fields = [condition.fields for condition in conditions]
        named = sorted({name for some in fields for name in some or ()})
        if None in fields and named:
            # A function hides its fields from the planner, so declare those of the expressions.
            dataset = dataset.with_fields(**{name: mr.field(name) for name in named})
        return plan.tag(
            dataset,
            "bin",
            self.map,
            reads=None if None in fields else named,
            name=f"Binning({', '.join(self.bins)})",
            python=any(condition.python for condition in conditions),
            counts=self.default is None,
        )

    def map(self, batch: Batch) -> tuple[npt.NDArray[np.int64], pa.Array]:
        """A row of the batch and the name of a bin, for every copy to make."""
        if "bin" in batch.schema.names:
            raise mr.Error("Binning makes a field 'bin', which the records have. Rename theirs.")
        names = pa.array(self._names())
        matches = np.zeros((len(batch), len(names)), np.bool_)
        for index, condition in enumerate(self._conditions()):
            if len(batch) or not condition.python:
                matches[:, index] = plan.numbers(condition.mask(batch))
        unmatched = ~matches.any(axis=1)
        if self.default is None:
            mr.increment("Binning", "unmatched", int(unmatched.sum()))
        else:
            matches[:, -1] = unmatched
        rows, bins = np.nonzero(matches)
        return rows, names.take(plan.array(bins))

    def _names(self) -> list[str]:
        return list(self.bins) if self.default is None else [*self.bins, self.default]

    def _conditions(self) -> list[mr.Expression]:
        return [check_condition(condition) for condition in self.bins.values()]
