"""The cut of a plan into stages of tasks.

Adjacent maps fold into one task, and a map after a shuffle joins its reducer. Outputs that read
the same split at the same time merge into one task, so the split is read once.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from mrcore.base.errors import Error
from mrcore.base.sink import Sink
from mrcore.planner.nodes import Map, Node, Scan, Shuffle, Stored, default_partitions, walk
from mrcore.planner.outputs import Output
from mrcore.planner.parts import Apply, Fetch, Part, Read, describe, walk_parts
from mrcore.planner.skipping import needed
from mrcore.planner.steps import Conform, Task, Where
from mrcore.records.expression import Expression

MAX_SEGMENTS = 1 << 16
"""Past this many mappers times reducers, a stage in between gathers the mappers' files."""


@dataclass(frozen=True)
class Goal:
    """A plan, and the sink it goes to. With no sink, it is stored."""

    node: Node
    sink: Sink | None = None
    enough: int | None = None


@dataclass(eq=False)
class Work:
    """One task: the parts it computes, and which partition of which output each becomes."""

    results: list[tuple[Part, Output, int]] = field(default_factory=list)

    @property
    def parts(self) -> list[Part]:
        return walk_parts(part for part, _, _ in self.results)


@dataclass(eq=False)
class Stage:
    """Tasks that do the same to different splits or partitions."""

    level: int
    tasks: dict[frozenset[Part], Work] = field(default_factory=dict)
    needs: dict[int, Output] = field(default_factory=dict)

    @property
    def flows(self) -> list[str]:
        """In words, what a task does for each of its outputs."""
        results = {out: part for w in self.tasks.values() for part, out, _ in w.results}
        return [f"{describe(part)} → {output}" for output, part in results.items()]


def plan_stages(
    goals: Sequence[Goal], split_size: Callable[[int], int], partitions: int | None
) -> tuple[list[Stage], list[Output]]:
    """The stages in an order that they can run in, and the output of each goal."""
    stored: set[Node] = set()
    splits: dict[Node, Sequence[Any]] = {}
    for node in walk(goal.node for goal in goals):
        if isinstance(node, Scan):
            splits[node] = node.source.splits(split_size(node.source.size))
    while True:
        cut = _Cut(goals, splits, partitions, stored)
        if not (repeated := cut.repeated()):
            return sorted(cut.stages.values(), key=lambda stage: stage.level), cut.results
        stored.add(repeated)


class _Cut:
    """One way to cut the plan, given which nodes are stored so that they run only once."""

    def __init__(
        self,
        goals: Sequence[Goal],
        splits: dict[Node, Sequence[Any]],
        partitions: int | None,
        stored: set[Node],
    ) -> None:
        self.splits, self.partitions = splits, partitions
        self.nodes = walk(goal.node for goal in goals)
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        self.stages: dict[object, Stage] = {}
        self.outputs: dict[int, Output] = {}
        self.levels: dict[int, int] = {}
        self.stores: dict[Node, Output] = {}
        self.parts: dict[Node, list[Part]] = {}
        self.roots = {goal.node for goal in goals}
        for node in self.nodes:
            self.parts[node] = self._partitions(node)
            if node in stored:
                self.parts[node] = self._fetched(node, self._store(node))
        self.results = [self._goal(goal) for goal in goals]

    def repeated(self) -> Node | None:
        """The last node that several tasks would compute, and that is costly or not pure."""
        costly: set[Part] = set()
        times: Counter[Part] = Counter()
        for work in (work for stage in self.stages.values() for work in stage.tasks.values()):
            for part in work.parts:
                times[part] += 1
                reduces = any(isinstance(p, Fetch) and p.exchange for p in part.inputs)
                copies = isinstance(part, Fetch) and not part.exchange
                impure = not (copies or self.nodes[part.node].pure)
                if reduces or impure or not costly.isdisjoint(part.inputs):
                    costly.add(part)
        last = max((part.node for part in costly if times[part] > 1), default=None)
        return None if last is None else self.nodes[last]

    def _partitions(self, node: Node) -> list[Part]:
        if isinstance(node, Scan):
            return self._reads(node)
        if isinstance(node, Stored):
            self.outputs[node.output.id] = node.output
            return self._fetched(node, node.output, node.fields)
        if isinstance(node, Shuffle):
            return self._shuffled(node)
        if isinstance(node, Map):
            return self._mapped(node)
        parts = [part for child in node.inputs for part in self.parts[child]]
        if node.schema is None:
            return parts
        step, number = Conform(node.schema), self.numbers[node]
        return [Apply(step, Task(), node.schema, inputs=(part,), node=number) for part in parts]

    def _reads(self, node: Scan) -> list[Part]:
        splits, number = self.splits[node], self.numbers[node]
        size = node.source.size // max(len(splits), 1)
        conditions = self._filters_after(node)
        kept = (needed(node.source, split, conditions) for split in splits)
        reads: list[Part] = [
            Read(node.source, split, node.schema, size, skip, node=number) for split, skip in kept
        ]
        return reads or [Read(node.source, None, node.schema, 0, skip=True, node=number)]

    def _filters_after(self, scan: Scan) -> list[Expression]:
        """The conditions of the filters that come straight after a source, on all its records."""
        conditions = []
        node: Node = scan
        while scan.pure and node not in self.roots:
            node, *others = [reader for reader in self.nodes if node in reader.inputs]
            if others or not (isinstance(node, Map) and isinstance(node.step, Where) and node.pure):
                break
            conditions.append(node.step.condition)
        return conditions

    def _shuffled(self, node: Shuffle) -> list[Part]:
        count = node.exchange.partitions or self.partitions or default_partitions(node.sized_by)
        exchange, number = replace(node.exchange, partitions=count), self.numbers[node]
        parts = self.parts[node.inputs[0]]
        output = self._emit(
            parts, Output(len(parts), node.schema, self.numbers[node.inputs[0]], exchange=exchange)
        )
        if len(parts) * count > MAX_SEGMENTS and len(parts) > 64:
            files, step = range(len(parts)), math.isqrt(len(parts))
            parts = [Fetch(output.id, files[at : at + step], node=number) for at in files[::step]]
            output = self._emit(
                parts,
                Output(len(parts), node.schema, self.numbers[node.inputs[0]], exchange=exchange),
            )
        files = range(output.partitions)
        return [Fetch(output.id, files, index, exchange, node=number) for index in range(count)]

    def _mapped(self, node: Map) -> list[Part]:
        step, number = node.step, self.numbers[node]
        main = node.inputs[: len(node.inputs) - step.sides]
        sides = tuple(self._whole(side) for side in node.inputs[len(main) :])
        inputs = [self._uniform(child) if step.uniform else self.parts[child] for child in main]
        if not step.cross and len(set(map(len, inputs))) > 1:
            raise Error(f"{step.name} pairs partitions, but its inputs differ in their number.")
        pairs = list(itertools.product(*inputs) if step.cross else zip(*inputs, strict=True))
        count, unchecked = len(pairs), tuple(child.schema is None for child in node.inputs)
        return [
            Apply(step, Task(at, count), node.schema, unchecked, inputs=pair + sides, node=number)
            for at, pair in enumerate(pairs)
        ]

    def _uniform(self, node: Node) -> list[Part]:
        """The partitions of a node, all with the same fields, which may take storing it."""
        parts = self.parts[node]
        if node.schema is not None or (isinstance(node, Shuffle) and node not in self.stores):
            return parts
        return self._fetched(node, self._store(node))

    def _goal(self, goal: Goal) -> Output:
        node = goal.node
        if goal.sink is None and goal.enough is None:
            return self._store(node)
        parts = self._uniform(node) if goal.sink is not None else self.parts[node]
        if goal.sink is not None and goal.sink.single and len(parts) > 1:
            parts = [self._whole(node)]
        layout = node.layout if len(parts) == len(self.parts[node]) else None
        output = Output(
            len(parts), node.schema, self.numbers[node], layout, sink=goal.sink, enough=goal.enough
        )
        return self._emit(parts, output)

    def _store(self, node: Node) -> Output:
        if isinstance(node, Stored) and node.fields is None:
            return node.output
        if node not in self.stores:
            parts = self.parts[node]
            self.stores[node] = self._emit(
                parts, Output(len(parts), node.schema, self.numbers[node], node.layout)
            )
        return self.stores[node]

    def _whole(self, node: Node) -> Part:
        output = node.output if isinstance(node, Stored) else self._store(node)
        fields = node.fields if isinstance(node, Stored) else None
        return Fetch(output.id, range(output.partitions), fields=fields, node=self.numbers[node])

    def _fetched(
        self, node: Node, output: Output, fields: frozenset[str] | None = None
    ) -> list[Part]:
        return [
            Fetch(output.id, range(index, index + 1), fields=fields, node=self.numbers[node])
            for index in range(output.partitions)
        ]

    def _emit(self, parts: Sequence[Part], output: Output) -> Output:
        """Give each part to the task that reads the same splits and files at the same time."""
        self.outputs[output.id] = output
        for index, part in enumerate(parts):
            leaves = [leaf for leaf in walk_parts([part]) if not leaf.inputs]
            needs = {p.output: self.outputs[p.output] for p in leaves if isinstance(p, Fetch)}
            level = max((self.levels.get(number, -1) + 1 for number in needs), default=0)
            alone = output.enough is not None and output
            key = (frozenset(leaf.node for leaf in leaves), level, alone)
            stage = self.stages.setdefault(key, Stage(level))
            stage.needs |= needs
            stage.tasks.setdefault(frozenset(leaves), Work()).results.append((part, output, index))
            self.levels[output.id] = max(self.levels.get(output.id, 0), level)
        return output
