"""Several sorted streams, read in step, so that the records of each key meet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from mrcore.arrays.batches import Batch, Batches, gathered
from mrcore.arrays.kernels.runs import find_run
from mrcore.arrays.kernels.sorting import joint_codes
from mrcore.engine.shuffle.files import Spool, buffer_size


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
    while not all(cursor.is_last for cursor in cursors):
        # The least of the last keys may go on in a later batch. All lesser keys are complete.
        lasts = joint_codes([cursor.head[-1:] for cursor in cursors], by)
        _, least = min((last[0], at) for at, last in enumerate(lasts) if len(last))
        key, names = cursors[least].head[-1:], by[least]
        runs = [find_run(cursor.head, cursor.by, key, names) for cursor in cursors]
        pairs = list(zip(cursors, runs, strict=True))
        yield [Spool([cursor.pop(start)]) for cursor, (start, _) in pairs]
        yield [Spool(cursor.pop_key(key, names, stop - start)) for cursor, (start, stop) in pairs]
    yield [Spool([cursor.head]) for cursor in cursors]


class _Cursor:
    """A place in a stream. Its `head`, the rest of the current batch, is empty only at the end."""

    def __init__(self, stream: Batches, by: Sequence[str]) -> None:
        self.by, self.head = by, next(stream)
        self._later = filter(len, stream)
        self._next = next(self._later, None)
        self.pop(0)

    @property
    def is_last(self) -> bool:
        """Whether the head is all that is left."""
        return self._next is None

    def pop(self, count: int) -> Batch:
        popped, self.head = self.head[:count], self.head[count:]
        if not len(self.head) and self._next is not None:
            self.head, self._next = self._next, next(self._later, None)
        return popped

    def pop_key(self, key: Batch, names: Sequence[str], count: int) -> Batches:
        """One key's records: the next `count`, and any more that later batches begin with."""
        ended = count < len(self.head)
        yield self.pop(count)
        while not ended and len(self.head):
            _, count = find_run(self.head, self.by, key, names)
            ended = count < len(self.head)
            if count:
                yield self.pop(count)
