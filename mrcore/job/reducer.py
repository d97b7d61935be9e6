"""A reduce task of a `Job`: call `reduce` for each key of the sorted rows.

A key's values are unpacked only as the reducer asks for them, so they need not fit in memory.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from mrcore.arrays.batches import Batches
from mrcore.arrays.pairs import rows
from mrcore.arrays.pairs.records import to_batches_quickly
from mrcore.engine.attempt import counted, current, tally
from mrcore.engine.plan.steps import Task
from mrcore.job.functions import batch_bytes
from mrcore.job.methods import Reduce, Teardown
from mrcore.job.partitioning import checked_arrivals
from mrcore.job.template import Template

if TYPE_CHECKING:
    from mrcore.arrays.pairs.twin import Piece


def reduce_task(template: Template, task: Task, batches: Batches) -> Batches:
    def work(job: Any, batches: Batches) -> Batches:
        reducer = Reduce(job, task, template.defines("combine"))
        teardown = Teardown(job, "reduce")
        groups = reducer.groups(_pieces(task, batches), template.pickling)
        with reducer.calls(groups) as reduced, teardown.calls([()]) as last:
            records = itertools.chain(reduced, last)
            yield from to_batches_quickly(records, batch_bytes(task), template.types, job.reduce)

    if template.defines("partition"):
        batches = checked_arrivals(template, task, batches)
    return counted("REDUCE_OUTPUT_RECORDS", template.attempt("reduce", work, batches))


def _pieces(task: Task, batches: Batches) -> Iterator[Piece]:
    """The sorted rows, cut at each new key. A key's values may go on in the next piece."""
    meter, last_group = current().meter(task), None
    for batch in filter(len, batches):
        starts = rows.first_rows(batch["group"])
        if batch["group"][0] == last_group:
            starts = starts[1:]
        last_group = batch["group"][-1]
        tally("REDUCE_INPUT_GROUPS", len(starts))
        yield rows.by_group(batch, starts)
        meter.tick(rows.count_pairs(batch) - len(starts))  # each key has counted as one value
