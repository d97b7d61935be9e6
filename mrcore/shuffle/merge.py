"""A stable sort of any number of records: in memory if they fit, and else by merging spills."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mrcore.kernels.gather import take
from mrcore.kernels.sorting import sort_rows
from mrcore.records.batches import Batch, Batches, Indices, concat
from mrcore.shuffle.files import FAN_IN, Segment, buffer_size, frame_size, spill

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
            runs.append(spill([_sorted(buffer, order)]).segment())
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
    heads = {stream: head for stream in streams if (head := next(stream, None)) is not None}
    while len(heads) > 1:
        limiting, lengths = _up_to_limit(list(heads.values()), order)
        records = concat([head[:n] for head, n in zip(heads.values(), lengths, strict=True)])
        stops = np.cumsum(lengths)
        rows = order.sort(records)
        ready = rows[: int(np.argmax(rows == stops[limiting] - 1)) + 1]
        yield from _in_frames(records, ready)

        sent = np.bincount(np.searchsorted(stops, ready, "right"), minlength=len(heads))
        for stream, count in zip(list(heads), sent.tolist(), strict=True):
            rest = heads[stream][count:]
            if len(rest) < count and (more := next(stream, None)) is not None:
                rest = concat([rest, more])
            heads[stream] = rest
            if not len(rest):
                del heads[stream]
    for stream, head in heads.items():
        yield head
        yield from stream


def _up_to_limit(heads: Sequence[Batch], order: Order) -> tuple[int, list[int]]:
    """Which head ends first, and how many records of each head may come no later than that end.

    Only a sample of each head is sorted, so a count may be too high by less than `_STRIDE`.
    """
    sampled = [np.append(np.arange(0, len(head) - 1, _STRIDE), len(head) - 1) for head in heads]
    samples = concat([take(head, rows) for head, rows in zip(heads, sampled, strict=True)])
    ends = np.cumsum([len(rows) for rows in sampled])
    places = np.split(np.argsort(order.sort(samples)), ends[:-1])
    limiting = int(np.argmin([of_head[-1] for of_head in places]))
    lengths = []
    for head, rows, of_head in zip(heads, sampled, places, strict=True):
        later = rows[of_head > places[limiting][-1]]
        lengths.append(int(later[0]) if len(later) else len(head))
    return limiting, lengths
