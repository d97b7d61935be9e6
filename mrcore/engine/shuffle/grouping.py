"""From a sorted stream of batches to whole groups, although batches end anywhere."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from mrcore.arrays.batches import Batch, Batches, concat, empty, gathered, next_batches
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.kernels.groups import Groups
from mrcore.arrays.kernels.hashed_groups import SMALL_BATCH, GroupTable
from mrcore.arrays.kernels.runs import first_run
from mrcore.arrays.kernels.sorting import sort_rows
from mrcore.arrays.lazy import cached_property
from mrcore.engine.attempt import tally
from mrcore.engine.shuffle.files import Spool, buffer_size
from mrcore.engine.shuffle.merge import Order, sort


def grouped(batches: Iterable[Batch], by: Sequence[str]) -> Iterator[Groups]:
    """A sorted stream as `Groups`, at least one, with no key divided between two of them.

    A key that outgrows memory comes alone, from disk: see `Groups.pieces`.
    """
    for keys in whole_keys(batches, by):
        if not isinstance(keys, Spool):
            groups = Groups(keys, by)
        elif keys.in_memory:
            groups = Groups(concat(list(keys)), by)
        else:
            groups = _LargeGroup(keys, by)
        tally("REDUCE_INPUT_GROUPS", len(groups))
        yield groups


def reduced_unsorted(
    batches: Batches, by: Sequence[str], order_by: Sequence[str], reduce: Callable[[Groups], Batch]
) -> Batches:
    """What `reduce` gives for the groups of a stream in any order: a record a key, in order.

    If the records fit in memory they are grouped by hashing, and only the results are sorted.
    Otherwise the records are sorted by their keys and then by `order_by`.
    """
    held = next_batches(batches, buffer_size())
    if not any(map(len, held)) or sum(batch.nbytes for batch in held) >= buffer_size():
        none = empty(held[0].schema)
        in_order = sort(drained(held, batches), Order((*by, *order_by)))
        yield from map(reduce, grouped(itertools.chain([none], in_order), by))
        return
    table = GroupTable(by)
    for batch in gathered(filter(len, held), SMALL_BATCH):
        table.add(batch)
    groups = table.groups()
    tally("REDUCE_INPUT_GROUPS", len(groups))
    yield take(reduce(groups), sort_rows(groups.keys, by))


def drained(first: list[Batch], rest: Batches) -> Batches:
    """The list and then the rest. The list is emptied on the way, so its batches are freed."""
    first.reverse()
    while first:
        yield first.pop()
    yield from rest


def whole_keys(batches: Iterable[Batch], by: Sequence[str]) -> Iterator[Batch | Spool]:
    """A sorted stream, cut only between keys. A key that fills a whole batch comes as a spool."""
    stream = iter(batches)
    current = next(stream)
    later = filter(len, stream)
    if not len(current):
        current = next(later, current)
    long_key: Spool | None = None
    for batch in later:
        going_on = _records_of_last_key(current, batch, by)
        if going_on == len(batch):
            if long_key is None:
                last_start = int(Groups(current, by).starts[-1])
                if last_start:
                    yield current[:last_start]
                long_key = Spool([current[last_start:]])
            long_key.append(batch)
            continue
        if long_key is None:
            yield concat([current, batch[:going_on]]) if going_on else current
        else:
            long_key.append(batch[:going_on])
            yield long_key
        current, long_key = batch[going_on:], None
    yield current if long_key is None else long_key


def _records_of_last_key(earlier: Batch, batch: Batch, by: Sequence[str]) -> int:
    """How many records at the start of a batch have the key that an earlier batch ends with."""
    meeting = concat([earlier[-1:].select(by), batch[:1].select(by)])
    return first_run(batch, by) if first_run(meeting, by) == 2 else 0


class _LargeGroup(Groups):
    """One key's records, on disk. Whatever needs them all at once loads them."""

    def __init__(self, batches: Spool, by: Sequence[str]) -> None:
        self._batches, self.by = batches, tuple(by)
        self.starts, self.sizes = np.zeros(1, np.int64), np.array([len(batches)])

    @cached_property
    def records(self) -> Batch:
        return concat(list(self._batches))

    @property
    def keys(self) -> Batch:
        return next(self.pieces()).keys

    def pieces(self) -> Iterator[Groups]:
        return (Groups(batch, self.by) for batch in self._batches if len(batch))
