"""From a sorted stream of batches to whole groups, although batches end anywhere."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from mrcore.base.attempt import tally
from mrcore.kernels.groups import Groups
from mrcore.records.batches import Batch, Batches, concat
from mrcore.shuffle.files import Spool

Combiner = Callable[[Groups], Batch]
"""From groups to fewer records that stand for them, with the same keys in the same order."""


def combined(batches: Iterable[Batch], by: Sequence[str], combiner: Combiner) -> Batches:
    """The stream with the combiner run over all of each key, holding only what it returns."""
    held: list[Batch] = []
    wait = 0
    for batch in batches:
        held.append(batch)
        # A key's state may be many records. Waiting for as many new ones keeps the work linear.
        if (wait := wait - len(batch)) > 0:
            continue
        batch = concat(held)
        if len(batch):
            batch = combiner(Groups(batch, by))
        cut = int(Groups(batch, by).starts[-1]) if len(batch) else 0
        if cut:
            yield batch[:cut]
        held, wait = [batch[cut:]], len(batch) - cut
    yield from [combiner(Groups(concat(held), by))] if len(held) > 1 else held


def grouped(batches: Iterable[Batch], by: Sequence[str]) -> Iterator[Groups]:
    """A sorted stream as `Groups`, at least one, with no key divided between two of them.

    A key that outgrows memory comes alone, from disk: see `Groups.pieces`.
    """
    open_key, last = Spool(), None
    for batch in batches:
        if last is not None and not len(batch):
            continue
        if last is not None and len(last):
            # The last record seen leads the first group here, as far as its key goes on.
            going_on = int(Groups(concat([last, batch.select(by)]), by).sizes[0]) - 1
            open_key.append(batch[:going_on])
            if going_on == len(batch):
                continue
            yield _whole(open_key, by)
            batch = batch[going_on:]
        cut = int(Groups(batch, by).starts[-1]) if len(batch) else 0
        if cut:
            yield _whole([batch[:cut]], by)
        open_key, last = Spool([batch[cut:]]), batch.select(by)[-1:]
    yield _whole(open_key, by)


def _whole(batches: Spool | list[Batch], by: Sequence[str]) -> Groups:
    on_disk = isinstance(batches, Spool) and not batches.in_memory
    groups = _LargeGroup(batches, by) if on_disk else Groups(concat(list(batches)), by)
    tally("REDUCE_INPUT_GROUPS", len(groups))
    return groups


class _LargeGroup(Groups):
    """One key's records, on disk. Whatever needs them all at once loads them."""

    def __init__(self, batches: Iterable[Batch], by: Sequence[str]) -> None:
        self._batches, self.by, self.starts = batches, tuple(by), np.zeros(1, np.int64)

    @cached_property
    def records(self) -> Batch:
        return concat(list(self._batches))

    @property
    def keys(self) -> Batch:
        return next(self.pieces()).keys

    def pieces(self) -> Iterator[Groups]:
        return (Groups(batch, self.by) for batch in self._batches if len(batch))
