"""The two ends of a shuffle: a mapper's sorted output, and a reducer's merged input."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from mrcore.base.attempt import tally
from mrcore.base.errors import Error
from mrcore.base.storage import Location
from mrcore.kernels.groups import Groups
from mrcore.kernels.keys import sort_order
from mrcore.records.batches import Batch, Batches, concat, numbers, slices, take
from mrcore.records.types import unify
from mrcore.shuffle.files import Segment, Written, buffer_size, spill, write_file
from mrcore.shuffle.grouping import Combiner, combined
from mrcore.shuffle.merge import Order, in_frames, merge
from mrcore.shuffle.partitioners import Partitioner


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

    def send(self, batches: Iterable[Batch], location: Location) -> Written:
        """The map side: buffer, spill whenever the buffer fills, and merge the spills into one."""
        buffer: list[Batch] = []
        spills: list[Written] = []
        size = 0
        for batch in (piece for whole in batches for piece in slices(whole, buffer_size())):
            if size > buffer_size():
                buffer = [self._combine(buffer)]
                size = buffer[0].nbytes
                if size > buffer_size() // 2:
                    spills.append(spill(self._partition(buffer.pop())))
                    size = 0
            buffer.append(batch)
            size += batch.nbytes
        partitions = self._partition(self._combine(buffer))
        if spills:
            spills.append(spill(partitions))
            schema = unify(file.schema for file in spills)
            partitions = (
                self._combined(
                    merge([file.segment(partition) for file in spills], self.order, schema)
                )
                for partition in range(self.partitions)
            )
        return write_file(location, (self._counted("SHUFFLED_RECORDS", p) for p in partitions))

    def receive(self, segments: Sequence[Segment], schema: pa.Schema) -> Batches:
        """The reduce side: one partition from every mapper, sorted and wholly combined."""
        return self._combined(
            self._counted("REDUCE_INPUT_RECORDS", merge(segments, self.order, schema))
        )

    def _combine(self, buffer: list[Batch]) -> Batch:
        """Empty the buffer into one batch. If there is a combiner, it is sorted and combined."""
        batch = concat(buffer)
        buffer.clear()
        if not self.combiner or not len(batch):
            return batch
        tally("COMBINE_INPUT_RECORDS", len(batch))
        batch = take(batch, self.order.sort(batch)) if self.order.fields else batch
        batch = self.combiner(Groups(batch, self.by))
        tally("COMBINE_OUTPUT_RECORDS", len(batch))
        return batch

    def _partition(self, batch: Batch) -> Iterator[Iterable[Batch]]:
        """The records of each partition in turn, sorted."""
        targets = np.asarray(self.partitioner(batch, self.partitions) if len(batch) else [], int)
        if len(targets) != len(batch) or ((targets < 0) | (targets >= self.partitions)).any():
            raise Error(f"A partitioner must give each record 0 to {self.partitions - 1}.")
        rows = np.arange(len(batch)) if self.combiner else self.order.sort(batch)
        rows = rows[sort_order(targets[rows])]
        ends = np.cumsum(np.bincount(targets, minlength=self.partitions))
        # The empty batch carries the fields to the reducers, even if no record does.
        yield itertools.chain([batch[:0]], in_frames(batch, rows[: ends[0]]))
        for start, stop in itertools.pairwise(ends):
            yield in_frames(batch, rows[start:stop])

    def _combined(self, merged: Batches) -> Batches:
        return combined(merged, self.by, self.combiner) if self.combiner else merged

    def _counted(self, counter: str, batches: Iterable[Batch]) -> Batches:
        for batch in batches:
            weighted = self.weight and len(batch)
            tally(counter, int(numbers(batch[self.weight]).sum()) if weighted else len(batch))
            yield batch
