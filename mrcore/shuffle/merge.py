"""Sort and merge. Both are stable: equal keys stay in the order of their runs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from mrcore.kernels.keys import joint_codes, key_codes, sort_order
from mrcore.records.batches import Batch, Batches, Indices, concat, conform, empty, take
from mrcore.shuffle.files import FAN_IN, Segment, buffer_size, frame_size, spill


@dataclass(frozen=True)
class Order:
    """The fields to sort by, and which of them descend."""

    fields: tuple[str, ...] = ()
    descending: tuple[bool, ...] = ()

    def sort(self, batch: Batch) -> Indices:
        return sort_order(key_codes(batch, self.fields, self.descending))


def in_frames(batch: Batch, rows: Indices) -> Batches:
    """These rows of the batch, a frame at a time, so that the whole is never copied."""
    step = max(len(batch) * frame_size() // max(batch.nbytes, 1), 1) if len(rows) else 1
    for start in range(0, len(rows), step):
        yield take(batch, rows[start : start + step])


def merge(runs: Sequence[Segment], order: Order, schema: pa.Schema) -> Batches:
    """Sorted runs as one sorted stream, in as many passes as the fan-in needs."""
    runs = [run for run in runs if run.size]
    if not runs:
        yield empty(schema)
    elif len(runs) == 1 or not order.fields:
        yield from (batch for run in runs for batch in _read(run, schema))
    elif sum(run.size for run in runs) <= buffer_size():
        batch = concat([batch for run in runs for batch in _read(run, schema)])
        yield from in_frames(batch, order.sort(batch))
    else:
        while len(runs) > FAN_IN:
            neighbours = [runs[start : start + FAN_IN] for start in range(0, len(runs), FAN_IN)]
            runs = [spill([merge(some, order, schema)]).segment() for some in neighbours]
        yield from _merge_streams([_read(run, schema) for run in runs], order)


def _read(run: Segment, schema: pa.Schema) -> Batches:
    return (conform(batch, schema) for batch in run.read())


def _merge_streams(streams: list[Iterator[Batch]], order: Order) -> Batches:
    """Hold a frame or so of each stream, and send on all that no later frame can precede."""
    heads = [next(stream) for stream in streams]
    while heads:
        codes = joint_codes(heads, [order.fields] * len(heads), order.descending)
        limit, limiting = min((run[-1], index) for index, run in enumerate(codes))
        # An equal key in a later run must wait: the limiting run may have more of it.
        cuts = [
            int(np.searchsorted(run, limit, "right" if index <= limiting else "left"))
            for index, run in enumerate(codes)
        ]
        ready = concat([head[:cut] for head, cut in zip(heads, cuts, strict=True) if cut])
        rows = sort_order(np.concatenate([run[:cut] for run, cut in zip(codes, cuts, strict=True)]))
        yield from in_frames(ready, rows)
        for index in reversed(range(len(heads))):
            rest = heads[index][cuts[index] :]
            if len(rest) < cuts[index] and (more := next(streams[index], None)) is not None:
                rest = concat([rest, more])
            heads[index] = rest
            if not len(rest):
                del heads[index], streams[index]
