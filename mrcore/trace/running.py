"""A traced run: its inputs made small and cut into splits, then the engine as it always runs."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence

from mrcore.api.dataset import Dataset
from mrcore.api.peek import NotCheap, Pieces, first, glance, inline_engine
from mrcore.base.errors import Error
from mrcore.display.trace import Trace, TracedStage
from mrcore.planner.explain import Links
from mrcore.planner.nodes import Node, Scan, walk
from mrcore.planner.stages import Goal
from mrcore.records.batches import Batch, concat, conform, empty
from mrcore.runtime.backends.base import Inline
from mrcore.trace import MOST_TASKS
from mrcore.trace.recorder import Recorder

MOST_RECORDS = 200


def run_traced(
    pattern: Callable[..., Dataset],
    nodes: Sequence[Node],
    splits: int | None,
    partitions: int,
    rows: int,
) -> Trace:
    inputs, notes = [], []
    for number, node in enumerate(nodes, 1):
        name = f"Input {number}" if len(nodes) > 1 else "The input"
        try:
            pieces, whole = _pieces(node, splits)
        except NotCheap as reason:
            raise Error(
                f"{name} is too large to trace: {reason}. "
                "Trace a few of its records: from_records(dataset.limit(10))."
            ) from None
        if not whole:
            notes.append(f"{name} is cut to its first {sum(map(len, pieces))} records.")
        # With the size of the real sources, a pattern that picks a strategy picks the real one.
        inputs.append(Dataset(Scan(Pieces(pieces, node.layout), size=node.size)))
    recorder = Recorder(rows)
    with inline_engine(recorder, partitions) as engine:
        if not isinstance(result := pattern(*inputs), Dataset):
            raise TypeError(f"The pattern must give a Dataset, not a {type(result).__name__}.")
        driver, (output,) = engine._drive([Goal(result._node)], engine._settings)
    stages, links = [], Links()
    for _, planned in itertools.groupby(driver.scheduler.stages, lambda stage: stage.plan):
        links.next_round()
        for stage in planned:
            works = [task.work for task in stage.tasks]
            after, tasks = links.add(stage.needs, works), list(map(recorder.phases, works))
            role = "reducer" if stage.report.reduces else "mapper"
            stages.append(TracedStage(stage.number, after, role, tasks))
    return Trace(stages, recorder.output(concat(list(output.read()))), notes)


def _pieces(node: Node, splits: int | None) -> tuple[list[Batch], bool]:
    """The first records of an input, a batch for each split, and whether they are all."""
    output, whole = glance(node, Inline())
    head = first(output, MOST_RECORDS)
    whole &= sum(file.records for file in output.files()) <= MOST_RECORDS
    sources = [scan.source for scan in walk([node]) if isinstance(scan, Scan)]
    chosen = not splits and any(getattr(source, "_count", None) for source in sources)
    if node.layout and not whole:
        raise NotCheap(f"its buckets hold over {MOST_RECORDS} records")
    if node.layout or (chosen and whole and output.partitions <= MOST_TASKS):
        parts = (output.segments(range(at, at + 1), None) for at in range(output.partitions))
        batches = ([conform(b, head.schema) for s in part for b in s.read()] for part in parts)
        return [concat([empty(head.schema), *some]) for some in batches], whole
    count = splits or (min(output.partitions, MOST_TASKS) if chosen else min(max(len(head), 1), 2))
    cuts = [len(head) * index // count for index in range(count + 1)]
    return [head[start:stop] for start, stop in itertools.pairwise(cuts)], whole
