"""`Dataset.repartition`: count the records, then shuffle even runs of them, in their order.

Each run travels as the bytes of a batch, so that Python's own values are not typed on the way.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, batch_of, binary, empty, numbers, slices
from mrcore.arrays.objects import OWN_FIELDS
from mrcore.engine.plan.nodes import Map, Node, Shuffle, Stored
from mrcore.engine.plan.pending import Pending
from mrcore.engine.plan.steps import Function, Task
from mrcore.engine.shuffle.exchange import Exchange
from mrcore.engine.shuffle.merge import Order


@dataclass(eq=False)
class Repartition(Pending):
    count: int

    def expand(self, results: Sequence[Stored]) -> Node:
        (stored,) = results
        output = stored.output
        sizes = (output.records_in(range(at, at + 1)) for at in range(output.partitions))
        starts = list(itertools.accumulate(sizes, initial=0))
        cut = Function(
            functools.partial(_cut, starts, self.count), reads=(None,), keeps_python=True
        )
        exchange = Exchange((), Order((), ()), _partition_of_run, self.count, weight="records")
        runs = Shuffle(exchange, None, self.count, inputs=(Map(cut, inputs=(stored,)),))
        fields = stored.schema
        if fields is None:
            fields = pa.schema({n: pa.null() for n in output.schema.names if n != OWN_FIELDS})
        opened = _Open(
            functools.partial(_open, fields),
            name=f"repartition({self.count})",
            reads=(None,),
            infer=stored.schema is not None,
            from_python=stored.from_python,
        )
        return Map(opened, inputs=(runs,))

    def stand_in(self) -> Node:
        return self.inputs[0]

    def guess(self, results: Sequence[Stored]) -> Node:
        return self.expand(results)

    def reason(self) -> str:
        return "its records are counted, to share them evenly"

    def _find_layout(self) -> None:
        return None


@dataclass(frozen=True, eq=False)
class _Open(Function):
    from_python: bool = False

    @property
    def makes_python(self) -> bool:
        return self.from_python


def _cut(starts: Sequence[int], count: int, task: Task, batches: Batches) -> Batches:
    """A row for each run of records that goes to one partition."""
    position, total = starts[task.partition], starts[-1]
    yield _row(0, batch_of({}))[:0]
    pieces = (piece for batch in batches for piece in slices(batch, task.memory // 64))
    for batch in pieces:
        while len(batch):
            partition = position * count // total
            end = -(-(partition + 1) * total // count)
            run, batch = batch[: end - position], batch[end - position :]
            position += len(run)
            yield _row(partition, run)


def _row(partition: int, run: Batch) -> Batch:
    return batch_of(
        {
            "partition": np.array([partition]),
            "records": np.array([len(run)]),
            "schema": binary([run.schema.serialize().to_pybytes()]),
            "batch": binary([run.serialize().to_pybytes()]),
        }
    )


def _partition_of_run(rows: Batch, partitions: int) -> Any:
    return numbers(rows["partition"])


def _open(fields: pa.Schema, task: Task, batches: Batches) -> Batches:
    yield empty(fields)
    for rows in filter(len, batches):
        for schema, batch in zip(rows["schema"], rows["batch"], strict=True):
            # Copied, since Arrow needs the buffers of a batch to be aligned.
            body = pa.py_buffer(batch.as_py())
            yield pa.ipc.read_record_batch(body, pa.ipc.read_schema(schema.as_buffer()))
