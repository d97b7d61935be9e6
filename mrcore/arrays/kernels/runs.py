"""Runs: where one key ends and the next begins, in a batch whose equal keys are neighbours."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch, Flags, array, numbers, present
from mrcore.arrays.kernels.gather import take_values
from mrcore.arrays.kernels.sorting import joint_codes
from mrcore.arrays.values.keys import as_texts, as_words

_STRIDE = 256


def run_starts(batch: Batch, by: Sequence[str]) -> Flags:
    """Which records have another key than the one before them."""
    starts = np.zeros(len(batch), np.bool_)
    starts[:1] = True
    # The last field changes most often, and so leaves the fewest records for the others to decide.
    for name in reversed(by):
        undecided = len(batch) - np.count_nonzero(starts)
        if undecided > len(batch) // 8:
            starts[1:] |= _differ(batch[name][1:], batch[name][:-1])
        elif undecided:
            rows = np.flatnonzero(~starts)
            starts[rows] = _differ(*(take_values(batch[name], at) for at in (rows, rows - 1)))
    return starts


def find_run(batch: Batch, by: Sequence[str], key: Batch, names: Sequence[str]) -> tuple[int, int]:
    """Where the run of a key starts and stops in a batch that is sorted, rising.

    `key` is one record, whose key fields are `names`. Only a few of the batch's are looked at.
    """
    keys = batch.select(by)

    def search(some: Batch) -> tuple[int, int]:
        codes, (code,) = joint_codes([some, key], [by, names])
        return int(np.searchsorted(codes, code)), int(np.searchsorted(codes, code, "right"))

    if len(batch) <= 4 * _STRIDE:
        return search(keys)
    strides = search(keys.take(array(np.arange(_STRIDE, len(batch), _STRIDE))))
    first, last = (stride * _STRIDE for stride in strides)
    start, stop = search(keys[first : first + _STRIDE])
    if last != first:
        _, stop = search(keys[last : last + _STRIDE])
    return first + start, last + stop


def first_run(batch: Batch, by: Sequence[str]) -> int:
    """How many records at the start of a batch have the key of the first."""
    size = _STRIDE
    while not (later := run_starts(batch[:size], by)[1:]).any():
        if size >= len(batch):
            return len(batch)
        size *= 16
    return int(later.argmax()) + 1


def _differ(these: pa.Array, those: pa.Array) -> Flags:
    if pa.types.is_null(these.type):
        return np.zeros(len(these), np.bool_)
    if pa.types.is_floating(these.type):
        ours, theirs = numbers(these), numbers(those)
        differ: Flags = (ours != theirs) & ((ours == ours) | (theirs == theirs))  # NaN equals NaN
    elif (words := as_words(these)) is not None:
        differ = words != as_words(those)
    else:
        differ = numbers(pc.not_equal(as_texts(these), as_texts(those)))
    if these.null_count or those.null_count:
        here, there = present(these), present(those)
        differ = np.where(here & there, differ, here != there)
    return differ
