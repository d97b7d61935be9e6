"""A plan in words, without running it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from mrcore.planner.deferred import ready_defers, worth_keeping
from mrcore.planner.nodes import Node, Stored, substitute
from mrcore.planner.outputs import Output
from mrcore.planner.parts import Apply, Read
from mrcore.planner.rewrite import prune_fields, push_filters
from mrcore.planner.stages import Goal, Stage, plan_stages


@dataclass(frozen=True)
class PlannedStage:
    number: int
    tasks: int
    after: tuple[int, ...]
    """The stages whose output it waits for."""
    flows: tuple[tuple[str, ...], ...]
    """The steps of a task, for each of its outputs."""
    notes: tuple[str, ...]


def explain(
    node: Node, split_size: Callable[[int], int], partitions: int | None, rewrite: bool
) -> list[PlannedStage]:
    """The stages. Those that a `defer` waits for come first, then the plan that stands in."""
    planned: list[PlannedStage] = []
    known: dict[Hashable, Node] = {}
    while True:
        (root,) = substitute([node], known)
        ready = ready_defers([root])
        roots = [*(n for defer in ready for n in defer.inputs), *worth_keeping([root], ready)]
        roots = roots if ready else [root]
        rewritten = prune_fields(push_filters(roots)) if rewrite else roots
        stages, outputs = plan_stages(list(map(Goal, rewritten)), split_size, partitions)
        planned += _describe(stages, len(planned))
        if not ready:
            return planned
        for done, output in zip(roots, outputs, strict=True):
            if not isinstance(done, Stored):
                known[done.token] = Stored(output, size=done.size)
        for defer in ready:
            known[defer.token] = defer.like or Stored(Output(1, None))


def _describe(stages: list[Stage], before: int) -> list[PlannedStage]:
    makers: dict[int, list[int]] = {}
    planned = []
    for number, stage in enumerate(stages, before + 1):
        works = list(stage.tasks.values())
        for output in {output.id for work in works for _, output, _ in work.results}:
            makers.setdefault(output, []).append(number)
        after = sorted({maker for output in stage.needs for maker in makers.get(output, ())})
        if before and not after:
            after = [before]
        parts = works[0].parts
        steps = [part.step for part in parts if isinstance(part, Apply)]
        notes = [_fields_read(part) for part in parts if isinstance(part, Read)]
        notes += [step.note for step in steps if step.note]
        if (named := sum(bool(step.name) for step in steps)) > 1:
            notes.append(f"{named} steps are folded into each task")
        if len(stage.flows) > 1:
            notes.append(f"{len(stage.flows)} outputs are merged: their input is read once")
        if skipped := sum(isinstance(p, Read) and p.skip for w in works for p in w.parts):
            notes.append(f"{skipped} of the splits need no reading")
        planned.append(
            PlannedStage(number, len(works), tuple(after), tuple(tuple(f.split(' → ')) for f in stage.flows), tuple(notes))
        )
    return planned


def _fields_read(read: Read) -> str:
    fields = "its fields" if read.schema is None else ", ".join(read.schema.names) or "no fields"
    return f"reads {fields} from {read.source}"
