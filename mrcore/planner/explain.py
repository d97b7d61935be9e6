"""A plan in words, without running it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace

from mrcore.planner.deferred import ready_defers, worth_keeping
from mrcore.planner.nodes import Defer, Node, Scan, Stored, substitute, walk
from mrcore.planner.outputs import Output
from mrcore.planner.parts import Apply, Fetch, Part, Read
from mrcore.planner.rewrite import prune_fields, push_filters
from mrcore.planner.stages import Goal, Stage, Work, plan_stages
from mrcore.planner.survey import needs_survey
from mrcore.shuffle.exchange import Exchange


@dataclass(frozen=True)
class Flow:
    """A step in words, and the steps that feed it."""

    name: str
    inputs: tuple[Flow, ...] = ()

    def __str__(self) -> str:
        several = len(self.inputs) > 1
        inputs = " + ".join(f"({i})" if several and i.inputs else str(i) for i in self.inputs)
        return f"{inputs} → {self.name}" if inputs else self.name


@dataclass(frozen=True)
class PlannedStage:
    number: int
    tasks: int
    after: tuple[int, ...]
    """The stages that it waits for."""
    flows: tuple[Flow, ...]
    """What a task does, for each of its outputs."""
    notes: tuple[str, ...]


class Links:
    """Numbers the stages of a run, and finds which wait for which.

    A run has a round for each depth of `defer`, and a round is planned only when the last is over.
    """

    def __init__(self) -> None:
        self.count = 0
        self.makers: dict[int, list[int]] = {}
        """By output, the stages that write it."""
        self._first = 1
        self._before: set[int] = set()
        self._ends: set[int] = set()

    def next_round(self) -> None:
        self._first, self._before, self._ends = self.count + 1, self._ends or self._before, set()

    def add(self, needs: Iterable[int], works: Iterable[Work]) -> tuple[int, ...]:
        """Take the next stage, and return those that it waits for."""
        self.count += 1
        after = {maker for output in needs for maker in self.makers.get(output, ())}
        for output in {output.id for work in works for _, output, _ in work.results}:
            self.makers.setdefault(output, []).append(self.count)
        self._ends = self._ends - after | {self.count}
        return tuple(
            sorted(after if max(after, default=0) >= self._first else after | self._before)
        )


def explain(
    node: Node, split_size: Callable[[int], int], partitions: int | None, rewrite: bool
) -> list[PlannedStage]:
    """The stages. Those that a `defer` waits for come first, then the plan that stands in."""
    planned: list[PlannedStage] = []
    known: dict[Hashable, Node] = {}
    links = Links()
    while True:
        (root,) = substitute([node], known)
        ready = ready_defers([root])
        roots = [*(n for defer in ready for n in defer.inputs), *worth_keeping([root], ready)]
        roots = roots if ready else [root]
        rewritten = prune_fields(push_filters(roots)) if rewrite else roots
        stages, outputs = plan_stages(list(map(Goal, rewritten)), split_size, partitions)
        surveyed = {
            id(n.source) for n in walk(rewritten) if isinstance(n, Scan) and needs_survey(n)
        }
        links.next_round()
        for stage in stages:
            after = links.add(stage.needs, stage.tasks.values())
            planned.append(_describe(stage, links, after, surveyed))
        if not ready:
            return planned
        for done, output in zip(roots, outputs, strict=True):
            if not isinstance(done, Stored):
                known[done.token] = Stored(output, size=done.size)
        for defer in ready:
            awaited = [outputs[roots.index(first)].id for first in defer.inputs]
            for at in {maker - 1 for output in awaited for maker in links.makers.get(output, ())}:
                notes = dict.fromkeys([*planned[at].notes, _why_first(defer)])
                planned[at] = replace(planned[at], notes=tuple(notes))
            known[defer.token] = defer.like or Stored(Output(1, None))


def _describe(
    stage: Stage, links: Links, after: tuple[int, ...], surveyed: set[int]
) -> PlannedStage:
    works = list(stage.tasks.values())
    results = {output: part for work in works for part, output, _ in work.results}
    flows = tuple(Flow(str(output), (_flow(part, links),)) for output, part in results.items())
    parts = works[0].parts
    steps = [part.step for part in parts if isinstance(part, Apply)]
    notes = [_fields_read(p, id(p.source) in surveyed) for p in parts if isinstance(p, Read)]
    notes += [step.note for step in steps if step.note]
    if (named := sum(bool(step.name) for step in steps)) > 1:
        notes.append(f"{named} steps are folded into each task")
    if len(flows) > 1:
        notes.append(f"{len(flows)} outputs are merged: their input is read once")
    if skipped := sum(isinstance(p, Read) and p.skip for w in works for p in w.parts):
        notes.append(f"{skipped} of the splits need no reading")
    notes += dict.fromkeys(_shuffles(output.exchange) for output in results if output.exchange)
    return PlannedStage(links.count, len(works), after, flows, tuple(notes))


def _flow(part: Part, links: Links) -> Flow:
    if isinstance(part, Read):
        return Flow(f"read {part.source}")
    if isinstance(part, Fetch):
        makers = ", ".join(map(str, links.makers.get(part.output, ())))
        verb = "merge" if part.exchange else "load"
        return Flow(f"{verb} from stage {makers}" if makers else "load stored records")
    assert isinstance(part, Apply)
    inputs = tuple(_flow(child, links) for child in part.inputs)
    return Flow(part.step.name or "map", inputs) if part.step.name or inputs[1:] else inputs[0]


def _fields_read(read: Read, surveyed: bool) -> str:
    fields = "its fields" if read.schema is None else ", ".join(read.schema.names) or "no fields"
    return f"reads {fields} from {read.source}" + ", after a pass to find its fields" * surveyed


def _shuffles(exchange: Exchange) -> str:
    reducers = f"{exchange.partitions} reducer{'s' * (exchange.partitions != 1)}"
    return f"sends its records to {reducers}" + ", through a combiner" * bool(exchange.combiner)


def _why_first(defer: Defer) -> str:
    if defer.enough is not None:
        return f"stops once it has {defer.enough} records"
    if defer.kept is not None:
        return "its records are kept for later runs"
    unseen = "" if defer.like else ", and cannot be shown yet"
    return f"what follows is planned from its result{unseen}"
