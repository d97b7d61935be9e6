"""Rewrites: filters and projections move as early as is safe.

Neither moves or drops a step that counts or calls the user's Python, and neither adds a stage.
Each goes over the plan once from the outputs to the sources, and then builds it anew.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

from mrcore.engine.plan.nodes import Map, Node, Scan, Shuffle, Stored, Union, walk
from mrcore.engine.plan.steps import Fields, Select, Step, Where

MOST_MOVING = 16
"""The most filters that move together. Each is checked against every step that it passes."""

Filter = tuple[Hashable, Where]
"""A filter on its way, and the token of the node that it came from."""


def rewrite(roots: Sequence[Node]) -> list[Node]:
    """Apply each rule once, in order. Fields are pruned last, as other rules move their readers."""
    for rule in (push_filters, prune_fields):
        roots = rule(roots)
    return list(roots)


def push_filters(roots: Sequence[Node]) -> list[Node]:
    """Move each filter that cannot fail toward the sources, past nodes that only it reads."""
    nodes = walk(roots)
    if not any(map(_movable, nodes)):
        return list(roots)
    readers = Counter([*roots, *(child for node in nodes for child in node.inputs)])
    arriving: dict[Node, list[Filter]] = {}
    landed: dict[tuple[Node, int], list[Filter]] = {}  # by the node and input that they go before
    sender: dict[Node, tuple[Node, int]] = {}
    for node in reversed(nodes):
        onward: list[list[Filter]] = [[] for _ in node.inputs]
        if step := _movable(node):
            onward[0].append((node.token, step))
        for token, step in arriving.get(node, ()):
            moved = _moved(node, step)
            if moved and all(len(onward[at]) < MOST_MOVING for at in moved):
                for at, renamed in moved.items():
                    onward[at].append((token, renamed))
            else:
                landed.setdefault(sender[node], []).append((token, step))
        for at, child in enumerate(node.inputs):
            if readers[child] == 1 and child.pure:
                arriving[child], sender[child] = onward[at], (node, at)
            else:
                landed[node, at] = onward[at]

    new: dict[Node, Node] = {}
    for node in nodes:
        inputs = [new[child] for child in node.inputs]
        for at in range(len(inputs)):
            for token, step in landed.get((node, at), ()):
                inputs[at] = Map(step, inputs=(inputs[at],), token=(token, node.token, at))
        new[node] = inputs[0] if _movable(node) else node.over(inputs)
    return [new[root] for root in roots]


def _movable(node: Node) -> Where | None:
    if isinstance(node, Map) and isinstance(node.step, Where) and node.pure:
        return node.step if node.step.condition.infallible else None
    return None


def _moved(node: Node, step: Where) -> dict[int, Where]:
    """The filter as it would be on each input, by index. Empty if it cannot pass the node."""
    names, schema = step.condition.fields or frozenset(), node.schema
    if schema is None:
        return {}

    def has(child: Node, name: str, origin: str | None) -> bool:
        if child.schema is None or origin is None or child.schema.get_field_index(origin) < 0:
            return False
        return bool(child.schema.field(origin).type == schema.field(name).type)

    if isinstance(node, Union) or (isinstance(node, Shuffle) and not node.exchange.combiner):
        alike = all(has(child, name, name) for child in node.inputs for name in names)
        return dict.fromkeys(range(len(node.inputs)), step) if alike else {}
    if isinstance(node, Map):
        for index, child in enumerate(node.inputs):
            origins = {name: node.step.origin(name, index) for name in names}
            if names and all(has(child, name, origin) for name, origin in origins.items()):
                if all(name == origin for name, origin in origins.items()):
                    return {index: step}
                renames = {name: str(origin) for name, origin in origins.items()}
                return {index: Where.of(step.condition.renamed(renames))}
            if child.schema is None or names.intersection(child.schema.names):
                break  # where inputs share a name, the output's field is the first one's
    return {}


def wanted_fields(roots: Sequence[Node]) -> dict[Node, Fields]:
    """The fields of each node that something uses, each node after its readers."""
    nodes = walk(roots)[::-1]
    wanted: dict[Node, Fields] = dict.fromkeys(nodes, frozenset())
    wanted.update(dict.fromkeys(roots, None))  # every field of a result is wanted
    for node in nodes:
        for child, fields in zip(node.inputs, _needs(node, wanted[node]), strict=True):
            wanted[child] = _both(wanted[child], fields)
    return wanted


def prune_fields(roots: Sequence[Node]) -> list[Node]:
    """Have each source read, and each shuffle carry, only the fields that something uses."""
    new: dict[Node, Node] = {}
    for node, wanted in reversed(wanted_fields(roots).items()):
        inputs = [new[child] for child in node.inputs]
        if len(inputs) > 1 or isinstance(node, Shuffle):
            for at, fields in enumerate(_needs(node, wanted)):
                inputs[at] = _trimmed(inputs[at], fields, token=(node.token, at))
        if isinstance(node, Stored) and _has_only(node, wanted):
            new[node] = node
        elif _only_checks(node):
            new[node] = inputs[0]
        elif isinstance(node, Scan | Stored) and wanted is not None:
            new[node] = replace(node, fields=wanted)
        elif isinstance(node, Map) and (step := _narrowed(node, wanted)) is not node.step:
            new[node] = replace(node, step=step, inputs=tuple(inputs))
        else:
            new[node] = node.over(inputs)
    return [new[root] for root in roots]


def _only_checks(node: Node) -> bool:
    """Whether a step is there just to name fields that its input is by now known to have."""
    if not isinstance(node, Map) or type(node.step) is not Step or node.schema is None:
        return False
    return not (node.step.note or node.step.layout)


def _narrowed(node: Map, wanted: Fields) -> Step:
    return node.step if wanted is None else node.step.narrowed(wanted)


def _needs(node: Node, wanted: Fields) -> list[Fields]:
    """The fields that a node needs of each input, to give the `wanted` ones."""
    if isinstance(node, Shuffle):
        return [_both(wanted, node.reads)]
    if not isinstance(node, Map):
        return [wanted] * len(node.inputs)
    step = _narrowed(node, wanted)
    needs = [step.needs(wanted, index) for index in range(len(node.inputs))]
    schemas = [child.schema for child in node.inputs if child.schema is not None]
    if len(needs) > 1 and len(schemas) == len(needs):
        # Asking one side of a join for the other's fields would send it looking for them.
        return [
            None if fields is None else fields.intersection(schema.names)
            for fields, schema in zip(needs, schemas, strict=True)
        ]
    return needs


def _has_only(node: Node, fields: Fields) -> bool:
    return fields is None or (node.schema is not None and fields.issuperset(node.schema.names))


def _trimmed(node: Node, fields: Fields, token: Hashable) -> Node:
    if fields is None or node.schema is None or _has_only(node, fields):
        return node
    names = tuple(name for name in node.schema.names if name in fields)
    return Map(Select(names), inputs=(node,), token=token)


def _both(some: Fields, more: Fields) -> Fields:
    if some is None or more is None:
        return None
    return some | more if some else more  # no copy, as most nodes have one reader
