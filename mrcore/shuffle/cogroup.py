"""Several sorted streams, read in step, so that the records of each key meet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from mrcore.kernels.keys import joint_codes
from mrcore.records.batches import Batch, Batches, gathered
from mrcore.shuffle.files import Spool, buffer_size


def cogrouped(
    streams: Sequence[Iterable[Batch]], by: Sequence[Sequence[str]]
) -> Iterator[list[Spool]]:
    """Consecutive ranges of keys, at least one, each as all its records from every stream.

    Each stream is sorted by its own fields in `by`. A spool has an empty batch if, and only if, it
    has no records. Only a range of a single key can outgrow memory.
    """
    size = min(buffer_size() // 4, 2 << 20)  # a range has a fixed cost, and frames can be tiny
    cursors = [
        _Cursor(gathered(stream, size), names) for stream, names in zip(streams, by, strict=True)
    ]
    while True:
        codes = joint_codes([cursor.head for cursor in cursors], by)
        # The least of the last keys may go on in a later batch. All before it are complete.
        limit, least = min(
            ((run[-1], at) for at, run in enumerate(codes) if len(run)), default=(0, 0)
        )
        key = cursors[least].head[-1:]
        yield [
            Spool([cursor.pop(int(np.searchsorted(run, limit)))])
            for cursor, run in zip(cursors, codes, strict=True)
        ]
        if not len(key):
            return
        yield [
            Spool(cursor.pop_key(key, by[least], int(np.count_nonzero(run == limit))))
            for cursor, run in zip(cursors, codes, strict=True)
        ]


class _Cursor:
    """A place in a stream. Its `head`, the rest of the current batch, is empty only at the end."""

    def __init__(self, stream: Batches, by: Sequence[str]) -> None:
        self.stream, self.by, self.head = stream, by, next(stream)
        self.pop(0)

    def pop(self, count: int) -> Batch:
        popped, self.head = self.head[:count], self.head[count:]
        if not len(self.head):
            self.head = next(filter(len, self.stream), self.head)
        return popped

    def pop_key(self, key: Batch, names: Sequence[str], count: int) -> Batches:
        """The next `count` records, which have this key, and those of it in later batches."""
        ended = count < len(self.head)
        yield self.pop(count)
        while not ended and len(self.head):
            codes, (code,) = joint_codes([self.head, key], [self.by, names])
            count = int(np.searchsorted(codes, code, "right"))
            ended = count < len(self.head)
            if count:
                yield self.pop(count)
