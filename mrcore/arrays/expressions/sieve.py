"""Testing several conditions on a batch. Later conditions skip records that have failed."""

from __future__ import annotations

import time
from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch, batch_of, numbers
from mrcore.arrays.expressions.tree import Expression
from mrcore.arrays.kernels.gather import take

_WORTH_GATHERING = 0.25
"""Once no more than this share of the records is left, the later conditions get only those."""

_NEARLY_ALL = 0.9
"""Above this share, copying the runs of records that pass is faster than gathering each."""


class Sieve:
    """Keeps the records for which all of some conditions hold, none of which can fail.

    The conditions that have so far dropped most records in the least time are tested first.

    >>> from mrcore import field
    >>> sieve = Sieve([field("a") > 1, field("b") == "x"])
    >>> sieve.kept(pa.record_batch({"a": [1, 2, 3], "b": ["x", "x", "y"]}), ["a"]).to_pylist()
    [{'a': 2}]
    """

    def __init__(self, conditions: Sequence[Expression]) -> None:
        self._tests = [_Test(condition) for condition in conditions]

    def kept(self, batch: Batch, fields: Collection[str] | None) -> Batch:
        """The records that pass, in these fields. Other fields are gathered only for a test."""
        wanted = [name for name in batch.schema.names if fields is None or name in fields]
        tests = sorted(self._tests, key=lambda test: test.seconds / (test.dropped + 1))
        tested, rows, mask = batch, None, None
        for done, test in enumerate(tests, 1):
            passes = test.mask(tested)
            mask = passes if mask is None else pc.and_(mask, passes)
            count = mask.true_count
            if done == len(tests) and rows is None and _NEARLY_ALL * len(mask) < count < len(mask):
                return batch_of({name: batch[name].filter(mask) for name in wanted}, count)
            if count < len(mask) and (done == len(tests) or count <= len(mask) * _WORTH_GATHERING):
                passed = np.flatnonzero(numbers(mask))
                rows, mask = passed if rows is None else rows[passed], None
                later = {name for test in tests[done:] for name in test.fields}
                tested = take(tested.select(sorted(later)), passed)
        return batch.select(wanted) if rows is None else take(batch.select(wanted), rows)


class _Test:
    """A condition, its time and the records it dropped. Threads may lose a count, with no harm."""

    def __init__(self, condition: Expression) -> None:
        self.condition, self.fields = condition, condition.fields or ()
        self.seconds, self.dropped = 0.0, 0

    def mask(self, batch: Batch) -> pa.Array:
        start = time.thread_time()
        mask = self.condition.mask(batch)
        if len(batch):
            self.seconds += time.thread_time() - start
            self.dropped += mask.false_count
        return mask
