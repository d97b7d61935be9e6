"""The inputs of a traced run, made small and cut into splits, and the trace of what it did."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from mrcore.arrays.batches import Batch, concat, empty
from mrcore.arrays.python import conform_exactly
from mrcore.engine.plan.nodes import Node, Scan
from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.stages import Stage
from mrcore.engine.run.backend import Inline
from mrcore.errors import Error
from mrcore.inspect.peek import NotCheap, Pieces, RunOn, first, run_start
from mrcore.inspect.recorder import Recorder
from mrcore.inspect.trace import Trace, TracedStage

MOST_RECORDS, MOST_TASKS = 200, 32


def small_input(
    node: Node, name: str, splits: int | None, keeps_splits: bool, run: RunOn
) -> tuple[Node, list[str]]:
    """The first records of an input, and a note if it has more."""
    try:
        pieces, whole = _pieces(node, splits, keeps_splits, run)
    except NotCheap as reason:
        raise Error(
            f"{name} is too large to trace: {reason}. "
            "Trace a few of its records: from_records(dataset.limit(10))."
        ) from None
    notes = [] if whole else [f"{name} is cut to its first {sum(map(len, pieces))} records."]
    # With the size of the real sources, a pattern that goes by size plans as it would for them.
    return Scan(Pieces(pieces, node.layout, node.size)), notes


def trace_of(
    stages: Sequence[Stage], output: Output, recorder: Recorder, notes: Sequence[str]
) -> Trace:
    traced = [
        TracedStage(
            stage.number,
            stage.after,
            "reducer" if stage.tasks[0].reduces else "mapper",
            list(map(recorder.phases, stage.tasks)),
        )
        for stage in stages
    ]
    return Trace(traced, recorder.output(concat(list(output.read()))), notes)


def _pieces(
    node: Node, splits: int | None, keeps_splits: bool, run: RunOn
) -> tuple[list[Batch], bool]:
    """The first records of an input, a batch for each split, and whether they are all."""
    output, whole = run_start(node, run, Inline())
    head = first(output, MOST_RECORDS)
    whole &= output.records <= MOST_RECORDS
    if node.layout and not whole:
        raise NotCheap(f"its buckets hold over {MOST_RECORDS} records")
    if node.layout or (keeps_splits and whole and output.partitions <= MOST_TASKS):
        parts = (output.segments(range(at, at + 1), None) for at in range(output.partitions))
        batches = (
            [conform_exactly(b, head.schema) for s in part for b in s.read()] for part in parts
        )
        return [concat([empty(head.schema), *some]) for some in batches], whole
    if keeps_splits:
        splits = min(output.partitions, MOST_TASKS)
    count = splits or min(max(len(head), 1), 2)
    cuts = [len(head) * index // count for index in range(count + 1)]
    return [head[start:stop] for start, stop in itertools.pairwise(cuts)], whole
