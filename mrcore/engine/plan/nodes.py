"""The nodes of a plan: source, map, shuffle, union, and records that are already stored."""

from __future__ import annotations

import itertools
import math
import weakref
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from mrcore.arrays.batches import concat, empty
from mrcore.arrays.objects import exact_union, is_irregular
from mrcore.arrays.types import as_schema, unify
from mrcore.engine.attempt import Attempt
from mrcore.engine.plan.doubts import Doubts, doubts_after, explained
from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.steps import Choice, Fields, Function, Step, Task, Typed, Where
from mrcore.engine.shuffle.exchange import Exchange
from mrcore.engine.source import Source
from mrcore.errors import Error

PARTITION_BYTES = 64 << 20
MAX_PARTITIONS = 512

_COSTLY = 32
"""So many steps in a row cost as much to repeat as a shuffle does."""

_MOST_SOURCES = 64
"""A node with more sources than this counts as one source, so that no node grows with the plan."""

new_token: Callable[[], int] = itertools.count().__next__
"""Tokens rise, so they also tell which of two nodes was made first."""


@dataclass(eq=False, kw_only=True)
class Node:
    """A node never changes. All that follows from its inputs is worked out when it is made."""

    inputs: tuple[Node, ...] = field(default=(), repr=False)
    token: Hashable = field(default_factory=new_token)
    """The node's identity, which the copies made by rebuilding a plan share."""
    sources: Mapping[Hashable, int] = field(default_factory=dict, repr=False)
    """The size of each source behind the node. Copies keep these, so no rewrite moves a size."""

    def __post_init__(self) -> None:
        self.from_python: bool = self._find_from_python()
        """Whether the records may hold values that Python gave, which must not be unified."""
        self.doubts: Doubts = self._find_doubts()
        """The fields whose type its sources may have inferred wrongly."""
        self.schema: pa.Schema | None = self._find_schema()
        """The fields, if they are known before it runs."""
        self.declared: frozenset[str] = self._find_declared() if self.untyped else frozenset()
        """If it is `untyped`: the fields whose types do not merely follow from their values."""
        self.open: bool = self._find_open()
        """Whether there may also be fields that the sources have not declared."""
        self.layout: Mapping[str, Any] | None = self._find_layout()
        """How the records are bucketed, if at all. The bucketing fields are under "keys"."""
        self.cost: int = self._find_cost()
        self.has_choices: bool = self._find_has_choices()
        """Whether this node, or one that it is computed from, has a `Choice` step."""
        self.sources = self.sources or self._find_sources()

    @property
    def size(self) -> int:
        """The bytes of the node's sources. A source reached by several paths counts once."""
        return sum(self.sources.values())

    @property
    def untyped(self) -> bool:
        """Whether only the values that Python gave can show its fields and their types."""
        return self.from_python and self.schema is None

    @property
    def pure(self) -> bool:
        """Whether running it twice, or on fewer records, would go unnoticed."""
        return True

    @property
    def costly(self) -> bool:
        """Whether the records should be stored rather than computed twice."""
        return self.cost >= _COSTLY

    @property
    def fields_vary(self) -> bool:
        """Whether the node's batches may differ in their fields. Loaded batches never do."""
        return self.schema is None and not isinstance(self, Shuffle | Stored)

    def over(self, inputs: Sequence[Node]) -> Node:
        """The same node with other inputs."""
        return self if tuple(inputs) == self.inputs else replace(self, inputs=tuple(inputs))

    def result(self) -> Node | None:
        """The node's records, if an earlier run has kept them."""
        return None

    def _find_doubts(self) -> Doubts:
        return {name: error for node in self.inputs for name, error in node.doubts.items()}

    def _find_schema(self) -> pa.Schema | None:
        return self.inputs[0].schema

    def _find_from_python(self) -> bool:
        return any(node.from_python for node in self.inputs)

    def _find_declared(self) -> frozenset[str]:
        each = (node.declared if node.schema is None else node.schema.names for node in self.inputs)
        return frozenset(itertools.chain(*each))

    def _find_open(self) -> bool:
        return any(node.open for node in self.inputs)

    def _find_layout(self) -> Mapping[str, Any] | None:
        return None

    def _find_has_choices(self) -> bool:
        return any(node.has_choices for node in self.inputs)

    def _find_cost(self) -> int:
        if not self.pure:
            return _COSTLY
        return 1 + max((node.cost for node in self.inputs), default=0)

    def _find_sources(self) -> Mapping[Hashable, int]:
        if len(self.inputs) == 1:
            return self.inputs[0].sources
        sources = {token: size for node in self.inputs for token, size in node.sources.items()}
        return sources if len(sources) <= _MOST_SOURCES else {self.token: sum(sources.values())}


@dataclass(eq=False)
class Scan(Node):
    """The records of a source, in these fields."""

    source: Source
    fields: Fields = None

    @property
    def pure(self) -> bool:
        return self.source.repeatable

    def _find_doubts(self) -> Doubts:
        return self.source._doubts()

    def _find_from_python(self) -> bool:
        return self.source._from_python

    def _find_schema(self) -> pa.Schema | None:
        schema = self.source.schema
        # An empty input cannot show what its fields would be, so no name is a mistake there.
        if schema is None or (self.source.settled and not len(schema)) or is_irregular(schema):
            return None
        return as_schema(only(schema, self.fields))

    def _find_open(self) -> bool:
        return not self.source.settled

    def _find_layout(self) -> Mapping[str, Any] | None:
        return self.source.layout

    def _find_sources(self) -> Mapping[Hashable, int]:
        return {self.token: self.source.size}


@dataclass(eq=False)
class Map(Node):
    """A step over partitions of its inputs. The last `step.sides` inputs are given whole."""

    step: Step

    def __post_init__(self) -> None:
        if isinstance(self.step, Typed) and not self.inputs[0].untyped:
            self.step = _TYPED_AS_PLANNED  # the input's fields may have been found since
        super().__post_init__()

    @property
    def pure(self) -> bool:
        return self.step.pure

    def loads_input(self, index: int) -> bool:
        """Whether an input must be stored first: a side input, or one needed in a single schema."""
        is_side = index >= len(self.inputs) - self.step.sides
        return is_side or (self.step.uniform and self.inputs[index].fields_vary)

    def _find_doubts(self) -> Doubts:
        return doubts_after(self.step, super()._find_doubts())

    def _find_has_choices(self) -> bool:
        return isinstance(self.step, Choice) or super()._find_has_choices()

    def undeclared_reads(self) -> Iterator[tuple[Node, str]]:
        """Each field that the step reads and that the schema of its input lacks, with the input."""
        for node, reads in zip(self.inputs, self.step.reads, strict=True):
            if reads and node.schema is not None:
                names = set(node.schema.names)
                yield from ((node, name) for name in reads if name not in names)

    def _find_from_python(self) -> bool:
        return self.step.makes_python or (self.step.keeps_python and super()._find_from_python())

    def _find_declared(self) -> frozenset[str]:
        kept = (
            self.step.copies(list(super()._find_declared()), []) if self.step.keeps_python else []
        )
        return frozenset([*kept, *self.step.declares])

    def _find_schema(self) -> pa.Schema | None:
        undeclared = list(self.undeclared_reads())
        for node, name in undeclared:
            if node.schema is not None and not node.open:
                raise self.step.no_such_field(name, node.schema.names)
        schemas = [node.schema for node in self.inputs]
        if undeclared or not self.step.infer or any(schema is None for schema in schemas):
            return None
        given, found = _tried.get(self.step, (None, None))
        if given != schemas:
            try:
                found = _try_on_no_records(self.step, schemas)
            except Error as error:
                raise explained(error, super()._find_doubts()) or error from None
            _tried[self.step] = schemas, found
        return found

    def _find_open(self) -> bool:
        inputs = enumerate(self.inputs)
        return any(node.open and self.step.needs(None, at) is None for at, node in inputs)

    def _find_layout(self) -> Mapping[str, Any] | None:
        if self.step.layout or isinstance(self.step, Function):
            return self.step.layout
        layout = self.inputs[0].layout
        kept = layout and all(self.step.origin(key, 0) == key for key in layout["keys"])
        return layout if kept else None


_TYPED_AS_PLANNED = Typed()

_tried: weakref.WeakKeyDictionary[Step, tuple[list[pa.Schema], pa.Schema | None]]
_tried = weakref.WeakKeyDictionary()
"""Each step's last input and output schemas. Most copies of a node have the same inputs."""


def _try_on_no_records(step: Step, schemas: Sequence[pa.Schema]) -> pa.Schema | None:
    if type(step) is Step:  # it only checks or annotates
        return schemas[0]
    if isinstance(step, Where) and step.parts:  # each was tried where the user put it
        return only(schemas[0], step.kept)
    inputs: list[Any] = [iter([empty(schema)]) for schema in schemas]
    try:
        with Attempt().running():
            for side in range(len(inputs) - step.sides, len(inputs)):
                inputs[side] = (step.prepare or list)(inputs[side])
            batches = list(step.run(Task(), *inputs))
    except pa.ArrowException as error:
        raise Error(f"{step.name} cannot work on these fields: {error}") from None
    return as_schema(concat(batches).schema) if batches else None


@dataclass(eq=False)
class Shuffle(Node):
    exchange: Exchange
    reads: Fields
    """The fields that the sort, partitioner and combiner look at, or None if that is hidden."""
    default_partitions: int
    """The number of reducers, unless the exchange or the engine sets one."""
    returns_to: Step | None = None
    """An earlier step. If there is one, the shuffle has a reducer for each of that step's tasks."""

    @property
    def pure(self) -> bool:
        return not self.exchange.python

    def _find_cost(self) -> int:
        return _COSTLY


@dataclass(eq=False)
class Union(Node):
    """The partitions of each input in turn."""

    def _find_schema(self) -> pa.Schema | None:
        schemas = [node.schema for node in self.inputs]
        if any(schema is None for schema in schemas):
            return None
        if not self.from_python:
            return unify(schemas)
        exact = exact_union((schema, False) for schema in schemas)
        return None if is_irregular(exact) else exact

    def _find_cost(self) -> int:
        return max(node.cost for node in self.inputs)

    def _find_sources(self) -> Mapping[Hashable, int]:
        return {self.token: sum(node.size for node in self.inputs)}


@dataclass(eq=False)
class Stored(Node):
    """Records that earlier stages computed, in these fields. They have a size of their own."""

    output: Output
    fields: Fields = None
    together: int = 1
    """How many of the output's partitions make one of its own, so that small ones share a task."""
    first: int | None = None
    """How many partitions a limit needs. The later ones then cost no task."""

    def __post_init__(self) -> None:
        unchecked = self.fields and self.output.records and self.output.irregular
        if unchecked and not set(self.fields or ()).issubset(self.output.schema.names):
            self.fields = None  # so that the error for a misspelt name can list the others
        super().__post_init__()

    def _find_from_python(self) -> bool:
        return self.output.from_python

    def _find_declared(self) -> frozenset[str]:
        return self.output.declared

    def _find_doubts(self) -> Doubts:
        return self.output.doubts

    def _find_schema(self) -> pa.Schema | None:
        output = self.output
        # With no records, there is no telling what fields a function would have given them.
        known = output.known is not None or output.records
        return only(output.schema, self.fields) if known and not output.irregular else None

    def _find_layout(self) -> Mapping[str, Any] | None:
        return self.output.layout

    def _find_sources(self) -> Mapping[Hashable, int]:
        return {self.token: self.output.size}


def only(schema: pa.Schema, fields: Fields) -> pa.Schema:
    return schema if fields is None else pa.schema([f for f in schema if f.name in fields])


def partitions_for(size: int) -> int:
    return min(max(math.ceil(size / PARTITION_BYTES), 1), MAX_PARTITIONS)


def walk(
    roots: Iterable[Node], below: Callable[[Node], Iterable[Node]] = lambda node: node.inputs
) -> list[Node]:
    """One node for each token, each after those `below` it. Any depth is fine."""
    done: dict[Hashable, Node] = {}
    stack: list[tuple[Node | None, Iterator[Node]]] = [(None, iter(roots))]
    while stack:
        node, children = stack[-1]
        for child in children:
            if child.token not in done:
                stack.append((child, iter(below(child))))
                break
        else:
            stack.pop()
            if node is not None:
                done[node.token] = node
    return list(done.values())


def resolve(node: Node, known: Mapping[Hashable, Node]) -> Node:
    """The node's latest replacement, such as its stored records, or else the node itself."""
    while (new := known.get(node.token) or node.result()) is not None:
        if new.token == node.token:
            return new
        node = new
    return node


def walk_resolved(
    roots: Iterable[Node], known: Mapping[Hashable, Node]
) -> list[tuple[Node, list[Node]]]:
    """As `walk`, with every node resolved. Each comes with its resolved inputs."""
    inputs: dict[Hashable, list[Node]] = {}

    def resolved_inputs(node: Node) -> list[Node]:
        inputs[node.token] = [resolve(child, known) for child in node.inputs]
        return inputs[node.token]

    nodes = walk([resolve(root, known) for root in roots], resolved_inputs)
    return [(node, inputs[node.token]) for node in nodes]


def substitute(roots: Iterable[Node], known: Mapping[Hashable, Node]) -> list[Node]:
    """The plans with one node for each token, and what is `known` in place of what it names."""
    roots = [resolve(root, known) for root in roots]
    built: dict[Hashable, Node] = {}
    for node, inputs in walk_resolved(roots, known):
        built[node.token] = node.over([built[child.token] for child in inputs])
    return [built[root.token] for root in roots]


def with_new_tokens(roots: Sequence[Node]) -> list[Node]:
    """Copies of rewritten plans, so that no node is taken for the one that it was made from."""
    new: dict[Hashable, Node] = {}
    for node in walk(roots):
        inputs = tuple(new[child.token] for child in node.inputs)
        unchanged = isinstance(node, Scan | Stored) and node.fields is None
        new[node.token] = node if unchanged else replace(node, inputs=inputs, token=new_token())
    return [new[root.token] for root in roots]
