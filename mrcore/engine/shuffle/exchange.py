"""The two ends of a shuffle: mappers combine and partition, and reducers sort."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import (
    Batch,
    Batches,
    concat,
    conform,
    decoded,
    empty,
    gathered,
    next_batches,
    numbers,
    slices,
)
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.loops import loops
from mrcore.arrays.types import is_number
from mrcore.engine.attempt import current, tally
from mrcore.engine.shuffle.combining import (
    Combiner,
    EarlyCombining,
    combined_last,
    keys_seldom_repeat,
)
from mrcore.engine.shuffle.files import (
    Segment,
    Written,
    buffer_size,
    fetched_ahead,
    frame_size,
    has_room,
    keep_in_memory,
    spill,
    write_file,
)
from mrcore.engine.shuffle.grouping import drained
from mrcore.engine.shuffle.merge import Order, sort
from mrcore.engine.shuffle.partitioners import Partitioner, unpartitioned
from mrcore.engine.shuffle.skew import noting_largest_key
from mrcore.errors import TEMPORARY, Error
from mrcore.stores.storage import Location


@dataclass(frozen=True)
class Exchange:
    """How one shuffle combines, partitions and sorts."""

    by: tuple[str, ...]
    order: Order
    partitioner: Partitioner
    partitions: int = 0
    """Zero until the planner has chosen."""
    combiner: Combiner | None = None
    weight: str | None = None
    """A field that says how many records each row stands for, in the counters."""
    python: bool = False
    key_of: Callable[[Batch], object] | None = None
    """If keys travel encoded: from one row to its key, as the run's history should show it."""

    def for_gathering(self) -> Exchange:
        """The same, for mappers whose files another stage will read whole, and partition."""
        return replace(self, partitioner=unpartitioned, partitions=1)

    def send(self, batches: Iterable[Batch], location: Location) -> Written:
        """The map side: a buffer for each reducer, which all spill together when they are full."""
        stream: Batches = (piece for batch in batches for piece in slices(batch, buffer_size()))
        if self.combiner:
            stream = self._counted("COMBINE_INPUT_RECORDS", stream)
            stream = EarlyCombining(self.by, self.order, self.combiner).of(stream)
            stream = self._counted("COMBINE_OUTPUT_RECORDS", stream)
        stream = self._counted("SHUFFLED_RECORDS", map(decoded, stream))

        if self.partitioner is unpartitioned and not current().keeps_in_memory:
            return write_file(location, [gathered(stream, frame_size())])

        buffers: list[list[Batch]] = [[] for _ in range(self.partitions)]
        spills: list[Written] = []
        size = 0
        # Each batch is cut into a piece for each reducer, so small batches are joined first.
        for batch in gathered(stream, min(self.partitions * frame_size(), buffer_size()) // 4):
            if size > buffer_size():
                spills.append(spill(map(_joined, buffers), self))
                buffers, size = [[] for _ in buffers], 0
            for buffer, piece in zip(buffers, self._partition(batch), strict=True):
                buffer.append(piece)
            size += batch.nbytes
        # `has_room` is a quick first check: `keep_in_memory` measures every piece to be sure.
        if not spills and has_room(size) and (held := keep_in_memory(location, buffers)):
            return held
        if spills:
            current().activity.merges.append(len(spills) + 1)
        return write_file(
            location,
            (
                itertools.chain(*(file.segment(partition).read() for file in spills), last)
                for partition, last in enumerate(map(_joined, buffers))
            ),
        )

    def receive(self, segments: Sequence[Segment], schema: pa.Schema) -> Batches:
        """The reduce side: one partition from every mapper, sorted and wholly combined."""
        fetched = (batch for segment in fetched_ahead(segments) for batch in segment.read())
        stream = self._counted("REDUCE_INPUT_RECORDS", (_as_planned(b, schema) for b in fetched))
        early = None
        is_grouped = self.order.fields or not self.by  # unsorted, equal keys are not neighbours
        sizes = [segment.size for segment in segments]
        if self.combiner and len(segments) > 1 and (is_grouped or sum(sizes) > buffer_size()):
            held = next_batches(stream, min(buffer_size() // 2, 64 << 20))
            may_pay = not keys_seldom_repeat(held, self.by)
            stream = drained(held, stream)
            if may_pay:
                # A mapper sends a key once, so only the next mappers' records show if keys repeat.
                trial = min(sum(sizes[: len(sizes) // 2][:4]), 16 << 20)
                early = EarlyCombining(self.by, self.order, self.combiner)
                stream = early.of(stream, trial)
        stream = sort(stream, self.order)
        if (first := next(stream, None)) is None:
            yield empty(schema)
            return
        stream = itertools.chain([first], stream)
        key = getattr(self.partitioner, "fields", self.by)
        shown = [name for name in key if name in self.by and TEMPORARY not in name]
        if shown and is_grouped:
            stream = noting_largest_key(stream, shown, self.weight, self.key_of)
        if self.combiner and is_grouped and not (early and early.is_whole):
            stream = combined_last(stream, self.by, self.combiner)
        yield from stream

    def _partition(self, batch: Batch) -> list[Batch]:
        """The records for each reducer, in their order. An empty piece still carries the fields."""
        if not len(batch):
            return [batch] * self.partitions
        targets = np.asarray(self.partitioner(batch, self.partitions), np.int64)
        least, most = (targets.min(), targets.max()) if len(targets) == len(batch) else (-1, -1)
        if least < 0 or most >= self.partitions:
            raise Error(f"A partitioner must give each record 0 to {self.partitions - 1}.")
        if least == most:  # as with one reducer, or with ranges of input that is in order already
            return [batch if at == least else batch[:0] for at in range(self.partitions)]
        rows, ends = loops.order_by_group(targets, self.partitions)
        in_order = take(batch, rows)
        return [in_order[start:stop] for start, stop in itertools.pairwise([0, *ends.tolist()])]

    def _counted(self, counter: str, batches: Iterable[Batch]) -> Batches:
        for batch in batches:
            weighted = self.weight and len(batch)
            tally(counter, int(numbers(batch[self.weight]).sum()) if weighted else len(batch))
            yield batch


def _joined(pieces: list[Batch]) -> list[Batch]:
    """The pieces as one batch, since each frame of a file costs time however small it is.

    `gathered` would ask each piece for its size, which takes longer than joining them.
    """
    return [concat(pieces)] if pieces else []


def _as_planned(batch: Batch, schema: pa.Schema) -> Batch:
    """The batch in the plan's types. Arrow would turn a combiner's counts into flags in silence."""
    if batch.schema == schema:
        return batch
    for field in batch.schema:
        if is_number(field.type) and field.with_type(pa.bool_()) in schema:
            raise Error(
                f"The combiner turns the flags in field {field.name!r} into {field.type}. "
                "Cast the field to that type before the shuffle."
            )
    return conform(batch, schema)
