"""The nodes of a plan: source, map, shuffle and union, and two that stand for other plans."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pyarrow as pa

from mrcore.base.attempt import Attempt
from mrcore.base.errors import Error, no_such_field
from mrcore.base.source import Source
from mrcore.planner.outputs import Output
from mrcore.planner.steps import Function, Step, Task
from mrcore.records.batches import concat, empty
from mrcore.records.types import as_schema, unify
from mrcore.shuffle.exchange import Exchange

PARTITION_BYTES = 64 << 20
MAX_PARTITIONS = 512


@dataclass(frozen=True, eq=False, kw_only=True)
class Node:
    inputs: tuple[Node, ...] = ()
    size: int = 0
    """The bytes of the sources behind it. No rewrite changes it, so none changes the answer."""
    token: Hashable = field(default_factory=object)
    """Its identity, which the copies made by rebuilding a plan share."""

    @cached_property
    def schema(self) -> pa.Schema | None:
        """The fields, if they are known before it runs. Asking checks the node against them."""
        return self.inputs[0].schema

    @property
    def layout(self) -> Mapping[str, Any] | None:
        """How it is bucketed, if it is. The fields that this rests on are under "keys"."""
        return None

    @property
    def pure(self) -> bool:
        """Whether running it twice, or on fewer records, would go unnoticed."""
        return True

    def over(self, inputs: Sequence[Node]) -> Node:
        return self if tuple(inputs) == self.inputs else replace(self, inputs=tuple(inputs))


@dataclass(frozen=True, eq=False)
class Scan(Node):
    source: Source
    fields: frozenset[str] | None = None

    @cached_property
    def schema(self) -> pa.Schema | None:
        schema = self.source.schema
        # An empty input cannot show what its fields would be, so no name is a mistake there.
        if schema is None or (self.source.settled and not len(schema)):
            return None
        return only(as_schema(schema), self.fields)

    @property
    def layout(self) -> Mapping[str, Any] | None:
        return self.source.layout

    @property
    def pure(self) -> bool:
        return self.source.repeatable


@dataclass(frozen=True, eq=False)
class Map(Node):
    """A step over partitions of its inputs. The last `step.sides` inputs are given whole."""

    step: Step

    @cached_property
    def schema(self) -> pa.Schema | None:
        schemas = [node.schema for node in self.inputs]
        for schema, reads in zip(schemas, self.step.reads, strict=True):
            require(schema, reads or ())
        if not self.step.infer or any(schema is None for schema in schemas):
            return None
        inputs: list[Any] = [iter([empty(schema)]) for schema in schemas]
        try:
            with Attempt().running():
                for side in range(len(inputs) - self.step.sides, len(inputs)):
                    inputs[side] = (self.step.prepare or list)(inputs[side])
                batches = list(self.step.run(Task(), *inputs))
        except pa.ArrowException as error:
            raise Error(f"{self.step.name} cannot work on these fields: {error}") from None
        return as_schema(concat(batches).schema) if batches else None

    @property
    def layout(self) -> Mapping[str, Any] | None:
        if self.step.layout or isinstance(self.step, Function):
            return self.step.layout
        layout = self.inputs[0].layout
        kept = layout and all(self.step.origin(key, 0) == key for key in layout["keys"])
        return layout if kept else None

    @property
    def pure(self) -> bool:
        return self.step.pure


@dataclass(frozen=True, eq=False)
class Shuffle(Node):
    exchange: Exchange
    reads: frozenset[str] | None
    """The fields that the sort, partitioner and combiner look at, or None if that is hidden."""
    sized_by: int
    """The bytes that set the default number of partitions."""

    @property
    def pure(self) -> bool:
        return not self.exchange.python


@dataclass(frozen=True, eq=False)
class Union(Node):
    @cached_property
    def schema(self) -> pa.Schema | None:
        schemas = [node.schema for node in self.inputs]
        return None if any(schema is None for schema in schemas) else unify(schemas)


@dataclass(frozen=True, eq=False)
class Stored(Node):
    """Records that an earlier stage computed."""

    output: Output
    fields: frozenset[str] | None = None

    @cached_property
    def schema(self) -> pa.Schema | None:
        output = self.output
        # With no records, there is no telling what fields a function would have given them.
        known = output.known is not None or any(file.records for file in output.files())
        return only(output.schema, self.fields) if known else None

    @property
    def layout(self) -> Mapping[str, Any] | None:
        return self.output.layout


@dataclass(frozen=True, eq=False)
class Defer(Node):
    """The plan that `function` will return once it has seen the records of the inputs."""

    function: Callable[..., Node]
    like: Node | None = None
    """A plan of the same shape, which stands in for it until then."""
    enough: int | None = None
    """The function needs only this many of the first records."""
    kept: list[Node] | None = None
    """If a list, it keeps the computed inputs for later runs."""

    @cached_property
    def schema(self) -> pa.Schema | None:
        return self.like.schema if self.like else None

    @property
    def layout(self) -> Mapping[str, Any] | None:
        return self.like.layout if self.like else None


def only(schema: pa.Schema, fields: frozenset[str] | None) -> pa.Schema:
    return schema if fields is None else pa.schema([f for f in schema if f.name in fields])


def require(schema: pa.Schema | None, names: Iterable[str]) -> None:
    for name in names:
        if schema is not None and name not in schema.names:
            raise no_such_field(name, schema.names)


def default_partitions(size: int) -> int:
    return min(max(-(-size // PARTITION_BYTES), 1), MAX_PARTITIONS)


def walk(roots: Iterable[Node], likes: bool = False) -> list[Node]:
    """Every node once, each after its inputs. With `likes`, also the plans that stand in."""
    seen: dict[Node, None] = {}

    def visit(node: Node) -> None:
        if node not in seen:
            for child in children(node) if likes else node.inputs:
                visit(child)
            seen[node] = None

    for root in roots:
        visit(root)
    return list(seen)


def children(node: Node) -> tuple[Node, ...]:
    return (*node.inputs, node.like) if isinstance(node, Defer) and node.like else node.inputs


def substitute(roots: Iterable[Node], known: Mapping[Hashable, Node]) -> list[Node]:
    """The plans with one node for each token, and what is `known` in place of what it names."""
    built: dict[Hashable, Node] = {}

    def build(node: Node) -> Node:
        if node.token not in built:
            new = known.get(node.token, node)
            if isinstance(new, Defer) and new.kept:
                new = new.function(*new.kept)
            if new.token != node.token:
                new = build(new)
            elif isinstance(new, Defer) and new.like:
                new = replace(new, inputs=tuple(map(build, new.inputs)), like=build(new.like))
            else:
                new = new.over([build(child) for child in new.inputs])
            built[node.token] = new
        return built[node.token]

    return [build(root) for root in roots]
