"""The cut of a plan into stages of tasks.

Adjacent maps fold into one task, and a map after a shuffle joins its reducer. Outputs that read
the same split at the same time merge into one task, so the split is read once.
"""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from mrcore.arrays.expressions import Expression
from mrcore.engine.plan.fields import SeenFields
from mrcore.engine.plan.nodes import Map, Node, Scan, Shuffle, Stored, Union, walk
from mrcore.engine.plan.outputs import Enough, Output
from mrcore.engine.plan.skipping import needed
from mrcore.engine.plan.splitting import default_split_size, shares_of_a_split
from mrcore.engine.plan.steps import Fields, Step, Task, Where
from mrcore.engine.plan.tasks import Apply, Fetch, Part, Read, TaskPlan, describe
from mrcore.engine.sink import Sink
from mrcore.errors import Error
from mrcore.stores.storage import Location

MAX_SEGMENTS = 1 << 16
"""Past this many mappers times reducers, a stage in between gathers the mappers' files."""


@dataclass(frozen=True, eq=False)
class Goal:
    """A plan, and the sink that it goes to. With no sink, it is stored."""

    node: Node
    sink: Sink | None = None
    enough: Enough | None = None
    folder: Location | None = None
    """Where to store it so that it outlasts the driver. By default, among the scratch files."""


@dataclass(eq=False)
class Stage:
    """The description of a stage: tasks that do the same to different splits or partitions."""

    tasks: list[TaskPlan]
    needs: list[Output]
    """The outputs that must be complete before these tasks can start."""
    fields: SeenFields
    number: int = 0
    after: tuple[int, ...] = ()
    """The numbers of the stages that this one waits for."""
    notes: list[str] = field(default_factory=list)
    """What `explain` has to say of the stage."""

    @property
    def writes(self) -> dict[Output, Part]:
        """The stage's outputs, each with what one of the tasks writes there."""
        return {output: part for task in self.tasks for part, output, _ in task.writes}

    @property
    def name(self) -> str:
        return "; ".join(f"{describe(part)} → {output}" for output, part in self.writes.items())


class Cut:
    """The `stages` of some goals, in an order that they can run in, and each goal's output.

    The nodes in `to_store` are written to files, and all their readers load them.
    """

    def __init__(
        self,
        goals: Sequence[Goal],
        split_size: int | None,
        partitions: int | None,
        to_store: Collection[Node] = (),
    ) -> None:
        self._split_size, self._partitions = split_size, partitions
        nodes = walk(goal.node for goal in goals)
        self._numbers = {node: number for number, node in enumerate(nodes)}
        self._readers = _readers_of(nodes, goals)
        self._parts: dict[Node, list[Part]] = {}
        self._leaves: dict[Part, frozenset[Part]] = {}
        self._levels: dict[Output, int] = {}
        self._task_counts: dict[Step | None, int] = {}
        self._writes: dict[_StageKey, dict[frozenset[Part], list[tuple[Part, Output, int]]]] = {}
        self.stores: dict[Node, Output] = {}

        for node in nodes:
            if node in to_store or not self._inside_a_union(node):
                self._parts[node] = self._partitions_of(node)
            if node in to_store:
                self._parts[node] = self._loaded(node, self._store(node))
        self.outputs = [self._goal(goal) for goal in goals]
        self.stages = self._stages(SeenFields(nodes))

    def _partitions_of(self, node: Node) -> list[Part]:
        if isinstance(node, Scan):
            return self._read(node)
        if isinstance(node, Stored):
            return self._loaded(node, node.output, node.fields, node.together)[: node.first]
        if isinstance(node, Shuffle):
            return self._shuffled(node)
        if isinstance(node, Map):
            return self._mapped(node)
        assert isinstance(node, Union)
        return self._united(node)

    def _read(self, node: Scan) -> list[Part]:
        source, number = node.source, self._numbers[node]
        splits = source.splits(self._split_size or default_split_size(source.size))
        size = source.size // max(len(splits), 1)
        conditions = self._filters_after(node)
        kept = needed(source, splits, conditions)
        shares = self._shares(node, len(splits))
        reads: list[Part] = [
            Read(source, split, node.schema, size // shares, skip, share, shares, node=number)
            for split, skip in kept
            for share in range(1 if skip else shares)
        ]
        return reads or [Read(source, None, node.schema, 0, skip=True, node=number)]

    def _shares(self, scan: Scan, splits: int) -> int:
        """How many tasks share the records of each split."""
        if self._split_size or not (scan.source._shareable and self._feeds_record_function(scan)):
            return 1
        return shares_of_a_split(scan.source.size, splits)

    def _feeds_record_function(self, scan: Scan) -> bool:
        """Whether the tasks that read a source run a function of a record, and count nothing."""
        nodes: list[Node] = [scan]
        seen, found = set(nodes), False
        while nodes:
            for reader in self._readers[nodes.pop()]:
                if isinstance(reader, Map) and reader.step.counted:
                    return False
                if isinstance(reader, Map) and reader.step.shared:
                    found = True
                    continue
                # A job, a program or a function of a batch keeps its splits.
                passes = isinstance(reader, Map) and (reader.step.infer or not reader.step.python)
                if isinstance(reader, Node) and (passes or isinstance(reader, Union)):
                    nodes += {reader} - seen
                    seen.add(reader)
        return found

    def _filters_after(self, scan: Scan) -> list[Expression]:
        """The conditions of the filters that come straight after a source, on all its records."""
        conditions = []
        readers = self._readers[scan]
        while scan.pure and len(readers) == 1:
            node = readers[0]
            if not (isinstance(node, Map) and isinstance(node.step, Where) and node.pure):
                break
            conditions.append(node.step.condition)
            readers = self._readers[node]
        return conditions

    def _shuffled(self, node: Shuffle) -> list[Part]:
        count = node.exchange.partitions or self._partitions or node.default_partitions
        count = self._task_counts.get(node.returns_to, count)
        exchange, number = replace(node.exchange, partitions=count), self._numbers[node]
        (sent,) = node.inputs
        senders = self._parts[sent]
        mappers = len(senders)
        if mappers * count > MAX_SEGMENTS and mappers > 64:
            # The driver would otherwise hold an offset for each mapper and reducer.
            output = self._write(sent, senders, exchange=exchange.for_gathering())
            files, step = range(mappers), math.isqrt(mappers)
            senders = [Fetch(output, files[at : at + step], node=number) for at in files[::step]]
        output = self._write(sent, senders, exchange=exchange)
        files = range(output.partitions)
        return [Fetch(output, files, at, mappers=mappers, node=number) for at in range(count)]

    def _mapped(self, node: Map) -> list[Part]:
        step = node.step
        main = node.inputs[: len(node.inputs) - step.sides]
        sides = tuple(self._whole(side) for side in node.inputs[len(main) :])
        inputs = [self._parts_of(child, node.loads_input(at)) for at, child in enumerate(main)]
        if not step.cross and len(set(map(len, inputs))) > 1:
            raise Error(f"{step.name} pairs partitions, but its inputs differ in their number.")
        pairs = list(itertools.product(*inputs) if step.cross else zip(*inputs, strict=True))
        self._task_counts[step] = len(pairs)
        unchecked = tuple(child.schema is None for child in node.inputs)
        return [
            self._apply(node, step, Task(at, len(pairs)), pair + sides, unchecked)
            for at, pair in enumerate(pairs)
        ]

    def _inside_a_union(self, node: Node) -> bool:
        """A loop may nest thousands of unions. They are flattened into the outermost one."""
        return isinstance(node, Union) and all(isinstance(r, Union) for r in self._readers[node])

    def _united(self, node: Node) -> list[Part]:
        parts: list[Part] = []
        members = list(node.inputs[::-1])
        while members:
            member = members.pop()
            if member in self._parts:
                parts += self._parts[member]
            else:
                members += member.inputs[::-1]
        # A step that does nothing still brings its batches into the node's schema.
        return [
            self._apply(node, Step(), Task(at, len(parts)), (part,), (False,))
            for at, part in enumerate(parts)
        ]

    def _apply(
        self,
        node: Node,
        step: Step,
        task: Task,
        inputs: tuple[Part, ...],
        unchecked: tuple[bool, ...],
    ) -> Part:
        part = Apply(step, task, node.schema, unchecked, inputs=inputs, node=self._numbers[node])
        first, *others = map(self._leaves_of, inputs)
        self._leaves[part] = first.union(*others) if others else first
        return part

    def _leaves_of(self, part: Part) -> frozenset[Part]:
        """The splits and files that a part is computed from."""
        return self._leaves.get(part) or frozenset([part])

    def _parts_of(self, node: Node, stored: bool) -> list[Part]:
        return self._loaded(node, self._store(node)) if stored else self._parts[node]

    def _goal(self, goal: Goal) -> Output:
        node, sink = goal.node, goal.sink
        is_stored = isinstance(node, Stored) or node in self.stores
        if sink is None and goal.folder is None and (goal.enough is None or is_stored):
            return self._store(node)
        parts = self._parts_of(node, stored=sink is not None and node.fields_vary)
        if sink is not None and sink.single and len(parts) > 1:
            parts = [self._whole(node)]
        output = self._write(node, parts, sink=sink, enough=goal.enough)
        if goal.folder:
            output.folder, output.durable = goal.folder, True
        return output

    def _store(self, node: Node) -> Output:
        if isinstance(node, Stored) and node.fields is None:
            return node.output
        if node not in self.stores:
            self.stores[node] = self._write(node, self._parts[node])
        return self.stores[node]

    def _whole(self, node: Node) -> Part:
        output = node.output if isinstance(node, Stored) else self._store(node)
        fields = node.fields if isinstance(node, Stored) else None
        return Fetch(output, range(output.partitions), fields=fields, node=self._numbers[node])

    def _loaded(
        self, node: Node, output: Output, fields: Fields = None, together: int = 1
    ) -> list[Part]:
        files = range(output.partitions)
        return [
            Fetch(output, files[at : at + together], fields=fields, node=self._numbers[node])
            for at in files[::together]
        ]

    def _write(self, node: Node, parts: Sequence[Part], **where: Any) -> Output:
        """Give each part to the task that reads the same splits and files at the same time."""
        layout = node.layout if len(parts) == len(self._parts[node]) else None
        output = Output(len(parts), node.schema, self._numbers[node], layout, **where)
        output.doubts = node.doubts
        output.from_python, output.declared = node.from_python, node.declared
        for partition, part in enumerate(parts):
            leaves = self._leaves_of(part)
            needs = (leaf.output for leaf in leaves if isinstance(leaf, Fetch))
            level = max((self._levels.get(need, -1) + 1 for need in needs), default=0)
            # An output that may stop early shares its tasks with no other.
            key = level, frozenset(leaf.node for leaf in leaves), output if output.enough else None
            tasks = self._writes.setdefault(key, {})
            tasks.setdefault(leaves, []).append((part, output, partition))
            self._levels[output] = max(self._levels.get(output, 0), level)
        return output

    def _stages(self, fields: SeenFields) -> list[Stage]:
        stages = []
        for key in sorted(self._writes, key=lambda key: key[0]):
            tasks = list(map(TaskPlan.of, self._writes[key].values()))
            leaves = (leaf for leaves in self._writes[key] for leaf in leaves)
            needs = dict.fromkeys(leaf.output for leaf in leaves if isinstance(leaf, Fetch))
            stages.append(Stage(tasks, list(needs), fields))
        return stages


_StageKey = tuple[int, frozenset[int], Output | None]
"""A stage's depth, the nodes that it starts from, and its output if that may stop early."""


def _readers_of(nodes: Sequence[Node], goals: Sequence[Goal]) -> dict[Node, list[Node | Goal]]:
    readers: dict[Node, list[Node | Goal]] = defaultdict(list)
    for node in nodes:
        for child in node.inputs:
            readers[child].append(node)
    for goal in goals:
        readers[goal.node].append(goal)
    return readers
