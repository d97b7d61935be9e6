"""The inputs of a traced run, made small and cut into splits, and the trace of what it did."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from mrcore.arrays.batches import Batch, concat, empty
from mrcore.arrays.python import conform_exactly
from mrcore.engine.plan.nodes import Node, Scan
from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.schemas import Findings
from mrcore.errors import Error
from mrcore.inspect.peek import NotCheap, Pieces, RunOn, first, run_start
from mrcore.inspect.recorder import OneRun, Recorder
from mrcore.inspect.trace import Trace, TracedStage
from mrcore.workers.inline import Inline

MOST_RECORDS, MOST_TASKS = 200, 32

FIRST_ROUNDS = 3
"""A loop's rounds are shown up to this one, and then only its last."""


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


def trace_of(output: Output, recorder: Recorder, notes: Sequence[str]) -> Trace:
    stages, left_out = _without_middle_rounds(_stages_of(recorder))
    return Trace(stages, recorder.output(concat(list(output.read()))), [*notes, *left_out])


def _stages_of(recorder: Recorder) -> list[TracedStage]:
    """The stages of all the runs that the pattern made, numbered in the order that they ran."""
    traced: list[TracedStage] = []
    numbers: dict[tuple[OneRun, int], int] = {}
    previous = None
    for run, tasks in recorder.passes:
        before = len(traced)
        for stage, report in {task.stage: task.report for task in tasks}.items():
            if any(isinstance(read.source, Findings) for read in stage.tasks[0].splits):
                continue  # it only infers a schema
            after = {numbers[run, n] for n in stage.after if (run, n) in numbers}
            if before and run is not previous and max(after, default=0) <= before:
                after = {before}
            numbers[run, stage.number] = len(traced) + 1
            notes = dict.fromkeys(note for task in stage.tasks for note in recorder.notes[task])
            traced.append(
                TracedStage(
                    len(traced) + 1,
                    tuple(sorted(after)),
                    "reducer" if report.reduces else "mapper",
                    [recorder.phases[task] for task in stage.tasks],
                    report.round,
                    list(notes),
                )
            )
        previous = run
    return traced


def _without_middle_rounds(stages: Sequence[TracedStage]) -> tuple[list[TracedStage], list[str]]:
    """A long loop's first rounds and its last, and a note for each loop that is cut so."""
    kept: list[TracedStage] = []
    notes, left_out = [], []
    for stage, following in itertools.zip_longest(stages, stages[1:]):
        if stage.round is None or stage.round <= FIRST_ROUNDS:
            kept.append(stage)
            continue
        left_out.append(stage)
        if following is None or (following.round or 0) < stage.round:  # the loop ends here
            kept += [each for each in left_out if each.round == stage.round]
            first, last, left_out = FIRST_ROUNDS + 1, stage.round - 1, []
            if first <= last:
                rounds = f"Round {first} is" if first == last else f"Rounds {first} to {last} are"
                notes.append(f"{rounds} not shown, of a loop of {stage.round}.")
    return kept, notes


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
