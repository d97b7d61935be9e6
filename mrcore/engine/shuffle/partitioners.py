"""Partitioners: which reducer each record goes to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mrcore.arrays.batches import Batch, Indices
from mrcore.arrays.kernels.sorting import count_bounds
from mrcore.arrays.values.hashing import first_hashes
from mrcore.engine.attempt import current

Partitioner = Callable[[Batch, int], Indices]
"""From a batch and the number of partitions, the partition of each record."""


def unpartitioned(batch: Batch, partitions: int) -> Indices:
    """All the records stay together, for a later stage to partition."""
    return np.zeros(len(batch), np.int64)


@dataclass(frozen=True)
class HashPartitioner:
    """Equal keys go to the same partition, in every process and on every machine."""

    fields: Sequence[str]

    def __call__(self, batch: Batch, partitions: int) -> Indices:
        if partitions == 1:
            return np.zeros(len(batch), np.int64)
        hashes = first_hashes(batch, self.fields)
        # The remainder, by division: NumPy's `//` by a constant is several times as fast as `%`.
        hashes -= hashes // np.uint64(partitions) * np.uint64(partitions)
        return hashes.view(np.int64)


@dataclass(frozen=True)
class RangePartitioner:
    """Partition i holds the keys from bound i - 1 up to, but not including, bound i.

    `bounds` is a batch of the key fields, in order.
    """

    fields: Sequence[str]
    bounds: Batch
    descending: Sequence[bool] = ()

    def __call__(self, batch: Batch, partitions: int) -> Indices:
        current().show(self, self.bounds)
        return count_bounds(batch, self.bounds, self.fields, self.descending)
