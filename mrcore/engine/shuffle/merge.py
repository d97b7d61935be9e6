"""A stable sort of any number of records: in memory if they fit, and else by merging spills."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mrcore.arrays.batches import Batch, Batches, Indices, batch_of, concat
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.kernels.sorting import sort_rows
from mrcore.engine.attempt import current
from mrcore.engine.shuffle.files import FAN_IN, Segment, buffer_size, frame_size, spill

_STRIDE = 128


@dataclass(frozen=True)
class Order:
    """The fields to sort by, and which of them descend."""

    fields: tuple[str, ...] = ()
    descending: tuple[bool, ...] = ()

    def sort(self, batch: Batch) -> Indices:
        return sort_rows(batch, self.fields, self.descending)


def sort(batches: Iterable[Batch], order: Order) -> Batches:
    """The records in order, in batches that are not empty. Ties keep their order."""
    batches = filter(len, batches)
    if not order.fields:
        yield from batches
        return
    runs: list[Segment] = []
    buffer: list[Batch] = []
    size = 0
    for batch in batches:
        if size > buffer_size():
            runs.append(spill([_sorted(buffer, order)], order).segment())
            size = 0
        buffer.append(batch)
        size += batch.nbytes
    while len(runs) >= FAN_IN:
        neighbours = [runs[start : start + FAN_IN] for start in range(0, len(runs), FAN_IN)]
        runs = [
            spill([_merge([run.read() for run in some], order)]).segment() for some in neighbours
        ]
    last = _sorted(buffer, order)
    yield from _merge([*(run.read() for run in runs), last], order) if runs else last


def _sorted(buffer: list[Batch], order: Order) -> Batches:
    """Empty the buffer, in order."""
    if buffer:
        records = concat(buffer)
        buffer.clear()
        yield from _in_frames(records, order.sort(records))


def _in_frames(batch: Batch, rows: Indices) -> Batches:
    """These rows of the batch, a frame at a time, so that the whole is never copied."""
    step = max(len(batch) * frame_size() // max(batch.nbytes, 1), 1)
    for start in range(0, len(rows), step):
        yield take(batch, rows[start : start + step])


def _merge(streams: Sequence[Batches], order: Order) -> Batches:
    """Hold a frame or so of each sorted stream, and send on all that no later frame can precede."""
    current().activity.merges.append(len(streams))
    heads = [_Head(stream, order) for stream in streams]
    while len(heads := [head for head in heads if len(head.records)]) > 1:
        limiting, lengths = _up_to_limit(heads, order)
        early = {head: length for head, length in zip(heads, lengths, strict=True) if length}
        if len(early) == 1:
            yield limiting.pop(len(limiting.records))
            continue
        records = concat([head.records[:length] for head, length in early.items()])
        stops = np.cumsum(list(early.values()))
        rows = order.sort(records)
        limit = stops[list(early).index(limiting)] - 1
        ready = rows[: int(np.argmax(rows == limit)) + 1]
        yield from _in_frames(records, ready)

        sent = np.bincount(np.searchsorted(stops, ready, "right"), minlength=len(early))
        for head, count in zip(early, sent.tolist(), strict=True):
            head.pop(count)
    for head in heads:
        yield head.records
        yield from head.stream


class _Head:
    """The next records of a sorted stream, and a sample of their keys. Empty only at the end."""

    def __init__(self, stream: Batches, order: Order) -> None:
        self.stream = stream
        self._fields = list(dict.fromkeys(order.fields))
        self._hold(next(stream, batch_of({})))

    def pop(self, count: int) -> Batch:
        """The first records. Once they are most of the head, another frame is read."""
        popped, rest = self.records[:count], self.records[count:]
        if len(rest) < count and (more := next(self.stream, None)) is not None:
            rest = concat([rest, more]) if len(rest) else more
        self._hold(rest)
        return popped

    def _hold(self, records: Batch) -> None:
        self.records = records
        if len(records):
            last = len(records) - 1
            self.sampled_rows = np.append(np.arange(0, last, _STRIDE), last)
            self.sampled_keys = take(records.select(self._fields), self.sampled_rows)


def _up_to_limit(heads: Sequence[_Head], order: Order) -> tuple[_Head, list[int]]:
    """Which head ends first, and how many records of each head may come no later than that end.

    Only a sample of each head is sorted, so a count may be too high by less than `_STRIDE`.
    """
    samples = concat([head.sampled_keys for head in heads])
    ends = np.cumsum([len(head.sampled_rows) for head in heads])
    places = np.argsort(order.sort(samples))
    limiting = int(np.argmin(places[ends - 1]))
    is_early = places <= places[ends[limiting] - 1]
    early_samples = np.add.reduceat(is_early, np.append(0, ends[:-1]), dtype=np.int64)
    lengths = [
        int(head.sampled_rows[count]) if count < len(head.sampled_rows) else len(head.records)
        for head, count in zip(heads, early_samples.tolist(), strict=True)
    ]
    return heads[limiting], lengths
