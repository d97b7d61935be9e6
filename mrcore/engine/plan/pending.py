"""The nodes that must see records before the rest of the plan can be made.

The planner computes the inputs of such a node first, and then puts what `expand` returns in its
place.
"""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from mrcore.arrays.batches import Batches
from mrcore.arrays.python import as_if_alone
from mrcore.engine.plan.doubts import Doubts
from mrcore.engine.plan.nodes import Map, Node, Scan, Stored, new_token, walk, walk_resolved
from mrcore.engine.plan.outputs import Enough, Output
from mrcore.engine.plan.steps import Assign, Rename, Select, Task, Verb
from mrcore.engine.source import Source
from mrcore.units import format_size


@dataclass(eq=False)
class Pending(Node, ABC):
    @abstractmethod
    def expand(self, results: Sequence[Stored]) -> Node:
        """The plan that replaces this node, given the records of the inputs."""

    def stand_in(self) -> Node | None:
        """A plan with the same fields as the replacement will have, if there is one."""
        return None

    def enough(self) -> Enough | None:
        """How much of the input `expand` needs, or None for all."""
        return None

    def guess(self, results: Sequence[Stored]) -> Node:
        """The replacement that `explain` shows. The `results` have no records."""
        return self.stand_in() or Stored(Output(1, None))

    def reason(self) -> str:
        """The note that `explain` puts on the stages that compute the inputs."""
        unseen = "" if self.stand_in() else ", and cannot be shown yet"
        return f"what follows is planned from its result{unseen}"

    def _find_doubts(self) -> Doubts:
        return plan.doubts if (plan := self.stand_in()) else {}

    def _find_schema(self) -> pa.Schema | None:
        return plan.schema if (plan := self.stand_in()) else None

    def _find_from_python(self) -> bool:
        return plan.from_python if (plan := self.stand_in()) else True

    def _find_open(self) -> bool:
        return plan.open if (plan := self.stand_in()) else False

    def _find_layout(self) -> Mapping[str, Any] | None:
        return plan.layout if (plan := self.stand_in()) else None

    def _find_sources(self) -> Mapping[Hashable, int]:
        return plan.sources if (plan := self.stand_in()) else super()._find_sources()


@dataclass(eq=False)
class Defer(Pending):
    """The plan that `function` returns once it has seen the records: see `plan.defer`."""

    function: Callable[..., Node]
    like: Node | None
    first: Callable[[int], Node | None] | None = field(default=None, kw_only=True)
    """`first(n)` gives a cheaper plan for the first `n` records, if there is one."""

    def expand(self, results: Sequence[Stored]) -> Node:
        return self.function(*results)

    def stand_in(self) -> Node | None:
        return self.like


@dataclass(eq=False)
class Measure(Defer):
    """The plan that `function` returns for the size of the input: see `plan.measure`."""

    at_most: int

    def expand(self, results: Sequence[Stored]) -> Node:
        return self.function(results[0].size if results[0].size <= self.at_most else None)

    def enough(self) -> Enough:
        return Enough(size=self.at_most + 1)

    def reason(self) -> str:
        return f"what follows is planned from whether this is over {format_size(self.at_most)}"


@dataclass(eq=False)
class Limit(Pending):
    """The first records. How many to take from a partition depends on those before it."""

    count: int

    def expand(self, results: Sequence[Stored]) -> Node:
        output = results[0].output
        counts = (output.records_in(range(at, at + 1)) for at in range(output.partitions))
        quotas = [max(self.count - before, 0) for before in itertools.accumulate(counts, initial=0)]
        stored = results[0]
        if output.layout is None:  # buckets keep their number
            quotas = [quota for quota in quotas if quota] or [0]
            stored = Stored(output, stored.fields, first=len(quotas))
        trims = self.schema is None and output.from_python and min(output.records, self.count) > 0
        declared = self.declared if trims else None
        step = _Head(quotas, declared, name=f"limit({self.count})", infer=not trims)
        if trims:  # only all the fields can show which one a misspelt name stands for
            step = replace(step, reads=(None,))
        return Map(step, inputs=(stored,))

    def stand_in(self) -> Node:
        return self.inputs[0]

    def enough(self) -> Enough:
        return Enough(records=self.count)

    def guess(self, results: Sequence[Stored]) -> Node:
        return self.expand(results)

    def reason(self) -> str:
        return f"stops once it has {self.count} {'record' if self.count == 1 else 'records'}"

    def _find_layout(self) -> None:
        return None


def limited(node: Node, count: int) -> Node:
    """The first records of a node. Those of a sort need no sort, even if fields change after it."""
    steps, start = [], node
    while (
        isinstance(start, Map) and isinstance(start.step, Select | Rename | Assign) and start.pure
    ):
        steps.append(start.step)
        (start,) = start.inputs
    if not (isinstance(start, Defer) and start.first and (first := start.first(count))):
        return Limit(count, inputs=(node,))
    for step in reversed(steps):
        first = Map(step, inputs=(first,))
    return first


@dataclass(frozen=True, eq=False)
class _Head(Verb):
    """The first records of each partition."""

    quotas: Sequence[int]
    declared: frozenset[str] | None
    """Set for Python's records, whose other fields and types the later records must not decide."""

    def run(self, task: Task, *inputs: Any) -> Batches:
        batches = Enough(records=self.quotas[task.partition]).of(inputs[0])
        if self.declared is None:
            return batches
        return (as_if_alone(batch, self.declared) for batch in batches if len(batch))

    def origin(self, name: str, index: int) -> None:
        return None

    def copies(self, names: list[str], seen: list[str]) -> list[str]:
        return names if self.declared is None else [name for name in seen or names if name in names]


@dataclass(eq=False)
class Cache(Pending):
    """One of several inputs that are computed together, and then kept for later runs."""

    index: int
    kept: list[Stored]
    """The records of every input, once a run has filled it. The caches of one group share it."""

    def expand(self, results: Sequence[Stored]) -> Node:
        return results[self.index]

    def result(self) -> Node | None:
        return self.kept[self.index] if self.kept else None

    def stand_in(self) -> Node:
        return self.inputs[self.index]

    def reason(self) -> str:
        return "its records are kept for later runs"


@dataclass(eq=False)
class ReadBack(Pending):
    """What a sink wrote, as it is by the time that a run needs it."""

    source: Callable[[], Source]

    def expand(self, results: Sequence[Stored]) -> Node:
        return scan_of(self.source())


def scan_of(source: Source) -> Scan:
    """Two scans of one version of a source have one token, and so are read as one."""
    version = source.version()
    return Scan(source, token=(type(source), version) if version else new_token())


def with_stand_in(node: Node) -> tuple[Node, ...]:
    """The inputs of a node, and any plan that stands in for it."""
    plan = node.stand_in() if isinstance(node, Pending) else None
    return node.inputs if plan is None or plan in node.inputs else (*node.inputs, plan)


def stand_ins(root: Node) -> dict[Hashable, Node]:
    """By token, the plans that stand in for the pending nodes of a plan."""
    pending = (node for node in walk([root], with_stand_in) if isinstance(node, Pending))
    return {node.token: plan for node in pending if (plan := node.result() or node.stand_in())}


def pending_layers(roots: Sequence[Node], known: Mapping[Hashable, Node]) -> list[list[Pending]]:
    """The pending nodes of the plans. Those of one layer wait only for those of earlier layers."""
    layers: dict[int, list[Pending]] = {}
    depths: dict[Hashable, int] = {}
    for node, inputs in walk_resolved(roots, known):
        depths[node.token] = max((depths[child.token] for child in inputs), default=0)
        if isinstance(node, Pending):
            layers.setdefault(depths[node.token], []).append(node)
            depths[node.token] += 1
    return [layers[depth] for depth in sorted(layers)]
