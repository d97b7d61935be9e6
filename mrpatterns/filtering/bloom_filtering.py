"""The records whose key may be in a set that is too large to send to every mapper."""

from __future__ import annotations

import copy
import functools
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from bitarray import bitarray

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch
from mrpatterns._bloom_shape import RANGE, Shape, ranges
from mrpatterns._common import check_names
from mrpatterns.filtering.bloom_filter import BloomFilter


@dataclass(frozen=True)
class BloomFiltering(mr.Pattern):
    """The records whose key a `BloomFilter` may hold, in their order.

    Every record whose key was added is kept, and so are a few others, at the filter's error rate.

    >>> experts = BloomFilter.from_dataset(mr.from_records([{"Id": 4}, {"Id": 9}]), "Id")
    >>> comments = mr.from_records([{"UserId": 9}, {"UserId": 5}])
    >>> (comments | BloomFiltering("UserId", experts)).collect()
    [{'UserId': 9}]

    Args:
        field: The field that holds the key, or a list of them. A filter does not know the type of
            its keys, so the text "7" does not find the number 7.
        bloom: A filter, as it stands when the pattern is applied, or the path of a saved one.

    Cost: mappers only. Nothing is shuffled, and each worker holds the filter once.

    See also: `BloomJoin` with `how="semi"` keeps only the true matches.

    SQL: `SELECT * FROM comments WHERE UserId IN (SELECT Id FROM experts)`, and a few more

    Pig: `DEFINE expert Bloom('experts'); FILTER comments BY expert(UserId)`
    """

    field: str | Sequence[str]
    bloom: BloomFilter | str | os.PathLike[str]

    def __post_init__(self) -> None:
        check_names("field", self.field)
        if not isinstance(self.bloom, BloomFilter | str | os.PathLike):
            raise TypeError(f"bloom is a BloomFilter or the path of one, not {self.bloom!r}.")

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        bloom = self.bloom if isinstance(self.bloom, BloomFilter) else BloomFilter.load(self.bloom)
        shape, bits = bloom._shape, bloom._bits.copy()
        fields = plan.field_names(self.field)
        name = f"BloomFiltering({', '.join(fields)})"
        # A bound `map` takes its pattern to every task, so bind it to a copy without the filter.
        without_filter = copy.copy(self)
        object.__setattr__(without_filter, "bloom", "")
        test = functools.partial(without_filter.map, shape)
        if bits.nbytes <= RANGE:
            return plan.keep(dataset, functools.partial(test, bits=bits), reads=fields, name=name)
        side = mr.from_arrow(pa.Table.from_batches(ranges(bits)))
        return plan.keep(dataset, test, reads=fields, name=name, side=side, prepare=shape.assemble)

    def map(self, shape: Shape, batch: Batch, bits: bitarray) -> Any:
        """Which records to emit: those whose key has all its bits set."""
        return shape.may_hold(bits, batch, plan.field_names(self.field))
