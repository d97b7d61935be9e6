"""Partitioners: which reducer each record goes to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mrcore.kernels.hashing import hash_keys
from mrcore.kernels.keys import joint_codes
from mrcore.records.batches import Batch, Indices

Partitioner = Callable[[Batch, int], Indices]
"""From a batch and the number of partitions, the partition of each record."""


@dataclass(frozen=True)
class HashPartitioner:
    """Equal keys go to the same partition, in every process and on every machine."""

    fields: Sequence[str]

    def __call__(self, batch: Batch, partitions: int) -> Indices:
        if partitions == 1:
            return np.zeros(len(batch), np.int64)
        hashes: Indices = (hash_keys(batch, self.fields)[0] % np.uint64(partitions)).view(np.int64)
        return hashes


@dataclass(frozen=True)
class RangePartitioner:
    """Partition i holds the keys from bound i - 1 up to, but not including, bound i.

    `bounds` is a batch of the key fields, in order.
    """

    fields: Sequence[str]
    bounds: Batch
    descending: Sequence[bool] = ()

    def __call__(self, batch: Batch, partitions: int) -> Indices:
        keys, bounds = joint_codes([batch, self.bounds], [self.fields] * 2, self.descending)
        return np.searchsorted(bounds, keys, side="right")
