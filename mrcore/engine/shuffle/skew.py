"""Finding a reducer's largest key as its records pass, for the run's history."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from mrcore.arrays.batches import Batch, Batches, concat, numbers
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.kernels.runs import run_starts
from mrcore.arrays.python import to_records
from mrcore.engine.attempt import LargestKey, current
from mrcore.errors import Error

PROBES, LARGE_BATCH = 32, 4096
"""A large batch is read through only if one key reaches from one of its probes to the next."""


def noting_largest_key(
    batches: Batches,
    by: Sequence[str],
    weight: str | None,
    key_of: Callable[[Batch], object] | None,
) -> Batches:
    """Pass on sorted batches, none empty. `key_of` decodes the key of one record, if need be."""
    most = keys = last_size = 0
    largest = last = None
    for batch in batches:
        seen = batch if weight or key_of else _worth_reading(batch.select(by))
        starts = np.flatnonzero(run_starts(seen, by))
        if weight:
            sizes = np.add.reduceat(numbers(batch[weight]), starts, dtype=np.int64)
        else:
            sizes = np.diff(starts, append=len(seen))
        keys += len(starts) * len(batch) // len(seen)
        if last is not None and not run_starts(concat([last, batch[:1].select(by)]), by)[1]:
            sizes[0] += last_size  # the key goes on from the batch before
            keys -= 1
        last, last_size = batch[-1:].select(by), sizes[-1]
        if sizes[at := sizes.argmax()] > most:
            most, largest = int(sizes[at]), take(seen, starts[at : at + 1])
        yield batch
    if largest is not None:
        key = key_of(largest) if key_of else _values(largest.select(by))
        current().activity.largest_keys.append(LargestKey(key, most, keys))


def _worth_reading(keys: Batch) -> Batch:
    """All the keys or, if none is long, just the two ends, where a long one may begin or end."""
    if len(keys) < LARGE_BATCH:
        return keys
    stride = len(keys) // PROBES + 1
    probes = take(keys, np.linspace(0, len(keys) - 1, PROBES + 1).astype(np.int64))
    if run_starts(probes, keys.schema.names).all():
        return concat([keys[:stride], keys[-stride:]])
    return keys


def _values(record: Batch) -> object:
    """One field's value, or a tuple of several. A report must never be what fails a job."""
    try:
        values = tuple(next(iter(to_records(record))).values())
    except (Error, ValueError, OverflowError):  # such as a year that Python has no date for
        return "(a value that Python cannot hold)"
    return values[0] if len(values) == 1 else values
