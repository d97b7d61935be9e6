"""A stable sort of any number of records: in memory if they fit, and else by merging spills."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mrcore.kernels.gather import take
from mrcore.kernels.sorting import sort_rows
from mrcore.records.batches import Batch, Batches, Indices, concat
from mrcore.shuffle.files import FAN_IN, Segment, buffer_size, frame_size, spill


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
        # The head whose last record comes first sets the limit. Some heads begin only after it.
        ends = concat([end for head in heads.values() for end in (head[:1], head[-1:])])
        in_order = order.sort(ends).tolist()
        limit = next(place for place, end in enumerate(in_order) if end % 2)
        listed = list(heads)
        limiting = listed[in_order[limit] // 2]
        begun = [listed[end // 2] for end in sorted(in_order[:limit])]

        records = concat([heads[stream] for stream in begun])
        stops = np.cumsum([len(heads[stream]) for stream in begun])
        rows = order.sort(records)
        last_row = stops[begun.index(limiting)] - 1
        ready = rows[: int(np.argmax(rows == last_row)) + 1]
        yield from _in_frames(records, ready)

        sent = np.bincount(np.searchsorted(stops, ready, "right"), minlength=len(begun))
        for stream, count in zip(begun, sent.tolist(), strict=True):
            rest = heads[stream][count:]
            if len(rest) < count and (more := next(stream, None)) is not None:
                rest = concat([rest, more])
            heads[stream] = rest
            if not len(rest):
                del heads[stream]
    for stream, head in heads.items():
        yield head
        yield from stream
